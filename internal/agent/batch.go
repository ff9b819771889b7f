package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/tools"
)

// batch is tool calls that run side by side.
type batch struct {
	calls    []message.Call
	tools    tools.Registry
	ledger   *cite.Ledger
	approver Approver

	outcomes  []chan tools.Outcome
	questions chan question

	mu     sync.Mutex
	states []string // what each call is doing, or "" if it is not running
}

// question is a running call's request for approval.
type question struct {
	call    message.Call
	concern string
	verdict chan error
}

// start returns once every call is running or refused. Those that need no approval do not wait for the rest.
func (b *batch) start(ctx context.Context) {
	b.questions = make(chan question)
	b.states = make([]string, len(b.calls))
	b.outcomes = make([]chan tools.Outcome, len(b.calls))
	var waiting []int
	for i, call := range b.calls {
		b.outcomes[i] = make(chan tools.Outcome, 1)
		if b.tools.Concern(call, b.ledger).Reason == "" {
			b.startIfAllowed(ctx, i, tools.Concern{})
		} else {
			waiting = append(waiting, i)
		}
	}
	for _, i := range waiting { // an answer about one call may settle the next
		b.startIfAllowed(ctx, i, b.tools.Concern(b.calls[i], b.ledger))
	}
}

func (b *batch) startIfAllowed(ctx context.Context, i int, concern tools.Concern) {
	call := b.calls[i]
	err := context.Cause(ctx)
	if err == nil && concern.Reason != "" {
		err = b.approver.Approve(ctx, call, concern)
	}
	switch {
	case err == nil:
		b.report(i, call.Name)
		go b.run(ctx, i)
	case ctx.Err() != nil || problem.Status(err) == problem.StatusInterrupted:
		b.outcomes[i] <- tools.Failure(call, errors.New("not run: interrupted"))
	default:
		b.outcomes[i] <- tools.Failure(call, fmt.Errorf("not run: %w", err))
	}
}

func (b *batch) run(ctx context.Context, i int) {
	call := b.calls[i]
	running, end := context.WithCancel(ctx)
	outcome := b.tools.Run(ctx, call, tools.Caller{
		Ledger: b.ledger,
		Progress: func(state string) {
			if running.Err() == nil { // a call that was abandoned may go on reporting
				b.report(i, call.Name+": "+state)
			}
		},
		Approve: func(ctx context.Context, concern string) error { return b.ask(ctx, call, concern) },
	})
	end()
	b.report(i, "")
	b.outcomes[i] <- outcome
}

// ask hands a question to await, so that the user gets one at a time and never in the middle of other output.
func (b *batch) ask(ctx context.Context, call message.Call, concern string) error {
	asked := question{call, concern, make(chan error)}
	select {
	case b.questions <- asked:
		return <-asked.verdict
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// await returns the outcome of a call, and meanwhile puts any call's questions to the user.
func (b *batch) await(ctx context.Context, i int) tools.Outcome {
	for {
		select {
		case outcome := <-b.outcomes[i]:
			return outcome
		case asked := <-b.questions:
			asked.verdict <- b.approver.Approve(ctx, asked.call, tools.Concern{Reason: asked.concern})
		}
	}
}

func (b *batch) report(i int, state string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.states[i] = state
	running := slices.DeleteFunc(slices.Clone(b.states), func(state string) bool { return state == "" })
	b.approver.Progress(strings.Join(running, " · "))
}
