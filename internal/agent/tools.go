package agent

import (
	"context"
	"errors"

	"nacre/internal/message"
	"nacre/internal/session"
	"nacre/internal/tools"
)

// Approver is a Listener with a user behind it, who can follow tool calls and approve them. With any
// other Listener, a call that needs approval is refused.
type Approver interface {
	// Progress says which calls are running, or is "". It may be called from any goroutine.
	Progress(text string)
	// Approve returns an error, for the model to read, unless call may go ahead. It is called from the
	// turn's own goroutine, and no time limit runs while it waits.
	Approve(ctx context.Context, call message.Call, concern tools.Concern) error
}

type nobody struct{}

func (nobody) Progress(string) {}

func (nobody) Approve(context.Context, message.Call, tools.Concern) error {
	return errors.New("it needs the user's approval, and they cannot be asked")
}

// useTools runs one round's calls, and gives each a result even if ctx ends or the listener fails.
func (t *turn) useTools(ctx context.Context, calls []message.Call) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	show := func(part message.Part) {
		if err := t.listener.Part(part); err != nil {
			stop(err)
		}
	}
	approver, canAsk := t.listener.(Approver)
	if !canAsk {
		approver = nobody{}
	}
	var results []message.Result
	for _, together := range inBatches(calls, t.Tools) {
		running := &batch{calls: together, tools: t.Tools, ledger: t.answer.Ledger, approver: approver}
		running.start(ctx)
		for i, call := range together {
			show(message.Part{Kind: message.CallPart, Call: &call})
			outcome := running.await(ctx, i)
			results = append(results, outcome.Result)
			shown := outcome.Result
			shown.Text = t.agent.Masker.Restore(outcome.ForUser)
			t.answer.ToolUses = append(t.answer.ToolUses, ToolUse{call, shown})
			show(message.Part{Kind: message.ResultPart, Result: &shown})
			for _, notice := range outcome.Notices {
				t.listener.Notice(notice)
			}
		}
	}
	t.agent.Tell(t.conversation, message.FromTools(results...), t.listener.Notice)
	t.answer.Ledger.Note(t.conversation.Messages[len(t.conversation.Messages)-1])
	return context.Cause(ctx)
}

// inBatches splits calls, in order, into those that may run side by side. A serial tool's call is alone.
func inBatches(calls []message.Call, registry tools.Registry) (batches [][]message.Call) {
	canJoin := false
	for _, call := range calls {
		tool, _ := registry.Find(call.Name)
		if tool.Serial || !canJoin {
			batches = append(batches, nil)
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], call)
		canJoin = !tool.Serial
	}
	return batches
}

// asToolsSee returns history with placeholders, as in a call, even if the model was sent the secrets.
func (a *Agent) asToolsSee(history []message.Message) []message.Message {
	if !a.Masker.SendsInClear {
		return history
	}
	masked := make([]message.Message, len(history))
	for i, m := range history {
		masked[i] = session.Masked(m, a.Masker)
	}
	return masked
}
