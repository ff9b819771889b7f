package agent

import (
	"context"

	"nacre/internal/message"
)

// lastRoundNote rides on a tool result, because changing the tools or the system prompt in the
// middle of a loop would void the model's signed reasoning.
const lastRoundNote = "\n\n[No more tool calls are allowed in this turn. Answer now with what you have.]"

// useTools runs one round's calls side by side, and gives each a result even if ctx ends.
func (a *Agent) useTools(ctx context.Context, conversation *Conversation, calls []message.Call, lastRound bool, listener Listener) ([]ToolUse, error) {
	pending := make([]chan message.Result, len(calls))
	for i, call := range calls {
		pending[i] = make(chan message.Result, 1)
		go func() { pending[i] <- a.Tools.Run(ctx, call) }()
	}

	var listenerErr error
	show := func(part message.Part) {
		if listenerErr == nil {
			listenerErr = listener.Part(part)
		}
	}
	uses, results := make([]ToolUse, len(calls)), make([]message.Result, len(calls))
	for i, call := range calls {
		show(message.Part{Kind: message.CallPart, Call: &call})
		results[i] = <-pending[i]
		uses[i] = ToolUse{call, results[i]}
		show(message.Part{Kind: message.ResultPart, Result: &uses[i].Result})
	}
	if lastRound {
		results[len(results)-1].Text += lastRoundNote
	}
	a.Tell(conversation, message.FromTools(results...), listener.Notice)
	if listenerErr != nil {
		return uses, listenerErr
	}
	return uses, context.Cause(ctx)
}
