package session

import (
	"bytes"

	"github.com/go-json-experiment/json"

	"nacre/internal/message"
)

// withoutOpenTurn cuts a session file before the questions at its end that have no final reply yet.
// A reply that calls tools is not final, and nor is a draft that was sent back to research.
func withoutOpenTurn(data []byte) []byte {
	openedAt := len(data)
	offset := 0
	for line := range bytes.Lines(data) {
		start := offset
		offset += len(line)
		var entry Entry
		if bytes.HasPrefix(line, []byte(deltaMark)) || json.Unmarshal(line, &entry) != nil {
			continue
		}
		if entry.Message == nil || entry.Aside {
			continue
		}
		isQuestion := entry.Message.Role == message.User && !entry.Message.FromNacre
		isFinalReply := entry.Message.Role == message.Assistant && entry.Finish != message.ToolCalls
		switch {
		case isQuestion:
			openedAt = min(openedAt, start)
		case isFinalReply:
			openedAt = len(data)
		}
	}
	return data[:openedAt]
}
