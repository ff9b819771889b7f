package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/session"
	"nacre/internal/tools"
)

// Options is what a single turn is given. The zero value is a plain question and answer.
type Options struct {
	Tools    tools.Registry
	Reviewer Reviewer // nil if every answer stands
	Task     *Task    // nil unless the turn is one request of a task
}

// turn is the state of one call of TurnWith.
type turn struct {
	Options
	agent         *Agent
	conversation  *Conversation
	listener      Listener
	input         message.Message // as it was given
	given         tools.Registry  // the caller's tools, to which Tools may add those for reading
	reading       reading
	start         int // the index of the input
	round         int // counts the requests, from 1
	answer        Answer
	shortened     int // how many results the user knows to be shortened
	cannotCompact bool

	drafts   []int  // the indices of replies that were sent back, and of the messages that did it
	fallback *draft // the last of those replies, until the text of another stands
}

// Turn is TurnWith for a turn that has no tools.
func (a *Agent) Turn(
	ctx context.Context, conversation *Conversation, input message.Message, listener Listener,
) (Answer, error) {
	return a.TurnWith(ctx, conversation, input, listener, Options{})
}

// TurnWith sends input and follows the model through its tool calls to an answer. The error is nil only
// if the answer is complete. Even with one, the Answer and the conversation keep what arrived.
func (a *Agent) TurnWith(
	ctx context.Context, conversation *Conversation, input message.Message, listener Listener, options Options,
) (Answer, error) {
	began := time.Now()
	t := &turn{Options: options, agent: a, conversation: conversation, listener: listener}
	t.input = input
	t.given = options.Tools
	t.start = len(conversation.Messages)
	t.answer.Ledger = &cite.Ledger{}
	if t.Task != nil {
		t.start = t.Task.Start
	}
	if len(input.Parts) > 0 {
		admitted, _, err := t.admit(ctx)
		if err != nil {
			return t.answer, err
		}
		a.Tell(conversation, admitted, listener.Notice)
	}
	if len(t.Tools.Tools) > 0 && t.Task == nil {
		t.answer.Ledger.Note(a.asToolsSee(conversation.Messages)...)
	}

	err := t.follow(ctx)
	t.dropDrafts()
	if err != nil && t.fallback != nil {
		t.fallBack()
	}
	t.answer.Work = t.work()
	t.answer.Elapsed = time.Since(began)
	if err == nil || t.answer.Usage.Input > 0 {
		a.meter.add(t.answer.Spend)
	}
	return t.answer, err
}

// follow is the loop: ask, run the tools that the reply calls, and ask again.
func (t *turn) follow(ctx context.Context) error {
	for t.round = 1; ; t.round++ {
		reply, sentBack, err := t.attempt(ctx)
		switch {
		case err != nil:
			return err
		case sentBack:
			continue
		case reply.Finish != message.ToolCalls:
			return checkComplete(reply)
		case t.Task != nil:
			return nil
		case t.isOutOfRounds():
			return outOfRounds(t.agent.ToolRounds)
		}
		// A tool gets placeholders even from a model that was sent the secrets.
		calls := session.Masked(reply.Message, t.agent.Masker).Calls()
		if err := t.useTools(ctx, calls); err != nil {
			return err
		}
	}
}

func (t *turn) isOutOfRounds() bool { return t.Task == nil && t.round > t.agent.ToolRounds }

// attempt makes one request. If the reviewer doubts the reply, its text is held back until it stands.
func (t *turn) attempt(ctx context.Context) (reply message.Reply, sentBack bool, err error) {
	roundIsLeft := t.round < t.agent.ToolRounds
	doubted := t.Reviewer != nil && roundIsLeft && t.Reviewer.Doubts(t.work())
	held := &holder{Listener: t.listener, holds: doubted}
	reply, err = t.request(ctx, held)
	t.answer.Usage = t.answer.Usage.Add(reply.Usage)

	isAnswer := reply.Finish != message.ToolCalls && strings.TrimSpace(reply.Message.Text()) != ""
	if doubted && isAnswer && err == nil && checkComplete(reply) == nil {
		if objection := t.Reviewer.Review(ctx, t.work(), reply.Message); objection != nil {
			t.sendBack(reply, *objection)
			return reply, true, nil
		}
	}
	// A service that rejects a reviewer's order has not rejected the question, which must stay in the session.
	rejectedOrder := reply.Finish == message.Rejected && slices.Contains(t.drafts, len(t.conversation.Messages)-1)
	t.agent.keep(t.conversation, reply, err, rejectedOrder)
	if isAnswer {
		t.fallback = nil
	}
	t.answer.add(reply)
	return reply, false, cmp.Or(err, held.release())
}

func (t *turn) work() Work {
	work := t.answer.Work
	work.Messages = t.withoutDrafts(t.start)
	return work
}
