package agent

import (
	"context"
	"errors"

	"nacre/internal/base/amount"
	"nacre/internal/llm"
	"nacre/internal/message"
)

// fit returns the newest turns of the conversation that the model has room for, the present one always
// among them, and says so when that has changed. The conversation itself keeps everything.
func (t *turn) fit(ctx context.Context) []message.Message {
	a := t.agent
	history := t.conversation.Messages
	// A reviewer's order looks like the start of a turn, and must not be parted from the question.
	starts := append(message.TurnStarts(history[:t.start+1]), len(history))
	last := len(starts) - 2
	if last < 1 {
		return history
	}
	fixed := message.EstimateTokens(t.conversation.System.Text, t.Tools.Specs(), nil)
	total := fixed
	sizes := make([]int, last+1)
	for i := range sizes {
		sizes[i] = message.EstimateTokens("", nil, history[starts[i]:starts[i+1]])
		total += sizes[i]
	}

	first := 0
	reason := "to fit the model's window"
	if budget := a.budget(ctx, total); budget > 0 {
		// Replaying the conversation, and cutting a quarter more than needed each time that it
		// overflows, keeps the start of the request the same for many turns, so caches hit.
		used := fixed
		for i, size := range sizes {
			used += size
			if used <= budget {
				continue
			}
			for ; used > budget*3/4 && first < i; first++ {
				used -= sizes[first]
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
	if from != t.conversation.leftOut && from > 0 {
		t.listener.Notice("the oldest " + amount.Of(from, "message") + " are left out of the request " + reason)
	}
	t.conversation.leftOut = from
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
func (t *turn) tighten(prompt llm.Prompt, err error) bool {
	failure, refused := errors.AsType[*llm.Error](err)
	if !refused || !failure.TooLong() {
		return false
	}
	earlier := prompt.Messages[:t.start+1-t.conversation.leftOut]
	canBeShorter := len(message.TurnStarts(earlier)) > 1 || len(longResults(prompt.Messages)) > 0
	if t.Task != nil && len(prompt.Messages) > len(earlier) { // steps can go, until that no longer helps
		canBeShorter = t.agent.refusedAt == 0 || estimate(prompt) <= t.agent.refusedAt
	}
	if canBeShorter {
		t.agent.refusedAt = max(estimate(prompt)*2/3, 1)
	}
	return canBeShorter
}

func estimate(prompt llm.Prompt) int {
	return message.EstimateTokens(prompt.System, prompt.Tools, prompt.Messages)
}
