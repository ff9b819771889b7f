package display

import (
	"slices"
	"strings"

	"nacre/internal/lazy"
	"nacre/internal/message"
)

// IsReport reports whether m is nacre telling the model what became of a command. Services have no role
// for that, so it is stored as the user's.
func IsReport(m message.Message) bool {
	return m.Role == message.User && reportOpening().MatchString(m.Text())
}

var reportOpening = lazy.Regexp("^(?:This command was (?:not )?run:\n```|That command was not run\\.$)")

// LastAnswer returns where the replies of the last turn that has any text begin, or len(history).
func LastAnswer(history []message.Message) int {
	start := len(history)
	for i, m := range slices.Backward(history) {
		if m.Role == message.User && start < len(history) {
			break
		}
		if IsAnswer(m) {
			start = i
		}
	}
	return start
}

// IsAnswer is false for a reply that only thinks or calls tools.
func IsAnswer(m message.Message) bool {
	return m.Role == message.Assistant && strings.TrimSpace(m.Text()) != ""
}
