package session

import (
	"os"
	"runtime"

	"github.com/gofrs/flock"
)

// claim marks a session as being written, until release is called or the process dies. It returns
// nil if another process has the claim. Where files cannot be locked, every claim succeeds.
func (s Store) claim(id string) (release func()) {
	lock := flock.New(s.path(id), flock.SetFlag(os.O_RDWR))
	if runtime.GOOS == "windows" { // its locks would shut out our own reads and writes
		lock = flock.New(s.lockPath(id))
	}
	if locked, err := lock.TryLock(); err == nil && !locked {
		return nil
	}
	return func() { _ = lock.Unlock() }
}

func (s Store) lockPath(id string) string { return s.path(id) + ".lock" }

func (s Store) inUse(id string) bool {
	release := s.claim(id)
	if release != nil {
		release()
	}
	return release == nil
}
