package ledger

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

// Tokens is an amount of text that models read and wrote.
type Tokens struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

func (t Tokens) add(other Tokens) Tokens {
	return Tokens{t.Input + other.Input, t.Output + other.Output}
}

// Sum is what some requests used.
type Sum struct {
	Requests int    `json:"requests"`
	Tokens   Tokens `json:"tokens"`
	Cached   int    `json:"cached"`
	// Dollars leaves out the requests whose price is unknown.
	Dollars          float64 `json:"dollars"`
	UnpricedRequests int     `json:"unpriced_requests"`
	UnpricedTokens   Tokens  `json:"unpriced_tokens"`
	TokensEstimated  bool    `json:"tokens_estimated"`
	CostEstimated    bool    `json:"cost_estimated"`
}

// Add returns both sums together.
func (s Sum) Add(other Sum) Sum {
	return Sum{
		Requests:         s.Requests + other.Requests,
		Tokens:           s.Tokens.add(other.Tokens),
		Cached:           s.Cached + other.Cached,
		Dollars:          s.Dollars + other.Dollars,
		UnpricedRequests: s.UnpricedRequests + other.UnpricedRequests,
		UnpricedTokens:   s.UnpricedTokens.add(other.UnpricedTokens),
		TokensEstimated:  s.TokensEstimated || other.TokensEstimated,
		CostEstimated:    s.CostEstimated || other.CostEstimated,
	}
}

// Priced returns the sum with an estimate, in dollars, for all of its unpriced requests.
func (s Sum) Priced(estimate float64) Sum {
	s.Dollars += estimate
	s.CostEstimated = s.CostEstimated || estimate > 0
	s.UnpricedRequests = 0
	s.UnpricedTokens = Tokens{}
	return s
}

func (e Entry) sum() Sum {
	sum := Sum{
		Requests: 1, Tokens: Tokens{e.Usage.Input, e.Usage.Output}, Cached: e.Usage.Cached,
		TokensEstimated: e.TokensEstimated, CostEstimated: e.CostEstimated,
	}
	if e.Usage.Cost == nil {
		sum.UnpricedRequests = 1
		sum.UnpricedTokens = sum.Tokens
	} else {
		sum.Dollars = *e.Usage.Cost
	}
	return sum
}

// Row is one model's use on one day.
type Row struct {
	Day      string `json:"day"` // as time.DateOnly
	Provider string `json:"provider"`
	Model    string `json:"model"`
	Sum      Sum    `json:"sum"`
}

func compareRows(a, b Row) int {
	return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.Model, b.Model))
}

// Merge adds row to the one like it among rows, or else inserts it. The rows stay in order.
func Merge(rows []Row, row Row) []Row {
	at, found := slices.BinarySearchFunc(rows, row, compareRows)
	if !found {
		return slices.Insert(rows, at, row)
	}
	rows[at].Sum = rows[at].Sum.Add(row.Sum)
	return rows
}

func (e Entry) row() Row { return Row{e.Time.Format(time.DateOnly), e.Provider, e.Model, e.sum()} }

// Totals is a month's file, added up as far as Offset.
type Totals struct {
	Offset   int64            `json:"offset"`
	Answered []Row            `json:"answered"`
	Sent     map[string]Entry `json:"sent"` // the requests with no outcome, by id
	Damaged  int              `json:"damaged"`
}

// All returns the month's rows, in which a request with no outcome counts by its estimate.
func (t Totals) All() []Row {
	rows := slices.Clone(t.Answered)
	for _, entry := range t.Sent {
		rows = Merge(rows, entry.row())
	}
	return rows
}

// longestRequest is how long a request with no outcome is taken to be under way, rather than killed.
const longestRequest = time.Hour

// Reserved returns the most that the requests under way can add to the cost of All.
func (t Totals) Reserved(now time.Time) (dollars float64) {
	for _, entry := range t.Sent {
		if now.Sub(entry.Time) < longestRequest {
			dollars += max(entry.Reserved-entry.sum().Dollars, 0)
		}
	}
	return dollars
}

// lineStart begins every line, and is nowhere else, since JSON would escape its quotes.
const lineStart = `{"version":`

// read leaves a last line with no end for later, since it may be in the middle of being written.
func (t *Totals) read(lines io.Reader) error {
	if t.Sent == nil {
		t.Sent = map[string]Entry{}
	}
	reader := bufio.NewReaderSize(lines, 64<<10)
	for {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		t.Offset += int64(len(line))
		if start := bytes.LastIndex(line, []byte(lineStart)); start > 0 { // a full disk tore the line before
			t.Damaged++
			line = line[start:]
		}
		var entry Entry
		err = json.Unmarshal(line, &entry)
		switch {
		case entry.Version > Version:
			return fmt.Errorf("it is version %d, and this nacre reads up to %d", entry.Version, Version)
		case err != nil:
			t.Damaged++
		case entry.State == Sent:
			t.Sent[entry.ID] = entry
		case entry.State == Answered:
			t.Answered = Merge(t.Answered, entry.row())
			delete(t.Sent, entry.ID)
		default:
			delete(t.Sent, entry.ID)
		}
	}
}
