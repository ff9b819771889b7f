package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/session"
	"nacre/internal/tools"
)

// lastRoundNote rides on a tool result, because changing the tools or the system prompt in the
// middle of a loop would void the model's signed reasoning.
const lastRoundNote = "\n\n[No more tool calls are allowed in this turn. Answer now with what you have.]"

// Attendant is a Listener with a user behind it, who can follow tool calls and approve them.
type Attendant interface {
	// Progress says which calls are running, or is "". It may be called from any goroutine.
	Progress(text string)
	// Approve returns an error, for the model to read, unless call may go ahead.
	Approve(ctx context.Context, call message.Call, concern string) error
}

// useTools runs one round's calls side by side, and gives each a result even if ctx ends.
func (a *Agent) useTools(ctx context.Context, t *turn, calls []message.Call, lastRound bool) ([]ToolUse, error) {
	pending := a.startCalls(ctx, calls, &t.ledger, t.listener)
	var listenerErr error
	show := func(part message.Part) {
		if listenerErr == nil {
			listenerErr = t.listener.Part(part)
		}
	}
	uses, results := make([]ToolUse, len(calls)), make([]message.Result, len(calls))
	for i, call := range calls {
		show(message.Part{Kind: message.CallPart, Call: &call})
		results[i] = <-pending[i]
		uses[i] = ToolUse{call, results[i]}
		uses[i].Result.Text = tools.ForUser(results[i].Text, a.Masker)
		show(message.Part{Kind: message.ResultPart, Result: &uses[i].Result})
	}
	if lastRound {
		results[len(results)-1].Text += lastRoundNote
	}
	a.Tell(t.conversation, message.FromTools(results...), t.listener.Notice)
	if t.ledger.Note(t.conversation.Messages[len(t.conversation.Messages)-1]); listenerErr != nil {
		return uses, listenerErr
	}
	return uses, context.Cause(ctx)
}

// startCalls returns once the user has been asked about each call that needs it.
func (a *Agent) startCalls(ctx context.Context, calls []message.Call, ledger *cite.Ledger, listener Listener) []chan message.Result {
	attendant, attended := listener.(Attendant)
	if !attended {
		attendant = nobody{}
	}
	var mu sync.Mutex
	states := make([]string, len(calls))
	report := func(i int, state string) {
		mu.Lock()
		defer mu.Unlock()
		states[i] = state
		attendant.Progress(strings.Join(slices.DeleteFunc(slices.Clone(states), func(s string) bool { return s == "" }), " · "))
	}
	pending := make([]chan message.Result, len(calls))
	start := func(i int) {
		report(i, calls[i].Name)
		go func() {
			running, stop := context.WithCancel(ctx)
			result := a.Tools.Run(ctx, calls[i], ledger, func(state string) {
				if running.Err() == nil {
					report(i, calls[i].Name+": "+state)
				}
			})
			stop()
			report(i, "")
			pending[i] <- result
		}()
	}
	concerns := make([]string, len(calls))
	for i, call := range calls {
		if pending[i], concerns[i] = make(chan message.Result, 1), a.Tools.Concern(call, ledger); concerns[i] == "" {
			start(i)
		}
	}
	for i, call := range calls {
		if concerns[i] == "" {
			continue
		}
		err := context.Cause(ctx)
		if err == nil {
			err = attendant.Approve(ctx, call, concerns[i])
		}
		switch {
		case err == nil:
			start(i)
		case ctx.Err() != nil || problem.Status(err) == problem.StatusInterrupted:
			pending[i] <- call.Fail("not run: interrupted")
		default:
			pending[i] <- call.Fail("not run: " + err.Error())
		}
	}
	return pending
}

type nobody struct{}

func (nobody) Progress(string) {}

func (nobody) Approve(context.Context, message.Call, string) error {
	return errors.New("it needs the user's approval, and they cannot be asked")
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
