package session

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/base/hint"
	"nacre/internal/base/lazy"
	"nacre/internal/base/problem"
	"nacre/internal/base/store"
	"nacre/internal/base/suggest"
)

var (
	generatedID = lazy.Regexp(`^\d{8}-\d{6}-[a-z0-9]{8}$`)
	validName   = lazy.Regexp(`^[\pL\pN_][\pL\pM\pN_. +-]{0,59}$`)
)

// IsName reports whether id was chosen by the user.
func IsName(id string) bool { return id != "" && !generatedID().MatchString(id) }

// Short returns enough of id for Find.
func Short(id string) string {
	if IsName(id) {
		return id
	}
	return id[strings.LastIndexByte(id, '-')+1:]
}

// CheckName refuses a name that is not simply a file's on every system.
func CheckName(name string) error {
	if !validName().MatchString(name) || !filepath.IsLocal(name) || !IsName(name) {
		return problem.Usage(fmt.Sprintf("%q cannot be a session's name", name),
			"use up to 60 letters, digits, spaces and . _ + -, beginning with a letter or a digit")
	}
	return nil
}

// Has reports whether there is a session with exactly that id.
func (s Store) Has(id string) bool {
	_, err := os.Stat(s.path(id))
	return validName().MatchString(id) && err == nil
}

// Find returns the id that the user means by a name, by "last", or by either end of an id.
func (s Store) Find(typed string) (string, error) {
	const shortest = 4
	if s.Has(typed) {
		return typed, nil
	}
	if typed == "last" {
		if all := s.List(); len(all) > 0 && !all[0].Kind.converses() {
			return all[0].ID, nil
		}
		if id, err := s.last(); err == nil {
			return id, nil
		}
	}
	ids := s.IDs()
	matches := slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		isAnEnd := strings.HasPrefix(id, typed) || strings.HasSuffix(id, typed)
		partly := !IsName(id) && len(typed) >= shortest && isAnEnd
		return !partly && !strings.EqualFold(id, typed)
	})
	list := hint.Format("%s lists them", hint.ListSessions{})
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return "", problem.Usage(fmt.Sprintf("%q fits %d sessions", typed, len(matches)), list)
	}
	named := suggest.Vocabulary{Names: slices.DeleteFunc(ids, func(id string) bool { return !IsName(id) }), List: list}
	return "", problem.Usage(fmt.Sprintf("there is no session %q", typed), named.Hint(typed))
}

// Name moves the session to name, replacing any other there, and goes on writing to it. One that
// had a name already is copied instead, and stays as it is now.
func (w *Writer) Name(name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if name == w.id && w.file != nil {
		return nil
	}
	if name != w.id && w.store.inUse(name) {
		return problem.WithHint(fmt.Errorf("another nacre is using the session %s", name), "choose another name")
	}
	old := w.id
	content, err := w.content()
	if err == nil {
		err = store.Save(w.store.path(name), append(w.header(), content...))
	}
	if err != nil {
		return fmt.Errorf("saving the session: %w", err)
	}
	w.letGo()
	if old != "" && !IsName(old) {
		_ = w.store.remove(old) // at worst, the conversation is listed twice
	}
	w.id = name
	w.backlog = nil
	w.unsaved = false
	w.begin(nil)
	return nil
}
