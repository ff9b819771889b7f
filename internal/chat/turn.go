package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"nacre/internal/attach"
	"nacre/internal/display"
	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/session"
	"nacre/internal/term"
	"nacre/internal/tools"
)

// submit sends text with whatever is attached. The indentation of its first line is kept.
func (c *chat) submit(ctx context.Context, text string) error {
	text = strings.TrimRight(strings.TrimLeft(text, "\n"), " \t\n")
	if text == "" {
		return nil
	}
	if length, most := utf8.RuneCountInString(text), int(c.Resolver().Config.Limits.MessageChars); length > most {
		question := fmt.Sprintf("That is %d characters, over limits.message_chars (%d). Send it anyway?", length, most)
		if agreed, err := c.terminal.Confirm(ctx, question, term.No); !agreed {
			c.say("Not sent. Up brings it back.")
			return err
		}
	}
	question := message.FromUser(text, attach.Parts(c.pending)...)
	c.pending = nil
	err := c.ask(ctx, question)
	if c.rejected == nil {
		return err
	}
	c.report(err)
	c.say("That message is not in the conversation. /retry sends it again, after /model for instance.")
	return nil
}

func (c *chat) ask(ctx context.Context, question message.Message) error {
	defer c.terminal.Hush()()
	client := c.agent.Client
	listed := make(chan llm.Model, 1)
	go func() { listed <- client.Listed(c.lifetime) }()

	c.agent.Tools, c.rejected, c.sinceAnswer = tools.Registry{}, nil, 0
	if c.useTools {
		c.agent.Tools = c.Tools(ctx)
	}
	c.terminal.Line()
	c.terminal.Line(display.ModelLine(client.Model)...)
	started, before := time.Now(), len(c.conversation.Messages)
	view := c.Display.Begin(ctx, c.Streams.Out, "Thinking")
	answer, err := c.agent.Turn(ctx, c.conversation, question, view)
	view.End()
	elapsed := time.Since(started)

	if len(c.conversation.Messages) == before {
		c.rejected = &question
	}
	if err == nil || answer.Usage.Input > 0 {
		var model llm.Model
		select {
		case model = <-listed:
		case <-time.After(100 * time.Millisecond): // a price is not worth a wait
		}
		bill := display.NewBill(answer.Usage, elapsed, model.Price)
		c.bill = c.bill.Add(bill)
		c.Display.Footer(bill)
	}
	return err
}

// retry puts the old answer back if no new one comes.
func (c *chat) retry(ctx context.Context, _ string) error {
	if c.rejected != nil {
		return c.ask(ctx, *c.rejected)
	}
	before := c.conversation.Messages
	answered := c.conversation.Messages[:len(before)-c.sinceAnswer]
	earlier, question := message.Rewind(answered)
	if question.Parts == nil {
		return errors.New("there is no message to send again")
	}
	sinceAnswer := c.sinceAnswer
	c.rewindTo(len(earlier))
	err := c.ask(ctx, question)
	if slices.ContainsFunc(c.conversation.Messages[len(earlier):], display.IsAnswer) || !slices.ContainsFunc(answered[len(earlier):], display.IsAnswer) {
		return err
	}
	c.rewindTo(len(earlier))
	for _, m := range before[len(earlier):] {
		c.agent.Tell(c.conversation, m, c.Streams.Notice)
	}
	c.rejected, c.sinceAnswer = nil, sinceAnswer
	c.say("The earlier answer stands.")
	return err
}

// rewindTo takes turns back until the conversation has that length, at which one must begin.
func (c *chat) rewindTo(length int) {
	for len(c.conversation.Messages) > length {
		c.conversation.Messages, _ = message.Rewind(c.conversation.Messages)
		c.agent.Record.Write(session.Entry{Type: session.Rewind})
	}
}
