package term

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/base/amount"
	"nacre/internal/term/lineedit"
)

// drawnPrompt is what a Prompt has on the screen. Each frame starts from the cursor, since asking
// the terminal where that is would hang on one that does not answer.
type drawnPrompt struct {
	lines       [][]Span
	row, column int // of the cursor
	top         int // the first row of the text that is in view
	shape       int // of the cursor
	columns     int // of the terminal
}

// toStart returns the sequence that goes to the first row, allowing for the terminal having
// rewrapped rows that are wider than it now is.
func (d drawnPrompt) toStart(columns int) string {
	up := d.column / columns
	for _, line := range d.lines[:d.row] {
		up += 1 + max(Width(line...)-1, 0)/columns
	}
	if up == 0 {
		return "\r"
	}
	return "\r" + ansi.CursorUp(up)
}

// layOut returns the label, which leaves the text half the screen at least, and the text's rows.
func (p *Prompt) layOut(columns int) (label []Span, rows []lineedit.Row, row, column int) {
	label = Clip([]Span{p.label}, columns/2, "… ")
	p.editor.Width = columns - Width(label...)
	rows, row, column = p.editor.Rows()
	return label, rows, row, Width(label...) + column
}

func (p *Prompt) textLines(label []Span, rows []lineedit.Row) [][]Span {
	lines := make([][]Span, len(rows))
	for i, row := range rows {
		margin := []Span{Gap(Width(label...))}
		if row.Start == 0 {
			margin = label
		}
		lines[i] = append(slices.Clip(margin), p.Style.Text(p.editor.Shown(row)))
	}
	return lines
}

// frame shows as much of the text as fits, around the cursor.
func (p *Prompt) frame(out *Output, columns, height int) string {
	label, rows, row, column := p.layOut(columns)
	below := p.candidateLines(columns, height/2)
	if query, searching, found := p.editor.Search(); searching {
		style := Bad
		if found {
			style = Plain
		}
		below = [][]Span{{Dim.Text("search the history › "), style.Text(query)}}
	}
	room := max(height-len(below)-2, 1)
	top := max(min(p.drawn.top, row, len(rows)-room), row-room+1, 0)
	if len(rows) > room && below == nil {
		below = [][]Span{{Dim.Text(fmt.Sprintf("row %d of %d", row+1, len(rows)))}}
	}
	lines := append(p.textLines(label, rows[top:min(top+room, len(rows))]), below...)
	next := drawnPrompt{lines: lines, row: row - top, column: column, top: top, shape: p.cursorShape()}
	return p.show(out, columns, next)
}

func (p *Prompt) cursorShape() int {
	const (
		usual = 0
		block = 2
		bar   = 6
	)
	switch {
	case !p.Vi:
		return usual
	case p.editor.Commanding():
		return block
	}
	return bar
}

// lastFrame leaves the text, or the beginning of a long one, and goes to the line after it.
func (p *Prompt) lastFrame() string {
	const mostRows = 20
	columns, _ := p.terminal.Size()
	label, rows, _, _ := p.layOut(columns)
	lines := p.textLines(label, rows[:min(len(rows), mostRows)])
	if more := len(rows) - mostRows; more > 0 {
		lines = append(lines, []Span{Gap(Width(label...)), Dim.Text("… and " + amount.Of(more, "more row"))})
	}
	last := len(lines) - 1
	next := drawnPrompt{lines: lines, row: last, column: Width(lines[last]...)}
	return p.show(p.terminal.Output, columns, next) + "\r\n"
}

func (p *Prompt) show(out *Output, columns int, next drawnPrompt) string {
	for i, line := range next.lines {
		next.lines[i] = Clip(line, columns-1, "")
	}
	next.columns = columns
	last := len(next.lines) - 1
	old := p.drawn
	p.drawn = next
	var frame strings.Builder
	if next.shape != old.shape {
		frame.WriteString(ansi.SetCursorStyle(next.shape))
	}
	if typed, appended := old.continuedBy(next); appended && old.columns == columns {
		return frame.String() + out.render(typed)
	}
	if old.lines != nil {
		frame.WriteString(old.toStart(columns))
	}
	if old.lines != nil && old.columns != columns { // rows that were rewrapped would stay joined if only overwritten
		frame.WriteString(ansi.EraseScreenBelow)
	}
	for _, line := range next.lines[:last] {
		frame.WriteString(out.render(line) + ansi.EraseLineRight + "\r\n")
	}
	frame.WriteString(out.render(next.lines[last]) + ansi.EraseScreenBelow)
	if next.row < last {
		frame.WriteString(ansi.CursorUp(last - next.row))
	}
	if !next.atEnd() {
		frame.WriteString(ansi.CursorHorizontalAbsolute(next.column + 1))
	}
	return frame.String()
}

func (d drawnPrompt) atEnd() bool {
	return d.row == len(d.lines)-1 && d.column == Width(d.lines[d.row]...)
}

// continuedBy returns the text that next adds at the end, if that is all that typing has changed.
func (d drawnPrompt) continuedBy(next drawnPrompt) ([]Span, bool) {
	endOnSameRow := d.atEnd() && next.atEnd() && d.row == next.row
	if !endOnSameRow || !slices.EqualFunc(d.lines[:d.row], next.lines[:d.row], slices.Equal) {
		return nil, false
	}
	return Draft{Spans: d.lines[d.row]}.continuedBy(next.lines[d.row])
}
