package term

// Table writes rows with their columns aligned.
func (o *Output) Table(rows [][]Span) {
	var spans []Span
	for _, row := range Align(rows) {
		spans = append(append(spans, row...), Plain.Text("\n"))
	}
	o.print(true, spans)
}

// Align returns rows with gaps between their cells, so that the columns line up.
func Align(rows [][]Span) [][]Span {
	widths := columnWidths(rows)
	aligned := make([][]Span, len(rows))
	for i, row := range rows {
		aligned[i] = alignRow(row, widths)
	}
	return aligned
}

const columnGap = 2

func columnWidths(rows [][]Span) (widths []int) {
	for _, row := range rows {
		for column, cell := range row {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], Width(cell))
		}
	}
	return widths
}

func alignRow(row []Span, widths []int) (aligned []Span) {
	for len(row) > 0 && row[len(row)-1].String() == "" {
		row = row[:len(row)-1]
	}
	for column, cell := range row {
		aligned = append(aligned, cell)
		if column < len(row)-1 {
			aligned = append(aligned, Gap(widths[column]-Width(cell)+columnGap))
		}
	}
	return aligned
}
