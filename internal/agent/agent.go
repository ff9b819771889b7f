// Package agent is the one way to a model. Whatever a front end asks passes through here, so it is
// always masked, always recorded as it happens, and never taken for an answer when it was cut.
package agent

import (
	"slices"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/secret"
	"nacre/internal/session"
)

// Agent holds conversations with one model.
type Agent struct {
	Client   *llm.Client
	Masker   *secret.Masker
	Record   *session.Writer
	Accounts Accounts
	// ToolRounds is how many times in a turn the model may call tools.
	ToolRounds int
	// MostMessages limits the history in a request, unless it is 0.
	MostMessages int
	// DrawsMarkdown is set if listeners draw the text, and do not show it as it was written.
	DrawsMarkdown bool

	refusedAt      int // a number of tokens that is thought to fit, after a request that did not
	told           tally
	meter          meter
	warnedOfLedger atomic.Bool
}

// Conversation is the history that goes with each request. A copy is a branch: adding to it leaves
// the original as it was.
type Conversation struct {
	System   message.Instructions
	Messages []message.Message
	// Sampling goes over the provider's settings.
	Sampling llm.Sampling
	// Schema is a JSON Schema for the answers, or nil. The caller must check them against it.
	Schema jsontext.Value

	leftOut int // how many messages the last request went without
	aside   bool
	lost    []string // what the user has been told of attachments that can no longer be read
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

// keep records a reply, and adds it to the conversation. A draft is no part of that when it is resumed.
func (a *Agent) keep(conversation *Conversation, reply message.Reply, err error, draft bool) {
	entry := session.Entry{
		Type:    session.Message,
		Message: &reply.Message,
		Usage:   reply.Usage,
		Finish:  reply.Finish,
		Aside:   conversation.aside || draft,
	}
	if err != nil {
		entry.Text = err.Error()
	}
	a.Record.Write(entry)
	conversation.Messages = message.WithReply(slices.Clip(conversation.Messages), reply.Message, reply.Finish)
}
