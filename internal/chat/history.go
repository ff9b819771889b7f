package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"nacre/internal/amount"
	"nacre/internal/display"
	"nacre/internal/message"
	"nacre/internal/problem"
	"nacre/internal/term"
)

// recap shows where a conversation that is being resumed had got to.
func (c *chat) recap() {
	history := c.conversation.Messages
	if len(history) == 0 {
		return
	}
	from := 0
	for _, start := range message.TurnStarts(history) {
		if slices.ContainsFunc(history[start:], func(m message.Message) bool { return m.Role == message.Assistant }) {
			from = start
		}
	}
	ending := slices.Clone(history[from:])
	for i, m := range ending {
		if m.Role == message.User {
			ending[i] = m.MapText(display.Brief)
		}
	}
	c.say(fmt.Sprintf("Continuing a conversation of %s, which ended as follows. /history shows it all.", amount.Of(len(history), "message")))
	c.terminal.Line()
	c.Display.Transcript(c.terminal.Output, ending)
	c.warnOfDeparture()
}

func (c *chat) history(context.Context, string) error {
	if len(c.conversation.Messages) == 0 {
		return problem.WithHint(errors.New("nothing has been said yet"), "/load continues a saved conversation")
	}
	c.terminal.Line()
	c.Display.Transcript(c.terminal.Output, c.conversation.Messages)
	return nil
}

func (c *chat) usage(ctx context.Context, _ string) error {
	used := "nothing yet"
	if c.bill.Answers > 0 {
		used = amount.Of(c.bill.Answers, "answer") + " · " + c.bill.String()
	}
	if c.bill.Answers > 0 && !c.bill.Priced() {
		used += " · cost unknown"
	}
	history := c.conversation.Messages
	size := fmt.Sprintf("%s, at most about %d tokens", amount.Of(len(history), "message"), message.EstimateTokens(c.conversation.System, nil, history))
	if window := c.agent.Client.Window(ctx); window > 0 {
		size += fmt.Sprintf(" of a window of %d", window)
	}
	c.terminal.Paragraph(term.Bold.Text("Used: "), term.Plain.Text(used))
	c.terminal.Paragraph(term.Bold.Text("Conversation: "), term.Plain.Text(size))
	return nil
}
