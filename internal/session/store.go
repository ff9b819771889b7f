package session

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nacre/internal/problem"
	"nacre/internal/secret"
	"nacre/internal/store"
)

// Store is the folder of sessions.
type Store struct {
	Folder string
	Masker *secret.Masker
	Warn   func(string)
}

// New returns the Writer of a new session. Its file is created with its first entry.
func (s Store) New(kind Kind) *Writer { return &Writer{store: s, kind: kind} }

// Continue returns the most recent conversation and a Writer that adds to it. If another process
// is still adding to it, the Writer starts a copy instead, so that the two do not interleave.
func (s Store) Continue() (*Writer, Conversation, error) {
	id, data, release, err := s.claimLast()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, Conversation{}, problem.Usage("there is no earlier conversation to continue", "ask without -c first")
	}
	if err != nil {
		return nil, Conversation{}, fmt.Errorf("reading the last session: %w", err)
	}
	writer := &Writer{store: s, kind: Ask, release: release}
	conversation, damaged, err := parse(data)
	if err != nil {
		writer.Close()
		return nil, Conversation{}, problem.WithHint(fmt.Errorf("%s: %w", s.path(id), err), "ask without -c, or upgrade nacre")
	}
	if damaged > 0 {
		s.Warn(fmt.Sprintf("skipped %d damaged line(s) of %s", damaged, s.path(id)))
	}
	if conversation.lastRejected {
		s.Warn("the last message was rejected, so the conversation goes on without it")
	}

	if release == nil {
		s.Warn("another nacre is using the last conversation, so this continues a copy of it")
		writer.Write(Entry{Type: Choice, Provider: conversation.Provider, Model: conversation.Model})
		for _, m := range conversation.Messages {
			writer.Write(Entry{Type: Message, Message: &m})
		}
		return writer, conversation, nil
	}
	writer.id = id
	if err := writer.open(); err != nil {
		s.Warn(fmt.Sprintf("this session is not being saved: %v", err))
	}
	if data[len(data)-1] != '\n' {
		writer.append(&writer.file, []byte("\n")) // so that a torn line does not take the next with it
	}
	return writer, conversation, nil
}

// claimLast reads the last session. release is nil if another process has claimed it.
func (s Store) claimLast() (id string, data []byte, release func(), err error) {
	name, err := os.ReadFile(s.lastPath())
	if err != nil {
		return "", nil, nil, err
	}
	id = filepath.Base(strings.TrimSpace(string(name)))
	release = s.claim(id)
	if data, err = os.ReadFile(s.path(id)); err != nil && release != nil {
		release()
	}
	return id, data, release, err
}

// newID sorts by time, and is unique among processes that start together.
func newID() string { return time.Now().Format("20060102-150405-") + strings.ToLower(rand.Text()[:8]) }

func (s Store) path(id string) string { return filepath.Join(s.Folder, id+".jsonl") }

// lastPath names the most recent conversation, so that finding it does not depend on how many there are.
func (s Store) lastPath() string { return filepath.Join(s.Folder, "last") }

func (s Store) markLast(id string) error { return store.Replace(s.lastPath(), []byte(id+"\n")) }
