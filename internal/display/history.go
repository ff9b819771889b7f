package display

import (
	"slices"
	"strings"

	"nacre/internal/lazy"
	"nacre/internal/message"
)

// IsReport reports whether m is nacre telling the model what became of a command, or how to change it.
// Services have no role for that, so it is stored as the user's.
func IsReport(m message.Message) bool {
	return m.Role == message.User && reportOpening().MatchString(m.Text())
}

var reportOpening = lazy.Regexp("(?s)^(?:This command was (?:not )?run:\n```|That command was not run\\.$|" +
	"Change this command:\n```.*\nThe change: |That cannot be used: .*Write the command again)")

// LastQuestion returns the index of the last message that the user wrote, or -1.
func LastQuestion(history []message.Message) int {
	for i, m := range slices.Backward(history) {
		if m.Role == message.User && !IsReport(m) {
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
		if slices.ContainsFunc(history[i:end], IsAnswer) && !IsReport(m) {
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
