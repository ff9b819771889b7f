package latex

import "strings"

// layout is how an environment arranges its cells.
type layout struct {
	left, right string
	alignment   string // l or r for each column in turn, repeated as needed
	gap         int    // between columns
	separator   string // between cells, when the whole is on one line
	bar         int    // the column that a vertical line comes before, or 0
}

var (
	equations = layout{alignment: "rl", gap: 1, separator: " "}
	cases     = layout{left: "{", alignment: "l", gap: 2, separator: " "}
)

func matrix(left, right string) layout {
	return layout{left: left, right: right, alignment: "r", gap: 2, separator: ", "}
}

func layoutOf(environment string) (layout, bool) {
	switch strings.TrimSuffix(environment, "*") {
	case "matrix", "smallmatrix", "array":
		return matrix("", ""), true
	case "pmatrix":
		return matrix("(", ")"), true
	case "bmatrix":
		return matrix("[", "]"), true
	case "Bmatrix":
		return matrix("{", "}"), true
	case "vmatrix":
		return matrix("|", "|"), true
	case "Vmatrix":
		return matrix("‖", "‖"), true
	case "cases", "dcases":
		return cases, true
	case "align", "aligned", "alignat", "alignedat", "flalign", "eqnarray", "split",
		"gather", "gathered", "multline", "equation", "displaymath":
		return equations, true
	}
	return layout{}, false
}

// IsEnvironment reports whether \begin{name} starts something that can be converted.
func IsEnvironment(name string) bool {
	_, known := layoutOf(name)
	return known
}

func (p *parser) environment() []atom {
	name := p.braced()
	arrangement, known := layoutOf(name)
	if !known {
		p.fail()
		return nil
	}
	if name == "array" || strings.HasPrefix(name, "alignat") || strings.HasPrefix(name, "alignedat") {
		columns := strings.Trim(strings.ReplaceAll(p.braced(), " ", ""), "|") // such as cc|c
		arrangement.bar = max(strings.IndexByte(columns, '|'), 0)
	}
	inner := p.grid(arrangement)
	p.expect(`\end`)
	if p.braced() != name {
		p.fail()
	}
	if len(inner) == 1 && arrangement == cases {
		arrangement.right = "}"
	}
	return []atom{{box: enclose(arrangement.left, inner, arrangement.right)}}
}

// grid reads rows of cells.
func (p *parser) grid(arrangement layout) box {
	var rows [][]box
	for more := true; more; {
		row := []box{set(p.sequence())}
		for p.accept("&") {
			row = append(row, set(p.sequence()))
		}
		more = p.accept(`\\`)
		if more && strings.HasPrefix(p.rest, "[") {
			p.verbatim('[', ']') // extra space
		}
		if len(rows) == 0 || beside(row...).width() > 0 {
			rows = append(rows, row)
		}
	}
	if p.flat {
		return arrangement.flatten(rows)
	}
	return arrangement.stack(rows)
}

func (l layout) flatten(rows [][]box) box {
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = strings.TrimSpace(cell[0])
		}
		lines[i] = strings.TrimSpace(strings.Join(cells, l.separator))
	}
	return box{strings.Join(lines, "; ")}
}

func (l layout) stack(rows [][]box) box {
	var widths []int
	for _, row := range rows {
		for column, cell := range row {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], cell.width())
		}
	}
	var stacked box
	for _, row := range rows {
		var cells []box
		for column, cell := range row {
			padding, gap := blank(widths[column]-cell.width()), blank(min(column, 1)*l.gap)
			if column > 0 && column == l.bar {
				gap = box{" │ "}
			}
			if l.alignment[column%len(l.alignment)] == 'r' && len(widths) > 1 {
				cells = append(cells, gap, padding, cell)
			} else {
				cells = append(cells, gap, cell, padding)
			}
		}
		stacked = append(stacked, beside(cells...)...)
	}
	return stacked
}
