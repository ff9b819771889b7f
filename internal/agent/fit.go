package agent

import (
	"context"
	"errors"
	"fmt"

	"nacre/internal/base/amount"
	"nacre/internal/llm"
	"nacre/internal/message"
)

// fit returns the newest turns of the conversation that the model has room for, the last one always
// among them, and says so when that has changed. The conversation itself keeps everything.
func (a *Agent) fit(ctx context.Context, conversation *Conversation, notify func(string)) []message.Message {
	history := conversation.Messages
	starts := append(message.TurnStarts(history), len(history))
	last := len(starts) - 2
	if last < 1 {
		return history
	}
	sizes, total := make([]int, last+1), message.EstimateTokens(conversation.System.Text, a.Tools.Specs(), nil)
	fixed := total
	for turn := range sizes {
		sizes[turn] = message.EstimateTokens("", nil, history[starts[turn]:starts[turn+1]])
		total += sizes[turn]
	}

	first, reason := 0, "to fit the model's window"
	if budget := a.budget(ctx, total); budget > 0 {
		// Replaying the conversation, and cutting a quarter more than needed each time that it
		// overflows, keeps the start of the request the same for many turns, so caches hit.
		used := fixed
		for turn, size := range sizes {
			if used += size; used > budget {
				for ; used > budget*3/4 && first < turn; first++ {
					used -= sizes[first]
				}
			}
		}
	}
	for ; a.MostMessages > 0 && len(history)-starts[first] > a.MostMessages && first < last; first++ {
		reason = "to stay within max_history_messages"
	}
	from := 0 // an imported history need not begin with the user
	if first > 0 {
		from = starts[first]
	}
	if from != conversation.leftOut && from > 0 {
		notify(fmt.Sprintf("the oldest %s are left out of the request %s", amount.Of(from, "message"), reason))
	}
	conversation.leftOut = from
	return history[from:]
}

// budget returns how many tokens a request may have, or 0 if that is not known.
func (a *Agent) budget(ctx context.Context, wanted int) int {
	const fitsAnyModel, replyRoom = 1500, 4096
	window := a.Client.Endpoint.Window
	if window == 0 && wanted > fitsAnyModel {
		window = a.Client.Window(ctx)
	}
	budget := window - min(window/4, max(replyRoom, a.Client.Sampling.MaxTokens))
	if a.refusedAt > 0 && (budget == 0 || a.refusedAt < budget) {
		return a.refusedAt
	}
	return budget
}

// tighten learns from a request that was too long for a window that was unknown or misjudged. It
// reports whether a shorter one can be made.
func (a *Agent) tighten(prompt llm.Prompt, err error) bool {
	if failure, ok := errors.AsType[*llm.Error](err); !ok || !failure.TooLong() || len(message.TurnStarts(prompt.Messages)) < 2 {
		return false
	}
	a.refusedAt = max(message.EstimateTokens(prompt.System, prompt.Tools, prompt.Messages)*2/3, 1)
	return true
}
