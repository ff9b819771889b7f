package session

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"nacre/internal/message"
	"nacre/internal/secret"
)

// Conversation is what a session holds for resuming.
type Conversation struct {
	Messages []message.Message
	// The rest are those of the last Choice.
	Provider, Model, Role string
	System                *string
	Settings              []string
	Variables             map[string]string

	lastRejected bool
	fingerprints []secret.Fingerprint
}

// parse rebuilds the conversation, skipping damaged lines and entries of unknown types. A reply
// whose process was killed is rebuilt from its deltas.
func parse(data []byte) (conversation Conversation, damaged int, err error) {
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	var header Entry
	if json.Unmarshal(first, &header) != nil || header.Type != Header {
		return conversation, 0, errors.New("it is not a session file")
	}
	if header.Version > Version {
		return conversation, 0, fmt.Errorf("it is version %d, and this nacre reads up to %d", header.Version, Version)
	}

	var deltas [][]byte // most are superseded, so they are decoded only when needed
	keepPartial := func() {
		var partial strings.Builder
		for _, line := range deltas {
			var entry Entry
			if json.Unmarshal(line, &entry) != nil {
				damaged++
			} else if entry.Part == message.TextPart {
				partial.WriteString(entry.Text)
			}
		}
		deltas = deltas[:0]
		if partial.Len() > 0 {
			reply := message.Message{Role: message.Assistant, Parts: []message.Part{message.Text(partial.String())}}
			conversation.Messages = append(conversation.Messages, reply)
		}
	}
	for line := range bytes.Lines(rest) {
		if bytes.HasPrefix(line, []byte(deltaMark)) {
			deltas = append(deltas, line)
			continue
		}
		var entry Entry
		switch {
		case decode(line, &entry) != nil, entry.Type == Message && !whole(entry.Message):
			damaged++
		case entry.Type == Delta:
			deltas = append(deltas, line)
		case entry.Type == Choice:
			conversation.Provider = entry.Provider
			conversation.Model = entry.Model
			conversation.Role = entry.Role
			conversation.System = entry.System
			conversation.Settings = entry.Settings
			conversation.Variables = entry.Variables
		case entry.Type == Fingerprints && entry.Version == secret.FingerprintVersion:
			conversation.fingerprints = append(conversation.fingerprints, entry.Fingerprints...)
		case entry.Type == Compaction:
			keepPartial()
			summarised := conversation.Messages
			for range min(entry.Later, len(summarised)) {
				summarised = message.Rewind(summarised)
			}
			if len(summarised) > 0 {
				summarised[len(summarised)-1].Summary = entry.Text
			}
		case entry.Type == Rewind:
			keepPartial()
			conversation.Messages = message.Rewind(conversation.Messages)
		case entry.Type == Message:
			if entry.Message.Role != message.Assistant {
				keepPartial()
			}
			deltas = deltas[:0]
			if entry.Aside {
				continue
			}
			conversation.Messages = message.WithReply(conversation.Messages, *entry.Message, entry.Finish)
			conversation.lastRejected = entry.Finish == message.Rejected
		}
	}
	keepPartial()
	return conversation, damaged, nil
}

// whole reports whether a service could take m: it has a role, each part has the field that its kind
// promises, and only a reply calls tools.
func whole(m *message.Message) bool {
	if m == nil || (m.Role != message.User && m.Role != message.Assistant && m.Role != message.Tool) {
		return false
	}
	return !slices.ContainsFunc(m.Parts, func(p message.Part) bool {
		return (p.Kind == message.CallPart) != (p.Call != nil) || (p.Kind == message.ResultPart) != (p.Result != nil) ||
			(p.Kind == message.ImagePart) != (p.Image != nil) || (p.Call != nil && m.Role != message.Assistant)
	})
}
