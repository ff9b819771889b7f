package display

import (
	"slices"
	"strings"

	"nacre/internal/base/fence"
	"nacre/internal/message"
)

// LastQuestion returns the index of the last message that the user wrote, or -1.
func LastQuestion(history []message.Message) int {
	for i, m := range slices.Backward(history) {
		if m.Role == message.User && !m.FromNacre {
			return i
		}
	}
	return -1
}

// LastAnswer returns the bounds of the last question of the user's that was answered, with its replies.
// They are equal if there is none.
func LastAnswer(history []message.Message) (start, end int) {
	end = len(history)
	for i, m := range slices.Backward(history) {
		if m.Role != message.User {
			continue
		}
		if slices.ContainsFunc(history[i:end], IsAnswer) && !m.FromNacre {
			return i, end
		}
		end = i
	}
	return 0, 0
}

// IsAnswer is false for a reply that only thinks or calls tools.
func IsAnswer(m message.Message) bool {
	return m.Role == message.Assistant && strings.TrimSpace(m.Text()) != ""
}

// Joined returns passages of Markdown as one text, without the empty ones. A passage that was cut
// off in a block of code has the block closed, so that it does not swallow the next.
func Joined(passages ...string) string {
	passages = slices.DeleteFunc(slices.Clone(passages), func(passage string) bool { return passage == "" })
	for i, passage := range passages {
		passages[i] = fence.Close(passage)
	}
	return strings.Join(passages, "\n\n")
}
