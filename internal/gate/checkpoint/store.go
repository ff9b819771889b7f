// Package checkpoint takes back what a command did to files. It prints nothing and asks nothing.
//
// A Checkpoint scans what the command can touch and saves the contents. Finish scans again and keeps
// the difference as a Record. A Plan holds that difference against the files as they are now, and
// Apply carries it out, leaving a Record of its own.
//
// Some files make sense only together, such as a repository's refs and index, or a database and its
// log. Each such set is a Unit, which is undone whole or not at all.
package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/store"
)

// Version is the version of the stored format. Version 2 only adds to version 1, so the records of both
// are read by the same code.
const Version = 2

// The entries of a store's folder.
const (
	versionFile = "version"
	// useLock is shared by those that add or read blobs, and held alone by a sweep.
	useLock = "use.lock"
	// undoLock lets one process at a time plan or apply.
	undoLock      = "undo.lock"
	sweptFile     = "swept"
	blobsFolder   = "blobs"
	cacheFolder   = "cache"
	recordsFolder = "records"
)

const (
	privateFile   = 0o600
	privateFolder = 0o700
	lockRetry     = 5 * time.Millisecond
)

// Store is the folder of checkpoints. Any number of processes may share it.
type Store struct {
	Folder string
	// Home is never walked whole, and nor is any folder above it.
	Home string
	// Exclude lists folders that are never scanned. Folder is always among them.
	Exclude []string
	Budget  Budget
	// MaxBytes bounds all the records together. With 0, only the disk does.
	MaxBytes int64
	// Lifetime is how long a new record is kept.
	Lifetime time.Duration
	// Evicting is told of each record that is about to be deleted early to make room. If it is nil,
	// none ever is.
	Evicting func(Record)
	// Task, if it is set, marks each new record as a step of that task.
	Task string
	// DefersSweep is for a caller that calls Sweep itself after Finish, once nobody is waiting.
	DefersSweep bool
	// Progress may be nil.
	Progress *Progress
}

// Budget bounds one checkpoint. It does not apply to what a command is known to delete or move, nor to
// what git holds.
type Budget struct {
	Files int
	Bytes int64
	// Time is 0 for no limit.
	Time time.Duration
}

// within returns a context that ends a share of the budget's time after started, if it has a limit.
func (b Budget) within(ctx context.Context, started time.Time, share float64) (context.Context, context.CancelFunc) {
	if b.Time == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, started.Add(time.Duration(share*float64(b.Time))))
}

func (s Store) path(elements ...string) string {
	return filepath.Join(s.Folder, filepath.Join(elements...))
}

// exists reports whether the store has been set up. One in a newer format is an error.
func (s Store) exists() (bool, error) {
	version, err := s.version()
	return version > 0, err
}

// version is 0 for a store that has not been set up.
func (s Store) version() (int, error) {
	data, err := os.ReadFile(s.path(versionFile))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	version, _ := strconv.Atoi(strings.TrimSpace(string(data))) // a damaged file is written again
	if version > Version {
		return 0, problem.WithHint(
			fmt.Errorf("the undo store is in format %d, and this nacre reads up to format %d", version, Version),
			"upgrade nacre")
	}
	return version, nil
}

// open sets the store up if need be, and keeps sweeps away until release is called.
func (s Store) open(ctx context.Context) (release func(), err error) {
	version, err := s.version()
	if err != nil {
		return nil, err
	}
	for _, folder := range []string{blobsFolder, cacheFolder, recordsFolder} {
		if err := os.MkdirAll(s.path(folder), privateFolder); err != nil {
			return nil, err
		}
	}
	if version < Version {
		// The undo's lock is made now, since a full disk is when it will be needed.
		err := errors.Join(os.Chmod(s.Folder, privateFolder), os.WriteFile(s.path(undoLock), nil, privateFile),
			store.Save(s.path(versionFile), fmt.Appendln(nil, Version)))
		if err != nil {
			return nil, err
		}
	}
	lock := flock.New(s.path(useLock))
	_, err = lock.TryRLockContext(ctx, lockRetry)
	return func() { _ = lock.Close() }, err
}

// openToUndo is open for one process at a time.
func (s Store) openToUndo(ctx context.Context) (release func(), err error) {
	closeStore, err := s.open(ctx)
	if err != nil {
		return nil, s.unwritable("cannot open the undo store", err)
	}
	lock := flock.New(s.path(undoLock))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		closeStore()
		return nil, s.unwritable("cannot open the undo store", err)
	}
	return func() { _ = lock.Close(); closeStore() }, nil
}

// unwritable explains a failure to write to the store.
func (s Store) unwritable(doing string, err error) error {
	advice := problem.Hint(err).Or(hint.Format("check that %s can be written to and that its disk has room", s.Folder))
	return problem.WithHint(fmt.Errorf("%s: %w", doing, err), advice)
}
