package chat

import (
	"context"
	"fmt"
	"strings"

	"nacre/internal/agent/attach"
	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/term"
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
	if destination := c.agent.Client.Destination(c.lifetime); destination != "" {
		c.terminal.Paragraph(term.Caution.Line("It will leave this machine, for " + destination + ". /clearimage drops it."))
	}
}

// warnOfDeparture says if the files in the conversation, or waiting, now have somewhere else to go.
func (c *chat) warnOfDeparture() {
	count := len(c.pending) + message.CountAttachments(c.conversation.Messages)
	if count == 0 {
		return
	}
	if destination := c.agent.Client.Destination(c.lifetime); destination != "" {
		c.terminal.Paragraph(term.Caution.Line(fmt.Sprintf("With your next message, the conversation and its %s will leave this machine, for %s.",
			amount.Of(count, "attachment"), destination)))
	}
}
