package session

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"nacre/internal/problem"
	"nacre/internal/store"
)

// Delete removes a session, unless a process is adding to it.
func (s Store) Delete(id string) error {
	if s.inUse(id) {
		return problem.WithHint(fmt.Errorf("the session %s is in use, so it was kept", id), "leave the other nacre first")
	}
	if err := s.remove(id); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s Store) remove(id string) error {
	_ = os.Remove(s.lockPath(id))
	return os.Remove(s.path(id))
}

// Expire removes the unnamed sessions that have outlived the Lifetime.
func (s Store) Expire() {
	if s.Lifetime == 0 || s.Unsaved {
		return
	}
	for _, id := range s.IDs() {
		if info, err := os.Stat(s.path(id)); err == nil && time.Since(info.ModTime()) > s.Lifetime && !IsName(id) {
			_ = s.Delete(id) // there will be another chance
		}
	}
}

// expireDaily spares most runs a look at every session.
func (s Store) expireDaily() {
	stamp := filepath.Join(s.Folder, "swept")
	if info, err := os.Stat(stamp); s.Lifetime > 0 && (err != nil || time.Since(info.ModTime()) > 24*time.Hour) {
		_ = store.Replace(stamp, nil)
		s.Expire()
	}
}
