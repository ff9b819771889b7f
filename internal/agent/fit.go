package agent

import (
	"context"
	"errors"
	"slices"

	"nacre/internal/base/amount"
	"nacre/internal/llm"
	"nacre/internal/message"
)

// measured is a conversation as it would be sent, in turns: from its last summary to the present one.
type measured struct {
	messages []message.Message
	// summarised is how many of the messages summary stands for.
	summarised int
	summary    []message.Part
	// starts holds the index at which each turn begins, and then the number of messages.
	starts []int
	// sizes holds each turn's tokens, and fixed those of all else in a request.
	sizes []int
	fixed int
}

func (t *turn) measure() measured {
	h := measured{messages: t.withPassages()}
	summarised, summary := message.Summarised(h.messages[:t.start])
	if summarised > 0 {
		h.summarised = summarised
		h.summary = []message.Part{summaryPart(summary, t.conversation.Messages[:summarised])}
	}
	// A reviewer's order looks like the start of a turn, and must not be parted from the question.
	for _, start := range message.TurnStarts(h.messages[summarised : t.start+1]) {
		h.starts = append(h.starts, summarised+start)
	}
	h.starts = append(h.starts, len(h.messages))
	if h.last() < 1 { // there is nothing to choose
		return h
	}
	h.fixed = message.EstimateTokens(t.conversation.System.Text, t.Tools.Specs(), []message.Message{{Parts: h.summary}})
	for i := range h.last() + 1 {
		h.sizes = append(h.sizes, tokensIn(h.messages[h.starts[i]:h.starts[i+1]]...))
	}
	return h
}

// last returns the number of the present turn.
func (h measured) last() int { return len(h.starts) - 2 }

// sizeFrom returns the tokens of a request that begins with that turn.
func (h measured) sizeFrom(first int) int {
	size := h.fixed
	for _, turn := range h.sizes[first:] {
		size += turn
	}
	return size
}

// budget is the agent's, or 0 if there is only the present turn.
func (h measured) budget(ctx context.Context, a *Agent) int {
	if h.last() < 1 {
		return 0
	}
	return a.budget(ctx, h.sizeFrom(0))
}

// firstWithin returns the first turn of a request that may have most messages, or any number if that is 0.
func (h measured) firstWithin(most int) (first int) {
	for most > 0 && len(h.messages)-h.starts[first] > most && first < h.last() {
		first++
	}
	return first
}

// fit returns any summary and the newest turns that the model has room for, the present one always among them,
// and says when more is left out than the summary stands for. The conversation itself keeps everything.
func (t *turn) fit(ctx context.Context) []message.Message {
	h := t.measure()
	first := 0
	reason := "to fit the model's window"
	if budget := h.budget(ctx, t.agent); budget > 0 {
		// Replaying the conversation, and cutting a quarter more than needed each time that it
		// overflows, keeps the start of the request the same for many turns, so caches hit.
		used := h.fixed
		for i, size := range h.sizes {
			used += size
			if used <= budget {
				continue
			}
			for ; used > budget*3/4 && first < i; first++ {
				used -= h.sizes[first]
			}
		}
	}
	if allowed := h.firstWithin(t.agent.MostMessages); allowed > first {
		first = allowed
		reason = "to stay within max_history_messages"
	}
	from := h.summarised // an imported history need not begin with the user
	if first > 0 {
		from = h.starts[first]
	}
	if from != t.conversation.leftOut && first > 0 {
		count := amount.Of(from-h.summarised, "message")
		t.listener.Notice("the oldest " + count + " are left out of the request " + reason)
	}
	t.conversation.leftOut = from
	if h.summary == nil {
		return h.messages[from:]
	}
	sent := slices.Clone(h.messages[from:])
	sent[0].Parts = slices.Concat(h.summary, sent[0].Parts)
	return sent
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
	hasAttachments := t.mayReadmit() || t.reading.passages != ""
	areTooLarge := refused && failure.TooLarge() && hasAttachments
	if !isTooLong(err) && !areTooLarge {
		return false
	}
	earlier := prompt.Messages[:t.start+1-t.conversation.leftOut]
	canBeShorter := len(message.TurnStarts(earlier)) > 1 || len(longResults(prompt.Messages)) > 0
	hasShrunk := t.agent.refusedAt == 0 || estimate(prompt) <= t.agent.refusedAt
	if t.Task != nil && len(prompt.Messages) > len(earlier) { // steps can go, until that no longer helps
		canBeShorter = hasShrunk
	}
	canBeShorter = canBeShorter || (hasAttachments && hasShrunk)
	if canBeShorter {
		t.agent.refusedAt = max(estimate(prompt)*2/3, 1)
	}
	return canBeShorter
}

func isTooLong(err error) bool {
	failure, refused := errors.AsType[*llm.Error](err)
	return refused && failure.TooLong()
}

func estimate(prompt llm.Prompt) int {
	return message.EstimateTokens(prompt.System, prompt.Tools, prompt.Messages)
}
