// Package usage is the front end for the ledger: tokens and cost by day and by model.
package usage

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"nacre/internal/agent"
	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/llm"
	"nacre/internal/session/ledger"
	"nacre/internal/term"
)

// Report shows what the ledger holds.
type Report struct {
	Accounts agent.Accounts
	Streams  *term.Streams
	// Connect returns a client for a provider's list of prices, or nil if there can be none.
	Connect func(ctx context.Context, provider string) *llm.Client
	JSON    bool
}

// summary is the rows from one day on.
type summary struct {
	since        time.Time
	days, models []ledger.Row
	total        ledger.Sum
	// thisMonth is in dollars, whatever the first day is.
	thisMonth float64
}

// Show writes the use since a day or a month that the user typed, or else that of this month.
func (r Report) Show(ctx context.Context, typedSince string) error {
	now := time.Now()
	month := time.Date(now.Year(), now.Month(), 1, 0, 0, 0, 0, time.UTC) // only the date of these times counts
	since, err := parseSince(typedSince, month)
	if err != nil {
		return err
	}
	rows, damaged, err := r.Accounts.Ledger.Since(slices.MinFunc([]time.Time{since, month}, time.Time.Compare))
	if err != nil {
		return fmt.Errorf("reading the ledger: %w", err)
	}
	if damaged > 0 {
		r.Streams.Notice("skipped " + amount.Of(damaged, "damaged line") + " in " + r.Accounts.Ledger.Folder)
	}
	r.price(ctx, rows)

	used := summary{since: since}
	for _, row := range rows {
		if strings.HasPrefix(row.Day, month.Format(ledger.MonthLayout)) {
			used.thisMonth += row.Sum.Dollars
		}
		if row.Day >= since.Format(time.DateOnly) {
			used.days = append(used.days, row)
			used.models = ledger.Merge(used.models, ledger.Row{Provider: row.Provider, Model: row.Model, Sum: row.Sum})
			used.total = used.total.Add(row.Sum)
		}
	}
	if r.JSON {
		return r.writeJSON(used)
	}
	return r.writeTable(used)
}

func parseSince(typed string, otherwise time.Time) (time.Time, error) {
	if typed == "" {
		return otherwise, nil
	}
	for _, layout := range []string{"2006-1-2", "2006-1", "2006"} {
		if day, err := time.Parse(layout, typed); err == nil {
			return day, nil
		}
	}
	return time.Time{}, problem.Usage(fmt.Sprintf("--since %q is not a date", typed),
		"put the year first, as in "+otherwise.Format("2006-01-02, 2006-01 or 2006"))
}

// price estimates, at today's prices, the requests whose price was unknown when they were made.
func (r Report) price(ctx context.Context, rows []ledger.Row) {
	defer r.Streams.Err.Spin("Looking up prices")()
	lists := map[string][]llm.Model{}
	for i, row := range rows {
		if row.Sum.UnpricedRequests == 0 {
			continue
		}
		price := r.Accounts.Prices.Find(row.Provider, row.Model)
		if price == nil {
			if _, fetched := lists[row.Provider]; !fetched {
				lists[row.Provider] = r.models(ctx, row.Provider)
			}
			model, _ := llm.FindModel(lists[row.Provider], row.Model)
			price = model.Price
		}
		rows[i].Sum = agent.AtPrice(row.Sum, price)
	}
}

// models returns nil if the list cannot be had promptly. The report then says that the price is unknown.
func (r Report) models(ctx context.Context, provider string) []llm.Model {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	client := r.Connect(ctx, provider)
	if client == nil {
		return nil
	}
	models := client.CachedModels()
	if models == nil {
		models, _ = client.Models(ctx)
	}
	return models
}
