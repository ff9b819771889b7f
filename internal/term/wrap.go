package term

import (
	"strings"

	"nacre/internal/lazy"
)

// Paragraph is Line, wrapped between words on a terminal.
func (o *Output) Paragraph(spans ...Span) { o.Hang(nil, spans...) }

// Hang writes head and then body, whose further rows line up under its first if that leaves them room.
func (o *Output) Hang(head []Span, body ...Span) {
	const narrowest = 24
	if columns, _ := o.Size(); o.Capable() {
		indent := Width(head...)
		if columns-indent < narrowest {
			head, body, indent = nil, append(head[:len(head):len(head)], body...), 0
		}
		body = wrap(body, columns-indent, indent)
	}
	o.Line(append(head[:len(head):len(head)], body...)...)
}

// Glossary is Table for rows whose last cell is prose.
func (o *Output) Glossary(rows [][]Span) {
	for _, row := range Align(rows) {
		last := max(len(row)-1, 0)
		o.Hang(row[:last], row[last:]...)
	}
}

// word keeps a command in backticks whole, so that it can be copied.
var word = lazy.Regexp("\n| *(?:`[^`\n]{0,60}`|[^ \n])+| +")

// wrap breaks only at spaces. A word that is longer than a row is left to the terminal.
func wrap(spans []Span, columns, indent int) (wrapped []Span) {
	if Width(spans...) <= columns {
		return spans
	}
	used, afterSpace := 0, false
	for _, span := range spans {
		for _, piece := range word().FindAllString(span.String(), -1) {
			bare := strings.TrimLeft(piece, " ")
			breakable := used > 0 && (afterSpace || bare != piece)
			if afterSpace = bare == ""; piece == "\n" || breakable && used+Width(Plain.Text(piece)) > columns {
				wrapped, used, piece = append(wrapped, Plain.Text("\n"), Gap(indent)), 0, strings.TrimPrefix(bare, "\n")
			}
			wrapped = append(wrapped, span.style.Text(piece))
			used += Width(wrapped[len(wrapped)-1])
		}
	}
	return wrapped
}
