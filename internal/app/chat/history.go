package chat

import (
	"context"
	"errors"
	"slices"

	"nacre/internal/app/display"
	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/message"
)

// recap shows where a conversation that is being resumed had got to.
func (c *chat) recap() {
	history := c.conversation.Messages
	if len(history) == 0 {
		return
	}
	from, _ := display.LastAnswer(history)
	ending := slices.Clone(history[from:])
	for i, m := range ending {
		if m.Role == message.User && !m.FromNacre {
			ending[i] = m.MapText(display.Brief)
		}
	}
	length := amount.Of(len(history), "message")
	c.say("Continuing a conversation of " + length + ", which ended as follows. /history shows it all.")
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
