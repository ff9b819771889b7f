package chat

import (
	"context"
	"errors"
	"io"
	"strings"

	"nacre/internal/app/display"
	"nacre/internal/message"
	"nacre/internal/term"
)

// paste ends at a --- that is typed, or that a paste ends with. One inside a paste is text.
func (c *chat) paste(ctx context.Context, text string) error {
	const end = "\n---"
	ended := func() bool { return strings.HasSuffix(strings.TrimRight(text, " \t\n"), end) }
	if !ended() {
		c.say("Type or paste the text, and end it with a line that is ---. Ctrl-C gives up.")
	}
	for !ended() {
		line, err := c.prompt.ReadVerbatim(c.lifetime, term.Dim.Text("… "))
		if errors.Is(err, io.EOF) && c.lifetime.Err() == nil {
			line = end
		} else if err != nil {
			return err
		}
		text += "\n" + strings.TrimSuffix(line, "\n")
	}
	text = strings.TrimSuffix(strings.TrimRight(text, " \t\n"), end)
	c.prompt.History.Add(strings.Trim(text, "\n"))
	return c.submit(ctx, text)
}

func (c *chat) edit(_ context.Context, text string) error {
	text, err := c.terminal.EditExternally(c.lifetime, text)
	if err != nil {
		return err
	}
	if text == "" {
		c.say("Nothing was written, so nothing was sent.")
		return nil
	}
	c.prompt.History.Add(text)
	display.Said(c.terminal.Output, message.FromUser(text))
	// The command's own context has ended if Ctrl-C was pressed in the editor.
	return c.interruptibly(func(ctx context.Context) error { return c.submitTyped(ctx, text) })
}
