package agent

import (
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/amount"
	"nacre/internal/message"
	"nacre/internal/session"
)

// Resume returns a conversation that goes on from history. Reading it through tells the masker
// which of its values the model invented, before any of them is quoted.
func (a *Agent) Resume(system message.Instructions, history []message.Message) *Conversation {
	conversation := &Conversation{System: system}
	for _, m := range history {
		conversation.Messages = append(conversation.Messages, a.outgoing(m))
	}
	return conversation
}

// outgoing returns m as the model may see it.
func (a *Agent) outgoing(m message.Message) message.Message {
	masked := session.Masked(m, a.Masker) // even for sending in clear, so that the masker learns m's secrets
	if a.Masker.SendsInClear {
		return m
	}
	return masked
}

// outgoingSchema returns schema as the model may see it, or nil if masking has left it no longer JSON.
func (a *Agent) outgoingSchema(schema jsontext.Value) jsontext.Value {
	if schema == nil {
		return nil
	}
	if masked := jsontext.Value(a.Masker.Outgoing(string(schema))); masked.IsValid() {
		return masked
	}
	return nil
}

// tally counts the secrets that the user has yet to hear of.
type tally struct {
	mu sync.Mutex
	// inAside is the last message's placeholders, if it was an aside: the next often has the same attachments.
	inAside []string
}

// announce tells the user how many secrets were masked in m and in the system prompt, including
// those in a command's output, which was masked before it got here.
func (a *Agent) announce(conversation *Conversation, m message.Message, notify func(string)) {
	if a.Masker.SendsInClear {
		return
	}
	masked := a.Masker.Unreported(conversation.System.Text)
	m.MapText(func(text string) string {
		masked = append(masked, a.Masker.Unreported(text)...)
		return text
	})
	if count := a.told.add(masked, conversation.aside); count > 0 {
		notify("masked " + amount.Of(count, "secret") + "; the model sees only placeholders (--no-mask to send)")
	}
}

// add returns how many there are to announce: none if they were all announced with the aside.
func (t *tally) add(placeholders []string, aside bool) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	slices.Sort(placeholders)
	repeated := slices.Equal(placeholders, t.inAside)
	t.inAside = nil
	if aside {
		t.inAside = placeholders
	}
	if repeated {
		return 0
	}
	return len(placeholders)
}
