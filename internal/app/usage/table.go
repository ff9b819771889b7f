package usage

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"nacre/internal/base/amount"
	"nacre/internal/base/hint"
	"nacre/internal/session/ledger"
	"nacre/internal/term"
)

func (r Report) writeTable(used summary) error {
	out := r.Streams.Out
	if len(used.days) == 0 {
		out.Line(term.Plain.Text("No requests since " + used.since.Format(time.DateOnly) + "."))
	} else {
		writeFitted(out, used)
	}
	if limit := r.Accounts.MonthlyCap; limit > 0 {
		share := "This month: " + amount.Dollars(used.thisMonth) + " of the cap of " + amount.Dollars(limit) + "."
		out.Line(term.Plain.Text("\n" + share))
	}
	if used.total.TokensEstimated || used.total.CostEstimated {
		r.Streams.Notice("~ marks an estimate: tokens counted from the text, or a cost from a price list")
	}
	for _, row := range used.models {
		if row.Sum.UnpricedRequests > 0 {
			command := hint.Command("nacre", "config", "set", "prices."+row.Model, "{input = 2, output = 10}")
			r.Streams.Notice("to count an unknown price, give it in dollars for a million tokens, as in " + command)
			break
		}
	}
	return out.Err()
}

// The table's columns.
const (
	dayColumn = iota
	modelColumn
	requestsColumn
	inputColumn
	outputColumn
	costColumn
)

// writeFitted gives each row two lines if the table is wider than the terminal.
func writeFitted(out *term.Output, used summary) {
	table := rightAligned(used.table())
	columns, _ := out.Size()
	isTooWide := func(row []term.Span) bool { return term.Width(row...) > columns }
	if !out.IsTerminal() || !slices.ContainsFunc(term.Align(table), isTooWide) {
		out.Table(table)
		return
	}
	for _, row := range used.table()[1:] {
		if row == nil {
			out.Line()
			continue
		}
		out.Paragraph(row[dayColumn], term.Plain.Text(" "), row[modelColumn])
		counts := fmt.Sprintf(" · requests %s · %s in · %s out",
			row[requestsColumn].String(), row[inputColumn].String(), row[outputColumn].String())
		out.Hang([]term.Span{term.Plain.Text("  ")}, row[costColumn], term.Dim.Text(counts))
	}
}

func (s summary) table() [][]term.Span {
	table := [][]term.Span{cells(term.Dim, "Day", "Model", "Requests", "Tokens in", "Tokens out", "Cost")}
	add := func(style term.Style, day, model string, sum ledger.Sum) {
		input := marked(amount.Number(sum.Tokens.Input), sum.TokensEstimated)
		output := marked(amount.Number(sum.Tokens.Output), sum.TokensEstimated)
		table = append(table, cells(style, day, model, amount.Number(sum.Requests), input, output, cost(sum)))
	}
	for _, row := range s.days {
		add(term.Plain, row.Day, row.Provider+":"+row.Model, row.Sum)
	}
	if len(s.models) > 1 && len(s.days) > len(s.models) { // otherwise these rows would repeat others
		table = append(table, nil)
		for _, row := range s.models {
			add(term.Plain, "All days", row.Provider+":"+row.Model, row.Sum)
		}
	}
	add(term.Bold, "Total", "", s.total)
	return table
}

func cells(style term.Style, texts ...string) (row []term.Span) {
	for _, text := range texts {
		row = append(row, style.Line(text))
	}
	return row
}

func marked(figure string, isEstimate bool) string {
	if isEstimate {
		return "~" + figure
	}
	return figure
}

func cost(sum ledger.Sum) string {
	known := marked(amount.Dollars(sum.Dollars), sum.CostEstimated)
	switch {
	case sum.UnpricedRequests == sum.Requests:
		return "unknown"
	case sum.UnpricedRequests > 0:
		return known + " + unknown"
	case sum.Dollars == 0:
		return "free"
	}
	return known
}

// rightAligned pads the counts, so that their digits line up.
func rightAligned(table [][]term.Span) [][]term.Span {
	for column := requestsColumn; column <= outputColumn; column++ {
		widest := 0
		for _, row := range table {
			if row != nil {
				widest = max(widest, term.Width(row[column]))
			}
		}
		for _, row := range table {
			if row != nil {
				cell := row[column]
				row[column] = cell.Style().Text(strings.Repeat(" ", widest-term.Width(cell)) + cell.String())
			}
		}
	}
	return table
}
