package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/session"
	"nacre/internal/tools"
)

// turn is the state of one call of Turn.
type turn struct {
	conversation *Conversation
	listener     Listener
	start        int // the index of the user's message
	answer       Answer
	ledger       cite.Ledger

	wanted, retries int           // sources that the answer needs, and times that it can still be sent back
	drafts          []int         // the indices of replies that were sent back, and of the messages that did it
	fallback        message.Reply // the last of those replies, until the text of another stands
}

// Turn sends input and follows the model through its tool calls to an answer. The error is nil only
// if the answer is complete. Even with one, the Answer and the conversation keep what arrived.
func (a *Agent) Turn(ctx context.Context, conversation *Conversation, input message.Message, listener Listener) (Answer, error) {
	t := &turn{conversation: conversation, listener: listener, start: len(conversation.Messages), retries: a.Diligence.Retries}
	if slices.Contains(a.Tools.Names(), tools.Researching) && cite.NeedsCurrentFacts(input) {
		t.wanted = a.Diligence.Sources
	}
	a.Tell(conversation, input, listener.Notice)
	if len(a.Tools.Tools) > 0 {
		t.ledger.Note(a.asToolsSee(conversation.Messages)...)
	}
	err := a.follow(ctx, t)
	t.dropDrafts()
	if err != nil && t.fallback.Finish != "" {
		a.fallBack(t)
	}
	if len(a.Tools.Tools) == 0 || t.answer.Text == "" || ctx.Err() != nil {
		return t.answer, err
	}
	t.answer.Backing = t.backing()
	if len(t.answer.Backing.Sources) < t.wanted {
		t.answer.Backing.Wanted = t.wanted
	}
	return t.answer, err
}

func (a *Agent) follow(ctx context.Context, t *turn) error {
	for round := 1; ; round++ {
		doubted := t.retries > 0 && round < a.ToolRounds && t.wanted > 0 && len(t.backing().Sources) < t.wanted
		reply, sentBack, err := a.attempt(ctx, t, doubted)
		switch {
		case err != nil:
			return err
		case sentBack:
			continue
		case reply.Finish != message.ToolCalls:
			return checkComplete(reply)
		case round > a.ToolRounds:
			return incomplete(fmt.Sprintf("the model was still calling tools after %s", amount.Of(a.ToolRounds, "round")),
				"ask a narrower question, or raise limits.tool_rounds in the config")
		}
		// A tool gets placeholders even from a model that was sent the secrets.
		uses, err := a.useTools(ctx, t, session.Masked(reply.Message, a.Masker).Calls(), round == a.ToolRounds)
		if t.answer.ToolUses = append(t.answer.ToolUses, uses...); err != nil {
			return err
		}
		for _, use := range uses { // an answer from the weather service or the user's own tools is not research
			if !use.Result.Failed && (use.Result.Local || use.Call.Name == "weather") {
				t.wanted = 0
			}
		}
	}
}

// attempt makes one request. If the reply is doubted, its text is held back until it is known to stand.
func (a *Agent) attempt(ctx context.Context, t *turn, doubted bool) (reply message.Reply, sentBack bool, err error) {
	listener, held := t.listener, &holder{Listener: t.listener}
	if doubted {
		listener = held
	}
	reply, err = a.request(ctx, t.conversation, listener)
	sentBack = doubted && err == nil && a.needsResearch(ctx, t, reply)
	// A service that rejects the order to research has not rejected the question, which must stay in the session.
	rejectedOrder := reply.Finish == message.Rejected && slices.Contains(t.drafts, len(t.conversation.Messages)-1)
	if a.keep(t.conversation, reply, err, sentBack || rejectedOrder); !sentBack {
		if strings.TrimSpace(reply.Message.Text()) != "" && reply.Finish != message.ToolCalls {
			t.fallback = message.Reply{}
		}
		t.answer.add(reply)
		if showErr := held.release(); err == nil {
			err = showErr
		}
		return reply, false, err
	}
	a.sendBack(t, reply)
	return reply, true, nil
}
