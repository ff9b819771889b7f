package chat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"nacre/internal/amount"
	"nacre/internal/attach"
	"nacre/internal/display"
	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/problem"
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
	if slices.ContainsFunc(c.conversation.Messages[len(earlier):], isAnswer) || !slices.ContainsFunc(answered[len(earlier):], isAnswer) {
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

// isAnswer is false for a reply that only thinks or calls tools.
func isAnswer(m message.Message) bool {
	return m.Role == message.Assistant && strings.TrimSpace(m.Text()) != ""
}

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
	return c.interruptibly(func(ctx context.Context) error { return c.submit(ctx, text) }) // Ctrl-C may have been pressed in the editor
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
