package session

import (
	"fmt"
	"os"
	"strings"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/store"
)

// Rename gives a session a name that no other has.
func (s Store) Rename(id, name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	if other, taken := s.named(name); taken && other != id {
		return problem.Usage("there is already a session called "+other,
			"choose another name, or first run "+hint.Command("nacre", "sessions", "delete", other))
	}
	release := s.claim(id)
	if release == nil {
		return problem.WithHint(fmt.Errorf("the session %s is in use, so it keeps its name", id),
			"leave the other nacre first, or type /save NAME there")
	}
	defer release()
	last, _ := s.last() // there may be none
	if err := os.Rename(s.path(id), s.path(name)); err != nil {
		return fmt.Errorf("renaming the session: %w", err)
	}
	if last == id {
		return s.markLast(name)
	}
	return nil
}

// named returns the id of the session that has that name in any letter case, or that a list shows so.
func (s Store) named(name string) (id string, found bool) {
	if s.Has(name) {
		return name, true
	}
	for _, id := range s.IDs() {
		if strings.EqualFold(Short(id), name) {
			return id, true
		}
	}
	return "", false
}

// OpenNamed is Open for the session with that name. If there is none, it starts one of that kind.
func (s Store) OpenNamed(name string, kind Kind) (*Writer, Conversation, error) {
	id, found := s.named(name)
	if found {
		info, err := os.Stat(s.path(id))
		if isBeingStarted := err == nil && info.Size() == 0; !isBeingStarted {
			return s.Open(id)
		}
	}
	if name == "last" {
		return s.Continue()
	}
	if err := CheckName(name); err != nil {
		return nil, Conversation{}, err
	}
	writer := s.New(kind)
	writer.wantedName = name
	return writer, Conversation{}, nil
}

// takeName returns the id for a new session: the name that is wanted for it, unless another process
// has started a session of that name in the meantime.
func (w *Writer) takeName() string {
	name := w.wantedName
	w.wantedName = ""
	if name == "" {
		return newID()
	}
	file, err := store.Append(w.store.path(name))
	if err != nil {
		return name // writing it will warn of the fault
	}
	defer func() { _ = file.Close() }()
	w.release = w.store.claim(name)
	if info, err := file.Stat(); w.release != nil && err == nil && info.Size() == 0 {
		return name
	}
	w.letGo()
	w.store.Warn("another nacre has just started the session " + name + ", so this one is saved without a name")
	return newID()
}
