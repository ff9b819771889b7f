package session

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"nacre/internal/message"
)

// Attachment says that a text part of a message holds a file, or piped input.
type Attachment struct {
	Part int    `json:"part"` // counted from 0
	Name string `json:"name"`
}

// attachmentsOf returns what an Entry stores about the attachments of m. It is nil unless m is the user's.
func attachmentsOf(m message.Message) []Attachment {
	if m.Role != message.User {
		return nil
	}
	attachments := []Attachment{}
	for i, part := range m.Parts {
		if part.Attached != "" {
			attachments = append(attachments, Attachment{i, part.Attached})
		}
	}
	return attachments
}

// decode reads a line of a session, and marks the attachments in its message.
func decode(line []byte, entry *Entry) error {
	if err := json.Unmarshal(line, entry); err != nil {
		return err
	}
	if entry.Message == nil || entry.Message.Role != message.User {
		return nil
	}
	parts := entry.Message.Parts
	if entry.Attachments == nil {
		entry.Attachments = unlistedAttachments(parts)
	}
	for _, attachment := range entry.Attachments {
		if attachment.Part >= 0 && attachment.Part < len(parts) {
			parts[attachment.Part].Attached = attachment.Name
		}
	}
	return nil
}

// unlistedAttachments finds the attachments in an entry of the first release, which did not list them.
// It goes by the tag that that release put round each one.
func unlistedAttachments(parts []message.Part) (attachments []Attachment) {
	for i, part := range parts {
		rest, tagged := strings.CutPrefix(part.Text, "<attachment name=")
		if !tagged {
			continue
		}
		if quoted, err := strconv.QuotedPrefix(rest); err == nil {
			name, _ := strconv.Unquote(quoted) // it has just been found to be quoted
			attachments = append(attachments, Attachment{i, name})
		}
	}
	return attachments
}
