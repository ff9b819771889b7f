package display

import (
	"fmt"
	"strings"
	"time"

	"nacre/internal/base/amount"
	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/term"
)

// Bill is what some answers used.
type Bill struct {
	Answers int
	message.Usage
	Elapsed time.Duration

	dollars   float64
	priced    int  // how many of the answers dollars covers
	estimated bool // some of it is from a price list
}

// NewBill returns the Bill of one answer. price is nil if it is not known.
func NewBill(usage message.Usage, elapsed time.Duration, price *llm.Price) Bill {
	bill := Bill{Answers: 1, Usage: usage, Elapsed: elapsed}
	switch {
	case usage.Cost != nil:
		bill.dollars = *usage.Cost
		bill.priced = 1
	case price != nil && usage.Input+usage.Output > 0:
		bill.dollars = (float64(usage.Input)*price.Input + float64(usage.Output)*price.Output) / 1e6
		bill.priced = 1
		bill.estimated = bill.dollars > 0
	}
	return bill
}

// Add returns both bills together.
func (b Bill) Add(other Bill) Bill {
	return Bill{
		b.Answers + other.Answers, b.Usage.Add(other.Usage), b.Elapsed + other.Elapsed,
		b.dollars + other.dollars, b.priced + other.priced, b.estimated || other.estimated,
	}
}

// Priced reports whether any of the cost is known.
func (b Bill) Priced() bool { return b.priced > 0 }

// Dollars returns as much of the cost as is known.
func (b Bill) Dollars() float64 { return b.dollars }

// String leaves out what is not known, rather than showing it as nothing.
func (b Bill) String() string {
	var figures []string
	if b.Input+b.Output > 0 {
		figures = append(figures,
			count(b.Input, "tokens in", b.Cached, "cached"),
			count(b.Output, "out", b.Reasoning, "reasoning"))
	}
	figures = append(figures, fmt.Sprintf("%.1f s", b.Elapsed.Seconds()))
	if b.Output > 0 && b.Elapsed > 0 {
		figures = append(figures, fmt.Sprintf("%.0f tok/s", float64(b.Output)/b.Elapsed.Seconds()))
	}
	if b.Priced() {
		figures = append(figures, b.cost())
	}
	return strings.Join(figures, " · ")
}

func count(tokens int, label string, ofWhich int, kind string) string {
	if ofWhich > 0 {
		return fmt.Sprintf("%d %s (%d %s)", tokens, label, ofWhich, kind)
	}
	return fmt.Sprintf("%d %s", tokens, label)
}

func (b Bill) cost() string {
	text := amount.Dollars(b.dollars)
	if b.estimated {
		text = "~" + text
	}
	if b.dollars == 0 {
		text = "free"
	}
	if b.priced < b.Answers {
		text += " for the " + amount.Of(b.priced, "answer") + " whose price is known"
	}
	return text
}

// ShowsUsage reports whether Footer will show anything.
func (d Display) ShowsUsage() bool {
	return d.ShowUsage && d.Streams.Out.IsTerminal() && d.Streams.Err.IsTerminal()
}

// Footer follows an answer with its bill, if the user wants that and is watching.
func (d Display) Footer(bill Bill) {
	if d.ShowsUsage() {
		d.Streams.Err.Paragraph(term.Dim.Text(bill.String()))
	}
}
