package agent

import (
	"context"
	"slices"
	"strings"

	"nacre/internal/message"
	"nacre/internal/session"
)

// Reviewer is a policy that may send an answer back to the model before the user has seen it. It is
// consulted only while the turn has a round left in which the model could do better.
type Reviewer interface {
	// Doubts reports whether the next answer is to be reviewed. Its text then does not stream.
	Doubts(Work) bool
	// Review judges a complete answer that was doubted, and returns nil if it stands.
	Review(ctx context.Context, work Work, answer message.Message) *Objection
}

// Objection is why an answer is sent back.
type Objection struct {
	// Order tells the model what to do about it.
	Order string
	// Notice tells the user.
	Notice string
	// FallbackNotice is for the user if the turn then fails, so that they get that answer after all.
	FallbackNotice string
}

// draft is an answer that was sent back.
type draft struct {
	reply     message.Reply
	objection Objection
}

// sendBack adds reply and the order to do better to the conversation, for this turn alone.
func (t *turn) sendBack(reply message.Reply, objection Objection) {
	first := len(t.conversation.Messages)
	t.agent.keep(t.conversation, reply, nil, true)
	t.listener.Notice(objection.Notice)
	order := t.agent.outgoing(message.FromNacre(objection.Order))
	t.agent.Record.Write(session.Entry{Type: session.Message, Message: &order, Aside: true})
	t.conversation.Messages = append(t.conversation.Messages, order)
	t.drafts = append(t.drafts, first, first+1)
	t.fallback = &draft{reply, objection}
}

// fallBack gives the user the answer that was sent back, since no better one came.
func (t *turn) fallBack() {
	reply := t.fallback.reply
	text := reply.Message.Text()
	reply.Message.Parts = []message.Part{message.Text(text)} // its reasoning was signed for another history
	reply.Usage = message.Usage{}                            // it is on record already
	t.agent.keep(t.conversation, reply, nil, false)
	reply.Finish = t.answer.Finish
	t.answer.add(reply)
	t.listener.Notice(t.fallback.objection.FallbackNotice)
	restoring := t.agent.restoring()
	_ = t.listener.Part(message.Text(restoring.Write(text) + restoring.Flush())) // the turn has an error already
}

// withoutDrafts returns the conversation's messages from an index on, apart from the drafts.
func (t *turn) withoutDrafts(from int) (messages []message.Message) {
	for i, m := range t.conversation.Messages {
		if i >= from && !slices.Contains(t.drafts, i) {
			messages = append(messages, m)
		}
	}
	return messages
}

func (t *turn) dropDrafts() {
	if t.drafts != nil {
		t.conversation.Messages = t.withoutDrafts(0)
		t.drafts = nil
	}
}

// holder can keep an answer's text from a Listener until release is called.
type holder struct {
	Listener
	holds bool
	text  strings.Builder
}

func (h *holder) Part(part message.Part) error {
	if !h.holds || part.Kind != message.TextPart {
		return h.Listener.Part(part)
	}
	h.text.WriteString(part.Text)
	return nil
}

func (h *holder) release() error {
	if h.text.Len() == 0 {
		return nil
	}
	return h.Listener.Part(message.Text(h.text.String()))
}
