package term

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Table writes rows with their columns aligned.
func (o *Output) Table(rows [][]Span) {
	var widths []int
	for _, row := range rows {
		for column, cell := range row {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], cell.width())
		}
	}
	var spans []Span
	for _, row := range rows {
		for len(row) > 0 && row[len(row)-1].width() == 0 {
			row = row[:len(row)-1]
		}
		for column, cell := range row {
			spans = append(spans, cell)
			if column < len(row)-1 {
				spans = append(spans, Plain.Text(strings.Repeat(" ", widths[column]-cell.width()+2)))
			}
		}
		spans = append(spans, Plain.Text("\n"))
	}
	o.print(true, spans)
}

func (s Span) width() int { return ansi.StringWidth(s.text.String()) }
