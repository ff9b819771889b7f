package agent

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/session/ledger"
)

// Accounts is how requests are counted and limited. The zero value does neither.
type Accounts struct {
	Ledger *ledger.Ledger
	Prices Prices
	// MonthlyCap is in US dollars, or 0 for none.
	MonthlyCap float64
}

// stream is the only caller of the client's Stream, so that no request escapes the ledger or the cap.
func (a *Agent) stream(
	ctx context.Context, prompt llm.Prompt, watch message.Watcher, notify func(string),
) (message.Reply, error) {
	return a.Client.WithFallbacks(ctx, prompt, watch, notify, a.streamFrom)
}

// streamFrom counts and limits the request to one provider, at that provider's price.
func (a *Agent) streamFrom(
	ctx context.Context, client *llm.Client, prompt llm.Prompt, watch message.Watcher, notify func(string),
) (message.Reply, error) {
	accounts := a.Accounts
	if accounts.Ledger == nil {
		return client.Stream(ctx, prompt, watch, notify)
	}
	entry := ledger.Entry{
		ID: rand.Text()[:12], Time: time.Now().Truncate(time.Millisecond), State: ledger.Sent,
		Provider: client.Endpoint.Provider, Model: client.Model, TokensEstimated: true,
		Usage: message.Usage{Input: likelyTokens(len(prompt.System) + message.TextSize(prompt.Messages))},
	}
	var allowed allowance
	if accounts.MonthlyCap > 0 {
		var err error
		if allowed, err = accounts.reserve(ctx, client, prompt, entry); err != nil {
			return message.Reply{Message: message.Message{Role: message.Assistant}, Finish: message.Rejected}, err
		}
		if allowed.outputTokens > 0 {
			prompt.Sampling.MaxTokens = allowed.outputTokens
		}
	} else {
		_ = accounts.Ledger.Add(entry) // the outcome's line supersedes it, and reports any fault
	}

	reply, err := client.Stream(ctx, prompt, watch, notify)
	fault := accounts.Ledger.Add(accounts.outcome(entry, client, reply))
	if fault != nil && !a.warnedOfLedger.Swap(true) {
		notify(fmt.Sprintf("`nacre usage` will not count this: %v", fault))
	}
	if err == nil && reply.Finish == message.Length && allowed.outputTokens > 0 {
		err = cutByCap(allowed.outputTokens)
	}
	return reply, err
}

// likelyTokens is for the ledger, where an estimate should be as often low as high.
func likelyTokens(textBytes int) int { return (textBytes + 3) / 4 }

// outcome returns the line that supersedes sent.
func (a Accounts) outcome(sent ledger.Entry, client *llm.Client, reply message.Reply) ledger.Entry {
	entry := sent
	entry.State = ledger.Answered
	entry.Usage = reply.Usage
	entry.TokensEstimated = false
	usage := &entry.Usage
	wasTurnedAway := reply.Finish == message.Failed || reply.Finish == message.Rejected
	if wasTurnedAway && len(reply.Message.Parts) == 0 && *usage == (message.Usage{}) {
		entry.State = ledger.Uncharged
		return entry
	}
	if usage.Input == 0 {
		usage.Input = sent.Usage.Input
		entry.TokensEstimated = true
	}
	// A stream that was cut has at best the count that it began with.
	wasCut := wasTurnedAway || reply.Finish == message.Interrupted
	if usage.Output == 0 || wasCut {
		written := likelyTokens(message.TextSize([]message.Message{reply.Message}) + len(reply.Message.Reasoning()))
		entry.TokensEstimated = entry.TokensEstimated || written > usage.Output
		usage.Output = max(usage.Output, written)
	}
	if usage.Cost != nil {
		return entry
	}
	return withCost(entry, a.Prices.Cached(client))
}

// withCost gives entry the cost of its tokens at price, unless that is nil.
func withCost(entry ledger.Entry, price *llm.Price) ledger.Entry {
	if price != nil {
		cost := costOf(ledger.Tokens{Input: entry.Usage.Input, Output: entry.Usage.Output}, *price)
		entry.Usage.Cost = &cost
		entry.CostEstimated = cost > 0
	}
	return entry
}
