package agent

import (
	"context"
	"strings"

	"nacre/internal/config"
	"nacre/internal/llm"
	"nacre/internal/session/ledger"
)

// Prices is the user's own price list, by "PROVIDER:MODEL" or by the model alone.
type Prices map[string]config.Price

// Find returns nil for a model that the user has not priced.
func (p Prices) Find(provider, model string) *llm.Price {
	for _, name := range []string{provider + ":" + model, model} {
		if price := p[name]; price.Input != nil && price.Output != nil {
			return &llm.Price{Input: float64(*price.Input), Output: float64(*price.Output)}
		}
	}
	return nil
}

// Listed returns the price of client's model, or nil if it is unknown. It may fetch the provider's list.
func (p Prices) Listed(ctx context.Context, client *llm.Client) *llm.Price {
	if price := p.unlisted(client); price != nil {
		return price
	}
	return client.Listed(ctx).Price
}

// Cached is Listed without any request.
func (p Prices) Cached(client *llm.Client) *llm.Price {
	if price := p.unlisted(client); price != nil {
		return price
	}
	model, _ := llm.FindModel(client.CachedModels(), client.Model)
	return model.Price
}

// unlisted returns a price that is known without the provider's list, or nil.
func (p Prices) unlisted(client *llm.Client) *llm.Price {
	price := p.Find(client.Endpoint.Provider, client.Model)
	inOwnOllama := client.CanPull() && !strings.HasSuffix(strings.ToLower(client.Model), "cloud")
	if price == nil && inOwnOllama {
		return &llm.Price{}
	}
	return price
}

// Price returns what the agent's model charges, or nil if that is unknown.
func (a *Agent) Price(ctx context.Context) *llm.Price { return a.Accounts.Prices.Listed(ctx, a.Client) }

// AtPrice returns sum with its unpriced requests estimated at price, unless that is nil.
func AtPrice(sum ledger.Sum, price *llm.Price) ledger.Sum {
	if price == nil {
		return sum
	}
	return sum.Priced(costOf(sum.UnpricedTokens, *price))
}

// perMillion is the number of tokens that a price is for.
const perMillion = 1e6

func costOf(tokens ledger.Tokens, price llm.Price) float64 {
	return (float64(tokens.Input)*price.Input + float64(tokens.Output)*price.Output) / perMillion
}
