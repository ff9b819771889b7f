// Package session records what happens in an append-only JSON Lines file, as it happens. The file
// is both the log and the conversation to resume. docs/formats.md describes it.
package session

import (
	"time"

	"nacre/internal/message"
	"nacre/internal/secret"
)

// Version is the format that this release writes, and the newest it reads.
const Version = 1

// Kind is the command that a session belongs to.
type Kind string

// The kinds.
const (
	Ask   Kind = "ask"
	Chat  Kind = "chat"
	Task  Kind = "do"
	Shell Kind = "shell"
)

// converses reports whether -c can continue a session of this kind.
func (k Kind) converses() bool { return k != Task && k != Shell }

// Type says what an Entry records.
type Type string

// The entries of a conversation.
const (
	Header  Type = "session" // the first line
	Choice  Type = "choice"  // the provider, role and settings in use, and the model if the user named one
	Message Type = "message"
	Rewind  Type = "rewind" // takes back the last turn
	Delta   Type = "delta"  // a piece of a reply in progress; the Message that follows supersedes it
	// Compaction has the text of a summary, which requests carry in place of the earlier messages.
	Compaction Type = "compaction"
	// Fingerprints lets a later process mask the secrets that this one has found. It has a version of its own.
	Fingerprints Type = "fingerprints"
)

// The steps of a task.
const (
	Input       Type = "input"
	Restatement Type = "restatement"
	Proposal    Type = "proposal"
	Decision    Type = "decision"
	Exit        Type = "exit"
	Repair      Type = "repair"
	Summary     Type = "summary"
)

// Entry is one line of a session file. Which fields are set depends on Type.
type Entry struct {
	Type    Type      `json:"type"`
	Version int       `json:"version,omitzero"`
	Time    time.Time `json:"time,omitzero"`
	Kind    Kind      `json:"kind,omitzero"`

	Provider string `json:"provider,omitzero"`
	Model    string `json:"model,omitzero"`
	Role     string `json:"role,omitzero"`
	// System is nil if the conversation takes the config's system prompt.
	System    *string           `json:"system,omitzero"`
	Settings  []string          `json:"settings,omitempty"` // each as KEY=VALUE
	Variables map[string]string `json:"variables,omitempty"`

	Message *message.Message `json:"message,omitzero"`
	// Attachments is set by the Writer for each message of the user's, even if it has none.
	Attachments []Attachment   `json:"attachments,omitzero"`
	Usage       message.Usage  `json:"usage,omitzero"`
	Finish      message.Finish `json:"finish,omitzero"`
	Part        message.Kind   `json:"part,omitzero"`
	Aside       bool           `json:"aside,omitzero"`
	// Later is how many of the user's last messages, with their replies, a Compaction does not stand for.
	Later int `json:"later,omitzero"`

	Fingerprints []secret.Fingerprint `json:"fingerprints,omitzero"`

	Text     string `json:"text,omitzero"`
	Command  string `json:"command,omitzero"`
	Level    string `json:"level,omitzero"`
	Decision string `json:"decision,omitzero"`
	Status   *int   `json:"status,omitzero"`
	// Task is the ID that undoes the task which an Input begins or continues, and Dir the folder where it does.
	Task string `json:"task,omitzero"`
	Dir  string `json:"dir,omitzero"`
}
