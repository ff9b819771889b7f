// Package agent is the one way to a model. Whatever a front end asks passes through here, so it is
// always masked, always recorded as it happens, and never taken for an answer when it was cut.
package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/secret"
	"nacre/internal/session"
	"nacre/internal/tools"
)

// Agent holds conversations with one model.
type Agent struct {
	Client     *llm.Client
	Masker     *secret.Masker
	Record     *session.Writer
	Tools      tools.Registry
	ToolRounds int
	Diligence  Diligence
	// MostMessages limits the history in a request, unless it is 0.
	MostMessages int
	// DrawsMarkdown is set if listeners draw the text, and do not show it as it was written.
	DrawsMarkdown bool

	refusedAt int // a number of tokens that is thought to fit, after a request that did not
	told      tally
}

// Conversation is the history that goes with each request. A copy is a branch: adding to it leaves
// the original as it was.
type Conversation struct {
	System   message.Instructions
	Messages []message.Message

	leftOut int // how many messages the last request went without
	aside   bool
}

// Aside returns a branch whose messages are recorded, but are no part of the session when it is resumed.
func (c Conversation) Aside() *Conversation {
	c.aside = true
	return &c
}

// Listener follows a turn as it happens.
type Listener interface {
	// Part gets each piece of text and reasoning, with secrets restored, and each tool call and
	// result. An error abandons the turn.
	Part(message.Part) error
	// Notice may be called from any goroutine.
	Notice(text string)
}

// Answer is all that the model said in one turn. Any placeholder in it is still one.
type Answer struct {
	Text      string
	Reasoning string
	ToolUses  []ToolUse
	Usage     message.Usage
	Finish    message.Finish
	// Backing is set if the model had tools. It is no part of Text, and the listener does not hear it.
	Backing cite.Backing
}

// ToolUse is a call with its result.
type ToolUse struct {
	Call   message.Call
	Result message.Result
}

// ErrIncomplete marks a turn that the service finished without a usable answer.
var ErrIncomplete = errors.New("no complete answer")

// Tell adds m to the conversation, to go with the next request. notify hears if it held secrets.
func (a *Agent) Tell(conversation *Conversation, m message.Message, notify func(string)) {
	conversation.System.Text = a.Masker.Outgoing(conversation.System.Text)
	m = a.outgoing(m)
	// The system prompt is not recorded, so the messages sent with it remember that it held local data.
	if m.Role == message.User && conversation.System.Local {
		m.Local = true
	}
	a.announce(conversation, m, notify)
	a.Record.Write(session.Entry{Type: session.Message, Message: &m, Aside: conversation.aside})
	conversation.Messages = append(slices.Clip(conversation.Messages), m)
}

func (a *Answer) add(reply message.Reply) {
	join := func(earlier, later string) string {
		if earlier == "" || later == "" {
			return earlier + later
		}
		return earlier + "\n\n" + later
	}
	a.Text, a.Reasoning = join(a.Text, reply.Message.Text()), join(a.Reasoning, reply.Message.Reasoning())
	a.Usage, a.Finish = a.Usage.Add(reply.Usage), reply.Finish
}

// request makes one request, whose reply the caller must keep.
func (a *Agent) request(ctx context.Context, conversation *Conversation, listener Listener) (message.Reply, error) {
	pieces := relay{agent: a, listener: listener}
	var (
		reply message.Reply
		err   error
	)
	for again := true; again; {
		// An earlier message may hold a value that has since turned out to be a secret.
		prompt := llm.Prompt{System: a.Masker.Outgoing(conversation.System.Text), Tools: a.Tools.Specs()}
		for _, m := range a.fit(ctx, conversation, listener.Notice) {
			prompt.Messages = append(prompt.Messages, a.outgoing(m))
		}
		reply, err = a.Client.Stream(ctx, prompt, pieces.pass, listener.Notice)
		again = len(reply.Message.Parts) == 0 && a.tighten(prompt, err)
	}
	if flushErr := pieces.flush(); err == nil {
		err = flushErr
	}

	reply.Message = a.outgoing(reply.Message)
	return reply, err
}

// keep records a reply, and adds it to the conversation. A draft is no part of that when it is resumed.
func (a *Agent) keep(conversation *Conversation, reply message.Reply, err error, draft bool) {
	entry := session.Entry{Type: session.Message, Message: &reply.Message, Usage: reply.Usage, Finish: reply.Finish, Aside: conversation.aside || draft}
	if err != nil {
		entry.Text = err.Error()
	}
	a.Record.Write(entry)
	conversation.Messages = message.WithReply(slices.Clip(conversation.Messages), reply.Message, reply.Finish)
}

func checkComplete(reply message.Reply) error {
	switch {
	case reply.Finish == message.Length:
		return incomplete("it was cut off at the length limit", "raise max_tokens or the provider's context_window in the config, or ask for less")
	case reply.Finish == message.Refused:
		return incomplete("the model or the service's filter declined to give one", hint.Format("reword the request, or try another model with %s", hint.ChooseModel{}))
	case strings.TrimSpace(reply.Message.Text()) == "":
		return incomplete("the model's reply was empty", hint.Format("try again, or try another model with %s", hint.ChooseModel{}))
	}
	return nil
}

func incomplete[A problem.Advice](cause string, advice A) error {
	return problem.WithHint(fmt.Errorf("%w: %s", ErrIncomplete, cause), advice)
}
