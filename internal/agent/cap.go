package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"nacre/internal/base/amount"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/llm"
	"nacre/internal/session/ledger"
)

// The monthly cap holds because a request goes only if the most that it can cost fits in what is left,
// and that much is reserved until it ends. Near the cap, the answer's length is limited to make it fit.

// These are numbers of output tokens.
const (
	// longestAnswer is what an answer with no limit is taken to reach.
	longestAnswer = 128_000
	// widelyAccepted is a limit that few models refuse as being over their own.
	widelyAccepted = 16_000
	// shortestUseful is the least that is worth paying for the question.
	shortestUseful = 256
)

const raiseCap = "`nacre usage` shows where it went, and `nacre config set limits.monthly_usd DOLLARS` changes the cap"

// allowance is what the cap lets one request have.
type allowance struct {
	dollars      float64
	outputTokens int // 0 if the answer need not be limited
}

// reserve adds sent to the ledger, with the most that it can cost, or says why it may not go.
func (a Accounts) reserve(
	ctx context.Context, client *llm.Client, prompt llm.Prompt, sent ledger.Entry,
) (allowance, error) {
	listed := a.Prices.Listed(ctx, client)
	most := ledger.Tokens{
		Input:  estimate(prompt) + len(prompt.Schema),
		Output: cmp.Or(prompt.Sampling.MaxTokens, client.Sampling.MaxTokens, longestAnswer),
	}
	var (
		allowed allowance
		refusal error
	)
	err := a.Ledger.Reserve(ctx, sent.Time, func(month ledger.Totals) (ledger.Entry, error) {
		spent, ofModel := a.addUp(month, sent, listed)
		price := cmp.Or(listed, pricePaid(ofModel))
		switch {
		case price != nil:
			allowed, refusal = a.allow(most, *price, spent, month.Reserved(sent.Time))
		case !client.Local():
			refusal = unknownPrice(sent.Model)
		}
		sent.Reserved = allowed.dollars
		return withCost(sent, price), refusal
	})
	if err != nil && refusal == nil && ctx.Err() == nil {
		err = problem.WithHint(fmt.Errorf("not sent, since the monthly cap cannot be checked: %w", err),
			"mend that, or lift the cap with `nacre config unset limits.monthly_usd`")
	}
	return allowed, err
}

// addUp returns the month's cost, and the use of the model that sent is for, whose price may be listed.
func (a Accounts) addUp(month ledger.Totals, sent ledger.Entry, listed *llm.Price) (spent float64, ofModel ledger.Sum) {
	for _, row := range month.All() {
		price := a.Prices.Find(row.Provider, row.Model)
		if row.Provider == sent.Provider && row.Model == sent.Model {
			price = listed
			ofModel = ofModel.Add(row.Sum)
		}
		spent += AtPrice(row.Sum, price).Dollars
	}
	return spent, ofModel
}

// pricePaid works a price out for a service that reports costs and lists none. It is nil before the first.
func pricePaid(sum ledger.Sum) *llm.Price {
	const usualRatio = 5 // of the price of output to that of input
	input := sum.Tokens.Input - sum.UnpricedTokens.Input
	output := sum.Tokens.Output - sum.UnpricedTokens.Output
	if input+output == 0 {
		return nil
	}
	price := sum.Dollars * perMillion / float64(input+usualRatio*output)
	return &llm.Price{Input: price, Output: usualRatio * price}
}

// allow fits a request of at most so many tokens into what is neither spent nor reserved.
func (a Accounts) allow(most ledger.Tokens, price llm.Price, spent, reserved float64) (allowance, error) {
	left := max(a.MonthlyCap-spent-reserved, 0)
	if worst := costOf(most, price); worst <= left {
		return allowance{dollars: worst}, nil
	}
	least := costOf(ledger.Tokens{Input: most.Input, Output: min(most.Output, shortestUseful)}, price)
	if least <= left {
		affordable := (left - costOf(ledger.Tokens{Input: most.Input}, price)) / price.Output * perMillion
		most.Output = int(min(affordable, widelyAccepted))
		return allowance{costOf(most, price), most.Output}, nil
	}
	cause := fmt.Sprintf("not sent, since it could pass the monthly cap of %s: %s is spent",
		amount.Dollars(a.MonthlyCap), amount.Dollars(spent))
	if reserved > 0 {
		cause += ", " + amount.Dollars(reserved) + " is reserved for requests under way"
	}
	return allowance{}, problem.WithHint(errors.New(cause+", and this needs about "+amount.Dollars(least)), raiseCap)
}

func unknownPrice(model string) error {
	command := hint.Command("nacre", "config", "set", "prices."+model, "{input = 2, output = 10}")
	return problem.Usage("not sent, since there is a monthly cap and the price of "+model+" is unknown",
		"give its own price in dollars for a million tokens, as in "+command)
}

func cutByCap(tokens int) error {
	return incomplete("it was cut off at "+amount.Of(tokens, "token")+", to stay within the monthly cap", raiseCap)
}
