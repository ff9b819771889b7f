package term

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

func (p *picker) frame(out *Output, columns, rows int) string {
	width, height := columns-1, rows
	if p.Panel {
		const border = 4
		width = min(max(Width(p.keysLine()...), p.rowWidth(p.widths)+2), width-border)
		height = min(len(p.names)+len(p.header(width))+2, rows-2)
	}
	lines := p.lines(width, height)
	left, top := 0, 0
	if p.Panel {
		lines = boxed(lines, width)
		left, top = (columns-Width(lines[0]...))/2, (rows-len(lines))/2
	}
	var frame strings.Builder
	for row := range rows {
		frame.WriteString(ansi.CursorPosition(1, row+1))
		if at := row - top; at >= 0 && at < len(lines) {
			frame.WriteString(out.render(Clip(append([]Span{Gap(left)}, lines[at]...), columns-1, "")))
		}
		frame.WriteString(ansi.EraseLineRight)
	}
	return frame.String()
}

// rowWidth is the width of the widest row.
func (p *picker) rowWidth(widths []int) int {
	width := p.indent() - columnGap
	for _, column := range widths {
		width += column + columnGap
	}
	return width
}

// indent is the width of what comes before an item's name.
func (p *picker) indent() int { return len(strconv.Itoa(len(p.names))) + 4 }

func (p *picker) header(width int) [][]Span {
	search := []Span{Accent.Text("› "), Plain.Text(p.Search), Accent.Text("▏")}
	if p.Search == "" {
		search = append(search, Dim.Text("type to search, or a number to jump"))
	}
	header := [][]Span{{Bold.Line(p.Title)}, search}
	if p.Heading != nil {
		header = append(header, append([]Span{Gap(p.indent())}, p.cells(p.Heading, width-2)...))
	}
	return header
}

func (p *picker) keysLine() []Span {
	position := "no match"
	if len(p.matches) > 0 {
		position = fmt.Sprintf("%d/%d", p.selected+1, len(p.matches))
	}
	keys := "  ↑↓ PgUp PgDn · Enter picks · Esc goes back"
	if p.Panel {
		keys = "  ↑↓ · Enter picks · Esc goes back"
	}
	return []Span{Accent.Text(position), Dim.Text(keys)}
}

// lines returns the header, the part of the list that has the selection in view, and the keys.
func (p *picker) lines(width, height int) [][]Span {
	lines := p.header(width)
	lines = lines[:min(len(lines), max(height-1, 0))] // on a tiny screen, an item comes first
	p.pageSize = max(height-len(lines)-2, 1)
	p.top = max(min(p.top, p.selected, len(p.matches)-p.pageSize), p.selected-p.pageSize+1, 0)
	for offset := range p.pageSize {
		var row []Span
		if position := p.top + offset; position < len(p.matches) {
			row = p.row(position, position == p.selected, width-2)
		}
		lines = append(lines, append(row, Gap(width-1-Width(row...)), p.scrollBar(offset)))
	}
	lines = append(lines, nil, p.keysLine())
	for i, line := range lines {
		lines[i] = Clip(line, width, "…")
	}
	return lines
}

func (p *picker) scrollBar(offset int) Span {
	if len(p.matches) <= p.pageSize {
		return Span{}
	}
	size := max(p.pageSize*p.pageSize/len(p.matches), 1)
	if start := (p.pageSize - size) * p.top / (len(p.matches) - p.pageSize); offset >= start && offset < start+size {
		return Accent.Text("█")
	}
	return Dim.Text("│")
}

func (p *picker) row(position int, selected bool, width int) []Span {
	item := p.matches[position]
	pointer := "  "
	cells := p.cells(p.Items[item], width)
	switch {
	case len(cells) == 0:
	case selected:
		pointer = "❯ "
		cells[0].style = Command
	case p.names[item] == p.Current:
		cells[0].style = Good
	}
	row := append([]Span{Command.Text(pointer), Dim.Text(fmt.Sprintf("%*d  ", p.indent()-4, position+1))}, cells...)
	return Clip(row, width, "…")
}

// cells aligns an item. Where all but the last column would not fit in width, long names lose their
// beginnings, which tell least.
func (p *picker) cells(item []Span, width int) []Span {
	const shortestName = 16
	item, widths := slices.Clone(item), slices.Clone(p.widths)
	if excess := p.rowWidth(widths[:max(len(widths)-1, 1)]) - width; excess > -columnGap*2 && len(widths) > 2 {
		item = item[:min(len(item), len(widths)-1)]
		widths[0] = min(max(widths[0]-excess, shortestName), widths[0])
	}
	if over := Width(item[0]) - widths[0]; over > 0 {
		item[0] = item[0].style.Text(ansi.TruncateLeft(item[0].String(), over+1, "…"))
	}
	return alignRow(item, widths)
}

func boxed(lines [][]Span, width int) [][]Span {
	edge := strings.Repeat("─", max(width+2, 0))
	box := [][]Span{{Dim.Text("╭" + edge + "╮")}}
	for _, line := range lines {
		padding := Gap(width - Width(line...))
		box = append(box, slices.Concat([]Span{Dim.Text("│ ")}, line, []Span{padding, Dim.Text(" │")}))
	}
	return append(box, []Span{Dim.Text("╰" + edge + "╯")})
}
