package agent

import (
	"context"
	"slices"

	"nacre/internal/base/amount"
	"nacre/internal/llm"
	"nacre/internal/message"
)

// Task makes a turn one request of a longer task. The turn ends with the first reply, and the caller carries
// out that reply's calls. Its input may have no parts, if the conversation already ends with what to answer.
type Task struct {
	// Start is the index of the message that set the task. However long the task grows, that message is sent.
	Start int
}

// Calls returns the calls in the reply that ended a turn of a Task, with placeholders for their secrets.
func (a *Agent) Calls(answer Answer) []message.Call {
	if answer.Finish != message.ToolCalls {
		return nil
	}
	return a.asToolsSee(answer.Messages[len(answer.Messages)-1:])[0].Calls()
}

// TellResult records one call's result at once, so that a kill during the next call does not lose it.
func (a *Agent) TellResult(conversation *Conversation, result message.Result, notify func(string)) {
	a.Tell(conversation, message.FromTools(result), notify)
	messages := conversation.Messages
	if last := len(messages) - 1; last > 0 && messages[last-1].Role == message.Tool {
		messages[last-1].Parts = slices.Concat(messages[last-1].Parts, messages[last].Parts)
		conversation.Messages = messages[:last]
	}
}

// squeeze returns the messages of a task's prompt that has outgrown the window. The steps before the latest
// shrink to their openings, the oldest first, and if that is not enough the oldest are left out. The user's own
// messages stay whole, and so does the conversation.
func (t *turn) squeeze(ctx context.Context, prompt llm.Prompt) []message.Message {
	messages := prompt.Messages
	size := estimate(prompt)
	budget := t.agent.budget(ctx, size)
	first := t.start - t.conversation.leftOut + 1
	replies := repliesFrom(messages, first)
	if budget == 0 || size <= budget || len(replies) == 0 {
		return messages
	}
	latest := replies[len(replies)-1]
	for i := first; i < latest && size > budget; i++ {
		if !isUsers(messages[i]) {
			size -= tokensIn(messages[i])
			messages[i] = messages[i].MapText(shrink)
			size += tokensIn(messages[i])
		}
	}
	if size > budget {
		size -= tokensIn(messages[latest])
		messages[latest] = messages[latest].MapText(shrink)
		size += tokensIn(messages[latest])
	}

	// The latest results may be cut too, but not below a third of the room for the sake of old steps.
	spare := max(tokensIn(messages[latest+1:]...)-budget/3, 0)
	prompt.Messages = withoutOldest(messages, replies, size-spare-budget)
	for i := len(prompt.Messages) - (len(messages) - latest); i < len(prompt.Messages); i++ {
		if m := prompt.Messages[i]; m.FromNacre && len(m.Text()) > longResult {
			room := tokensIn(m) - max(estimate(prompt)-budget, 0)
			prompt.Messages[i] = m.MapText(func(text string) string { return within(text, room) })
		}
	}
	return prompt.Messages
}

// withoutOldest leaves out enough of the oldest steps to save excess tokens, but never the latest. replies holds
// the index at which each step begins. They go several at a time, so that caches hit in between.
func withoutOldest(messages []message.Message, replies []int, excess int) []message.Message {
	const together, noteTokens = 4, 30
	if excess <= 0 || len(replies) == 1 {
		return messages
	}
	excess += noteTokens
	kept := slices.Clone(messages[:replies[0]])
	dropped := 0
	for ; dropped < len(replies)-1 && (excess > 0 || dropped%together != 0); dropped++ {
		for _, m := range messages[replies[dropped]:replies[dropped+1]] {
			if isUsers(m) {
				kept = append(kept, m)
			} else {
				excess -= tokensIn(m)
			}
		}
	}
	note := message.FromNacre("[Left out to fit the window: your first " + amount.Of(dropped, "step") + ".]")
	return slices.Concat(kept, []message.Message{note}, messages[replies[dropped]:])
}

// repliesFrom returns the indices of the model's messages, from first on.
func repliesFrom(messages []message.Message, first int) (replies []int) {
	for i := first; i < len(messages); i++ {
		if messages[i].Role == message.Assistant {
			replies = append(replies, i)
		}
	}
	return replies
}

func isUsers(m message.Message) bool { return m.Role == message.User && !m.FromNacre }

func tokensIn(messages ...message.Message) int { return message.EstimateTokens("", nil, messages) }

func shrink(text string) string {
	if len(text) <= longResult {
		return text
	}
	return opening(text, leastKept)
}
