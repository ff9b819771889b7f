package usage

import (
	"math"
	"time"

	"nacre/internal/session/ledger"
	"nacre/internal/term"
)

type document struct {
	Since      string    `json:"since"`
	Days       []figures `json:"days"`
	Models     []figures `json:"models"`
	Total      figures   `json:"total"`
	ThisMonth  float64   `json:"month_usd"`
	MonthlyCap float64   `json:"monthly_cap_usd,omitzero"`
}

type figures struct {
	Day              string   `json:"day,omitzero"`
	Provider         string   `json:"provider,omitzero"`
	Model            string   `json:"model,omitzero"`
	Requests         int      `json:"requests"`
	Input            int      `json:"input_tokens"`
	Output           int      `json:"output_tokens"`
	Cached           int      `json:"cached_tokens"`
	Cost             *float64 `json:"cost_usd"` // null if no request's price is known
	UnpricedRequests int      `json:"unpriced_requests"`
	TokensEstimated  bool     `json:"tokens_estimated"`
	CostEstimated    bool     `json:"cost_estimated"`
}

func (r Report) writeJSON(used summary) error {
	result := document{
		Since: used.since.Format(time.DateOnly), Total: figuresOf(ledger.Row{Sum: used.total}),
		ThisMonth: rounded(used.thisMonth), MonthlyCap: r.Accounts.MonthlyCap,
	}
	for _, row := range used.days {
		result.Days = append(result.Days, figuresOf(row))
	}
	for _, row := range used.models {
		result.Models = append(result.Models, figuresOf(row))
	}
	return term.WriteJSON(r.Streams.Out, result)
}

func figuresOf(row ledger.Row) figures {
	sum := row.Sum
	result := figures{
		Day: row.Day, Provider: row.Provider, Model: row.Model,
		Requests: sum.Requests, Input: sum.Tokens.Input, Output: sum.Tokens.Output, Cached: sum.Cached,
		UnpricedRequests: sum.UnpricedRequests, TokensEstimated: sum.TokensEstimated, CostEstimated: sum.CostEstimated,
	}
	if sum.Requests == 0 || sum.UnpricedRequests < sum.Requests {
		result.Cost = new(rounded(sum.Dollars))
	}
	return result
}

// rounded drops the noise that adding fractions leaves.
func rounded(dollars float64) float64 { return math.Round(dollars*1e9) / 1e9 }
