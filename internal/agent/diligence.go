package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/base/fence"
	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/session"
	"nacre/internal/tools"
)

// Diligence is what is asked of an answer about current facts.
type Diligence struct {
	Sources int // 0 asks nothing
	Retries int // how often the model is sent back for more
}

// needsResearch reports whether reply is an answer with too few sources, for which more can be had.
func (a *Agent) needsResearch(ctx context.Context, t *turn, reply message.Reply) bool {
	isAnswer := reply.Finish != message.ToolCalls && checkComplete(reply) == nil
	if !isAnswer || !a.Client.TakesTools() {
		return false
	}
	// Code in the answer shows that the question was about a piece of work, whatever its words.
	if hasCode(reply.Message.Text()) {
		t.wanted = 0
	}
	return len(t.backing(reply.Message).Sources) < t.wanted && a.Tools.Available(ctx, tools.Researching)
}

func hasCode(answer string) bool {
	for line := range fence.Lines(answer) {
		if line.Kind == fence.Code {
			return true
		}
	}
	return false
}

// sendBack orders more research, after a reply that had too few sources.
func (a *Agent) sendBack(t *turn, reply message.Reply) {
	had := len(t.backing().Sources)
	t.answer.Usage, t.retries, t.fallback = t.answer.Usage.Add(reply.Usage), t.retries-1, reply
	t.listener.Notice(fmt.Sprintf("the answer had %s of the %d wanted; sending it back to research", amount.Of(had, "source"), t.wanted))
	order := message.FromNacre(fmt.Sprintf("The user has not seen that answer. Their question needs current facts, and it rests on %s where %d are needed. "+
		"Call %s now, with other words if you have already, and then answer the question in full, with citations.", amount.Of(had, "source"), t.wanted, tools.Researching))
	a.Record.Write(session.Entry{Type: session.Message, Message: &order, Aside: true})
	t.conversation.Messages = append(t.conversation.Messages, order)
	t.drafts = append(t.drafts, len(t.conversation.Messages)-2, len(t.conversation.Messages)-1)
}

// fallBack gives the user the answer that was sent back, since no better one came.
func (a *Agent) fallBack(t *turn) {
	text, draft := t.fallback.Message.Text(), t.fallback
	// Its reasoning was signed for a history that has since changed, and its usage is on record.
	draft.Message.Parts, draft.Usage = []message.Part{message.Text(text)}, message.Usage{}
	a.keep(t.conversation, draft, nil, false)
	draft.Finish = t.answer.Finish
	t.answer.add(draft)
	t.listener.Notice("the research did not finish, so here is the answer from before it")
	restoring := a.restoring()
	_ = t.listener.Part(message.Text(restoring.Write(text) + restoring.Flush())) // the turn has an error already
}

// standing returns the conversation without the drafts.
func (t *turn) standing(from int) (messages []message.Message) {
	for i, m := range t.conversation.Messages {
		if i >= from && !slices.Contains(t.drafts, i) {
			messages = append(messages, m)
		}
	}
	return messages
}

func (t *turn) dropDrafts() {
	if t.drafts != nil {
		t.conversation.Messages, t.drafts = t.standing(0), nil
	}
}

func (t *turn) backing(next ...message.Message) cite.Backing {
	return t.ledger.Check(append(t.standing(t.start), next...), t.wanted > 0)
}

// holder keeps an answer's text from a Listener until release is called.
type holder struct {
	Listener
	text strings.Builder
}

func (h *holder) Part(part message.Part) error {
	if part.Kind != message.TextPart {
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
