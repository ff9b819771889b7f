package markdown

import (
	"slices"
	"strings"

	"nacre/internal/base/fence"
	"nacre/internal/term"
)

// table is held until its last row, since any row can change the widths.
type table struct {
	rows       [][]string // the heading first; nil outside a table
	alignments []string   // the cells of the row of dashes
	length     int        // of those two rows in the source
}

// opensTable returns the table that text begins, if it does. known is false until that can be told.
func opensTable(text string, m margin, content string, beyond horizon) (opened table, known bool) {
	const longestWithoutBorder = 200 // so that prose with a | in it is not held for long
	limit := longestLine
	if !strings.HasPrefix(content, "|") {
		limit = longestWithoutBorder
	}
	if !strings.Contains(content, "|") || fence.Begins(content) {
		return table{}, true
	}
	first := lineView(text, limit, beyond)
	if !first.wholeLine() || len(first.text) < m.length {
		return table{}, !first.growing()
	}
	rest := text[first.afterLine(text):]
	second := lineView(rest, longestLine, beyond)
	if strings.Trim(second.text, " \t\r>|:-") != "" {
		return table{}, true
	}
	if !second.wholeLine() {
		return table{}, !second.growing()
	}
	dashes := strings.TrimLeft(second.text, " \t>")
	if !strings.Contains(dashes, "-") || !strings.Contains(dashes, "|") {
		return table{}, true
	}
	headings := splitRow(first.text[m.length:])
	length := len(text) - len(rest) + second.afterLine(rest)
	return table{[][]string{headings}, splitRow(dashes), length}, true
}

func (r *Renderer) continueTable(text string, line view) (used int, progressed bool) {
	if line.growing() {
		return 0, false
	}
	m := continueContainers(r.containers, line)
	if row := line.text[m.length:]; line.wholeLine() && strings.Contains(row, "|") && !fence.Begins(row) {
		r.table.rows = append(r.table.rows, splitRow(row))
		return line.afterLine(text), true
	}
	r.endTable()
	return 0, true
}

// splitRow cuts at each bar that is not escaped, nor inside code or a formula, where models seldom
// escape one.
func splitRow(row string) []string {
	row = strings.TrimPrefix(strings.TrimSpace(row), "|")
	var cells []string
	start := 0
	for at := 0; at < len(row); at++ {
		span := row[at : at+protectedLength(row[at:])]
		isMoney := span != "" && row[at] == '$' && at > 0 && endsWord(rune(row[at-1]), span)
		crossesCells := row[at] != '`' && strings.Contains(span, " | ")
		if span != "" && !isMoney && !crossesCells {
			at += len(span) - 1
		} else if row[at] == '|' {
			cells = append(cells, row[start:at])
			start = at + 1
		}
	}
	if start < len(row) {
		cells = append(cells, row[start:])
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

const (
	cellGap = " │ "
	gapSize = 3
	// narrowest is the least that a column is squeezed to before the table is given up for a list.
	narrowest = 7
)

func (r *Renderer) endTable() {
	t := r.table
	r.table = table{}
	if t.rows == nil {
		return
	}
	natural, longestWords := r.measure(t.rows)
	widths, fits := fit(natural, longestWords, r.flow.room()-gapSize*(len(natural)-1))
	if !fits {
		r.drawRecords(t.rows)
		return
	}
	dashes := make([]string, len(widths))
	for column, width := range widths {
		dashes[column] = strings.Repeat("─", width)
	}
	wrapped := !slices.Equal(widths, natural)
	for i, row := range t.rows {
		if i == 1 || (i > 1 && wrapped) {
			r.flow.row(term.Dim.Text(strings.Join(dashes, "─┼─")))
		}
		r.drawRow(row, i == 0, widths, t.alignments)
	}
}

// measure returns, for each column, the width of its longest line and of its longest word.
func (r *Renderer) measure(rows [][]string) (lines, words []int) {
	for i, row := range rows {
		for column, cell := range row {
			if column == len(lines) {
				lines, words = append(lines, 1), append(words, 1)
			}
			for _, line := range r.cellLines(cell, i == 0, longestLine, false) {
				lines[column] = max(lines[column], term.Width(line...))
			}
			for _, line := range r.cellLines(cell, i == 0, 2, false) {
				words[column] = max(words[column], term.Width(line...))
			}
		}
	}
	return lines, words
}

// fit narrows the widest columns until all fit in room, sparing whole words for as long as it can,
// and those of a usual length always.
func fit(natural, longestWords []int, room int) (widths []int, fits bool) {
	widths = slices.Clone(natural)
	excess := -room
	for column := range widths {
		widths[column] = min(widths[column], max(room, narrowest))
		excess += widths[column]
	}
	const longestSpared, longestUsual = 24, 14
	for _, spared := range []int{longestSpared, longestUsual} {
		for ; excess > 0; excess-- {
			widest := -1
			for column, width := range widths {
				if width > max(min(longestWords[column], spared), narrowest) && (widest < 0 || width > widths[widest]) {
					widest = column
				}
			}
			if widest < 0 {
				break
			}
			widths[widest]--
		}
	}
	return widths, excess <= 0
}

// cellLines draws one cell by itself.
func (r *Renderer) cellLines(source string, heading bool, width int, splitWords bool) [][]term.Span {
	cell := Renderer{Options: r.Options}
	cell.flow = flow{out: &page{}, width: width, splitWords: splitWords, hyphensBreak: true}
	cell.drawCell(source, heading)
	lines := [][]term.Span{nil}
	for _, span := range cell.flow.out.finish() {
		for i, text := range strings.Split(span.String(), "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			lines[len(lines)-1] = append(lines[len(lines)-1], span.Style().Text(text))
		}
	}
	return lines
}

func (r *Renderer) drawCell(source string, heading bool) {
	within := inline{base: r.Base, inCell: true}
	if heading {
		within.base = r.Base.With(term.Bold)
	}
	r.drawWhole(source, within)
	r.flow.endWord()
}

func (r *Renderer) drawRow(row []string, heading bool, widths []int, alignments []string) {
	cells := make([][][]term.Span, len(widths))
	height := 1
	for column, source := range row {
		cells[column] = r.cellLines(source, heading, widths[column], true)
		height = max(height, len(cells[column]))
	}
	for i := range height {
		var spans []term.Span
		for column, width := range widths {
			var line []term.Span
			if i < len(cells[column]) {
				line = cells[column][i]
			}
			spare, before := width-term.Width(line...), 0
			if column < len(alignments) && strings.HasSuffix(alignments[column], ":") && line != nil {
				before = spare
				if strings.HasPrefix(alignments[column], ":") {
					before = spare / 2
				}
			}
			spans = append(append(spans, term.Gap(before)), line...)
			if column < len(widths)-1 {
				spans = append(spans, term.Gap(spare-before), term.Dim.Text(cellGap))
			}
		}
		r.flow.row(spans...)
	}
}

// drawRecords shows a table that has too many columns for the width, each cell after its heading.
func (r *Renderer) drawRecords(rows [][]string) {
	headings := rows[0]
	hang := hangOf(r.containers)
	if len(rows) == 1 {
		rows = append(rows, nil)
	}
	for i, row := range rows[1:] {
		if i > 0 {
			r.flow.begin(hang, hang)
			r.drawRule('-')
		}
		for column := range max(len(row), len(headings)) {
			r.flow.begin(r.flow.lead, append(hang, term.Gap(2)))
			if column < len(headings) && headings[column] != "" {
				r.drawCell(headings[column]+":", true)
				r.flow.words(r.Base, " ")
			}
			if column < len(row) {
				r.drawCell(row[column], false)
			}
			r.flow.endLine()
			r.flow.lead = hang
		}
	}
}
