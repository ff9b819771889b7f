package chat

import (
	"context"
	"fmt"
	"strings"

	"nacre/internal/agent/attach"
	"nacre/internal/app/display"
	"nacre/internal/base/problem"
)

func (c *chat) upload(ctx context.Context, typed string) error {
	files, err := c.Attachments.Files(ctx, typed)
	if problem.Status(err) == problem.StatusUsage && strings.HasSuffix(typed, "?") {
		return problem.WithHint(err, "give only paths here, and ask in your next message")
	}
	if err != nil {
		return err
	}
	for _, part := range attach.Parts(files) {
		if part.Image == nil {
			continue
		}
		stop := c.terminal.Spin("Converting")
		_, err := c.agent.Client.FitImage(ctx, part, c.Streams.Notice) // now, so that a fault costs no message
		stop()
		if err != nil {
			return fmt.Errorf("%s: %w", part.Text, err)
		}
	}
	c.pending = attach.Merge(c.pending, files)
	c.describePending()
	return nil
}

func (c *chat) image(ctx context.Context, typed string) error {
	if typed != "" {
		return c.upload(ctx, typed)
	}
	c.describePending()
	if len(c.pending) == 0 {
		c.say("Nothing is attached. /upload PATH attaches a file to your next message.")
	}
	return nil
}

func (c *chat) clearPending(context.Context, string) error {
	if len(c.pending) == 0 {
		c.say("Nothing is attached.")
		return nil
	}
	c.say("Dropped " + attach.Describe(c.pending) + ".")
	c.pending = nil
	return nil
}

func (c *chat) describePending() {
	if len(c.pending) == 0 {
		return
	}
	c.say("Attached " + attach.Describe(c.pending) + " to your next message.")
	departure := display.Departure{Files: c.pending, Waiting: true, DropWith: "/clearimage"}
	c.Display.NoteDeparture(c.lifetime, c.agent.Client, departure)
}

// warnOfDeparture says if the files in the conversation, or waiting, now have somewhere else to go.
func (c *chat) warnOfDeparture() {
	departure := display.Departure{Files: c.pending, History: c.conversation.Messages, Waiting: true}
	c.Display.NoteDeparture(c.lifetime, c.agent.Client, departure)
}
