package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"nacre/internal/agent/attach"
	"nacre/internal/agent/research"
	"nacre/internal/app/display"
	"nacre/internal/message"
	"nacre/internal/session"
	"nacre/internal/term"
)

// submitTyped is submit for the user's own words, in which @path attaches a file.
func (c *chat) submitTyped(ctx context.Context, text string) error {
	mentioned, err := c.Attachments.Mentioned(ctx, text)
	if err != nil {
		return err
	}
	return c.submit(ctx, text, mentioned...)
}

// submit sends text with whatever is attached. The indentation of its first line is kept.
func (c *chat) submit(ctx context.Context, text string, mentioned ...attach.File) error {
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
	question := message.FromUser(text, attach.Parts(attach.Merge(c.pending, mentioned))...)
	if err := c.Display.ApproveLoad(ctx, c.agent, c.conversation, question.Parts, mentioned); err != nil {
		return err
	}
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
	price := c.lookUpPrice()
	c.rejected = nil
	answerer := research.Answerer{Agent: c.agent, Policy: c.Research}
	if c.toolsAreOn() {
		var err error
		if answerer.Tools, err = c.tools(ctx); err != nil {
			c.rejected = &question
			return err
		}
	}
	c.terminal.Line()
	c.terminal.Line(display.ModelLine(c.agent.Client.Model)...)
	before := len(c.conversation.Messages)
	view := c.Display.Begin(ctx, c.Streams.Out, "Thinking")
	answer, err := answerer.Turn(ctx, c.conversation, question, view)
	view.Cite(answer.Backing)
	view.End()

	if len(c.conversation.Messages) == before {
		c.rejected = &question
	}
	if err == nil || answer.Usage.Input > 0 {
		bill := display.NewBill(answer.Usage, answer.Elapsed, price())
		c.bill = c.bill.Add(bill)
		c.Display.Footer(bill)
	}
	return cmp.Or(err, c.agent.ReportRestored(answer.Text, c.Streams.Notice))
}

// retry puts the old answer back if no new one comes.
func (c *chat) retry(ctx context.Context, _ string) error {
	if c.rejected != nil {
		return c.ask(ctx, *c.rejected)
	}
	before := c.conversation.Messages
	at := display.LastQuestion(before)
	if at < 0 {
		return errors.New("there is no message to send again")
	}
	c.rewindTo(at)
	err := c.ask(ctx, before[at])
	hadAnswer := slices.ContainsFunc(before[at:], display.IsAnswer)
	hasAnswer := slices.ContainsFunc(c.conversation.Messages[at:], display.IsAnswer)
	if hasAnswer || !hadAnswer {
		return err
	}
	c.rewindTo(at)
	for _, m := range before[at:] {
		c.agent.Tell(c.conversation, m, c.Streams.Notice)
	}
	c.rejected = nil
	c.say("The earlier answer stands.")
	return err
}

// rewindTo takes turns back until the conversation has that length, at which one must begin.
func (c *chat) rewindTo(length int) {
	for len(c.conversation.Messages) > length {
		c.conversation.Messages = message.Rewind(c.conversation.Messages)
		c.agent.Record.Write(session.Entry{Type: session.Rewind})
	}
}
