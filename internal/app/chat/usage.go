package chat

import (
	"context"
	"fmt"
	"time"

	"nacre/internal/app/display"
	"nacre/internal/base/amount"
	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/term"
)

func (c *chat) usage(ctx context.Context, _ string) error {
	used := "nothing yet"
	if c.bill.Answers > 0 {
		used = amount.Of(c.bill.Answers, "answer") + " · " + c.bill.String()
	}
	if c.bill.Answers > 0 && !c.bill.Priced() {
		used += " · cost unknown"
	}
	history := c.conversation.Messages
	size := amount.Of(len(history), "message")
	if summarised, _ := message.Summarised(history); summarised > 0 {
		size += fmt.Sprintf(" (%d summarised)", summarised)
	}
	size += fmt.Sprintf(", at most about %d tokens", c.conversation.Tokens())
	if window := c.agent.Client.Window(ctx); window > 0 {
		size += fmt.Sprintf(" of a window of %d", window)
	}
	c.terminal.Paragraph(term.Bold.Text("Used: "), term.Plain.Text(used))
	c.terminal.Paragraph(term.Bold.Text("Conversation: "), term.Plain.Text(size))
	return nil
}

// lookUpPrice starts to find the model's price. The result gives it, or nil if that would take a wait.
func (c *chat) lookUpPrice() func() *llm.Price {
	client := c.agent.Client
	prices := c.agent.Accounts.Prices
	listed := make(chan *llm.Price, 1)
	go func() { listed <- prices.Listed(c.lifetime, client) }()
	return func() *llm.Price {
		select {
		case price := <-listed:
			return price
		case <-time.After(100 * time.Millisecond):
			return nil
		}
	}
}

// billTurnsAfter adds to the bill the agent's turns after the number that are billed already. It is
// for turns that were taken on the chat's behalf.
func (c *chat) billTurnsAfter(billed int) {
	for _, spend := range c.agent.Spent()[billed:] {
		c.bill = c.bill.Add(display.NewBill(spend.Usage, spend.Elapsed, c.lookUpPrice()()))
	}
}
