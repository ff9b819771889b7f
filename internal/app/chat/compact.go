package chat

import (
	"context"
	"errors"
	"fmt"

	"nacre/internal/agent"
	"nacre/internal/app/display"
	"nacre/internal/base/amount"
)

func (c *chat) compact(ctx context.Context, _ string) error {
	before := c.conversation.Tokens()
	price := c.lookUpPrice()
	view := c.Display.Begin(ctx, nil, "Summarising")
	spend, err := c.agent.Compact(ctx, c.conversation, view.Notice)
	view.End()
	if spend.Usage.Input > 0 {
		c.bill = c.bill.Add(display.NewBill(spend.Usage, spend.Elapsed, price()))
	}
	switch {
	case errors.Is(err, agent.ErrNothingToCompact):
		c.say("There is nothing new to summarise.")
	case err != nil:
		return err
	default:
		c.say(fmt.Sprintf("Summarised %s, from at most %s to %s. The session keeps them all.",
			amount.Of(len(c.conversation.Messages), "message"), amount.Of(before, "token"),
			amount.Number(c.conversation.Tokens())))
	}
	return nil
}
