package session

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/base/store"
	"nacre/internal/secret"
)

// Store is the folder of sessions. Each is a file that is named by its id: the name that the user
// gave it, or else the time that it began.
type Store struct {
	Folder string
	Masker *secret.Masker
	Warn   func(string)
	// Unsaved keeps Writers from the folder, unless one is given a name.
	Unsaved bool
	// Lifetime is how long an unnamed session is kept after its last use, or 0 for ever.
	Lifetime time.Duration
}

// New returns the Writer of a new session. Its file is created when there is something to resume.
func (s Store) New(kind Kind) *Writer { return &Writer{store: s, kind: kind, unsaved: s.Unsaved} }

// Continue is Open for the most recent conversation.
func (s Store) Continue() (*Writer, Conversation, error) {
	id, err := s.last()
	if errors.Is(err, fs.ErrNotExist) {
		const cause = "there is no earlier conversation to continue"
		return nil, Conversation{}, problem.Usage(cause, "start one without -c")
	}
	if err != nil {
		return nil, Conversation{}, fmt.Errorf("reading the last session: %w", err)
	}
	return s.Open(id)
}

// Open returns a conversation and a Writer that adds to it. If another process is still adding to
// it, the Writer starts a copy instead, so that the two do not interleave. The copy leaves out a
// question that the other process is still having answered.
func (s Store) Open(id string) (*Writer, Conversation, error) {
	writer := s.New(Chat)
	var busy bool
	if s.Unsaved {
		busy = s.inUse(id)
	} else {
		writer.release = s.claim(id)
		busy = writer.release == nil
	}
	data, conversation, err := s.read(id, busy)
	if err != nil {
		writer.Close()
		return nil, Conversation{}, err
	}
	s.Masker.Recall(conversation.fingerprints)
	if conversation.lastRejected {
		s.Warn("the last message was rejected, so the conversation goes on without it")
	}
	if data[len(data)-1] != '\n' {
		writer.backlog = []byte("\n") // so that a torn line does not take the next with it
	}
	switch {
	case writer.release != nil:
		writer.id = id
	case !s.Unsaved:
		s.Warn("another nacre is using that conversation, so this continues a copy of it")
		fallthrough
	default:
		writer.backlog = append(afterHeader(data), writer.backlog...)
	}
	return writer, conversation, nil
}

// Read returns a conversation without continuing it.
func (s Store) Read(id string) (Conversation, error) {
	_, conversation, err := s.read(id, false)
	return conversation, err
}

func (s Store) read(id string, finishedTurnsOnly bool) ([]byte, Conversation, error) {
	data, err := os.ReadFile(s.path(id))
	if err != nil {
		return nil, Conversation{}, fmt.Errorf("reading a session: %w", err)
	}
	if finishedTurnsOnly {
		data = withoutOpenTurn(data)
	}
	conversation, damaged, err := parse(data)
	if err != nil {
		err = fmt.Errorf("%s: %w", s.path(id), err)
		return nil, Conversation{}, problem.WithHint(err, "start a new conversation, or upgrade nacre")
	}
	if damaged > 0 {
		s.Warn("skipped " + amount.Of(damaged, "damaged line") + " of " + s.path(id))
	}
	return data, conversation, nil
}

func afterHeader(data []byte) []byte {
	_, rest, _ := bytes.Cut(data, []byte("\n"))
	return rest
}

// newID sorts by time, and is unique among processes that start together.
func newID() string { return time.Now().Format("20060102-150405-") + strings.ToLower(rand.Text()[:8]) }

const extension = ".jsonl"

func (s Store) path(id string) string { return filepath.Join(s.Folder, id+extension) }

// lastPath names the most recent conversation, so that finding it does not depend on how many there are.
func (s Store) lastPath() string { return filepath.Join(s.Folder, "last") }

func (s Store) markLast(id string) error {
	if marked, _ := os.ReadFile(s.lastPath()); string(marked) == id+"\n" {
		return nil // which needs no room on the disk
	}
	return store.Replace(s.lastPath(), []byte(id+"\n"))
}

// last falls back on a look at them all, if the one that was marked has been deleted.
func (s Store) last() (id string, err error) {
	name, err := os.ReadFile(s.lastPath())
	id = strings.TrimSpace(string(name))
	if err != nil || s.Has(id) {
		return id, err
	}
	for _, listing := range s.List() {
		if listing.Kind.converses() {
			return listing.ID, nil
		}
	}
	return "", fs.ErrNotExist
}
