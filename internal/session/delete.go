package session

import (
	"bufio"
	"cmp"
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
)

// Delete removes a session, unless a process is adding to it.
func (s Store) Delete(id string) error {
	if s.inUse(id) {
		return problem.WithHint(fmt.Errorf("the session %s is in use, so it was kept", id),
			"leave the other nacre first")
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

// Expire removes the unnamed sessions that have outlived the Lifetime, and tells the user which.
func (s Store) Expire() {
	if s.Lifetime == 0 || s.Unsaved {
		return
	}
	var deleted []string
	for _, id := range s.IDs() {
		if !s.hasExpired(id) {
			continue
		}
		listing, _ := s.describe(id, bufio.NewReader(nil)) // one that cannot be read has no title
		if s.Delete(id) == nil {                           // otherwise there will be another chance
			deleted = append(deleted, fmt.Sprintf("%s (%.40s)", id, cmp.Or(listing.Title, "untitled")))
		}
	}
	if len(deleted) > 0 {
		s.Warn(expiryNotice(deleted, s.Lifetime))
	}
}

func (s Store) hasExpired(id string) bool {
	info, err := os.Stat(s.path(id))
	return err == nil && !IsName(id) && time.Since(info.ModTime()) > s.Lifetime
}

func expiryNotice(deleted []string, lifetime time.Duration) string {
	const mostNamed = 5
	named := strings.Join(deleted[:min(len(deleted), mostNamed)], ", ")
	if len(deleted) > mostNamed {
		named += fmt.Sprintf(" and %d more", len(deleted)-mostNamed)
	}
	return fmt.Sprintf("deleted %s that expired after %s unused (session_days in the config): %s",
		amount.Of(len(deleted), "session"), amount.Of(int(lifetime/(24*time.Hour)), "day"), named)
}

// expireDaily spares most runs a look at every session.
func (s Store) expireDaily() {
	stamp := filepath.Join(s.Folder, "swept")
	if info, err := os.Stat(stamp); s.Lifetime > 0 && (err != nil || time.Since(info.ModTime()) > 24*time.Hour) {
		_ = store.Replace(stamp, nil)
		s.Expire()
	}
}
