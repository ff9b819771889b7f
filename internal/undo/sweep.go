package undo

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"nacre/internal/store"
)

// sweepEvery is how often a store that has not grown is searched for what has expired.
const sweepEvery = time.Hour

// sweep keeps the store within its bounds. It never waits: if the store is busy, it leaves the work
// to the next process that finishes. It must be called with the store closed.
func (s Store) sweep(grown bool) {
	if info, err := os.Stat(s.path(sweptFile)); !grown && err == nil && time.Since(info.ModTime()) < min(sweepEvery, s.Lifetime) {
		return
	}
	_ = os.Remove(s.path(sweptFile))
	lock := flock.New(s.path(useLock))
	defer func() { _ = lock.Close() }()
	if alone, _ := lock.TryLock(); alone {
		_ = s.collect() // the next sweep will try again
	}
}

// collect removes all that has expired, does not fit or is no longer needed. It needs the store to itself.
func (s Store) collect() error {
	all, broken, err := s.headers()
	if err != nil {
		return err // what is needed cannot be known
	}
	for _, id := range broken {
		s.removeRecord(id)
	}
	kept := keeper{store: s, blobs: map[string]bool{}, room: s.MaxBytes}
	kept.records(all)
	kept.cache()
	s.removeBlobs(slices.DeleteFunc(s.names(blobsFolder), func(name string) bool { return kept.blobs[name] }))
	return store.Replace(s.path(sweptFile), nil)
}

// Forget deletes the record with that id and its undos, or with "" every record that is not in use. It
// also deletes what was kept only to make later checkpoints quick.
func (s Store) Forget(ctx context.Context, id string) error {
	past, err := s.history()
	if err != nil {
		return err
	}
	if id != "" && past.find(func(h *header) bool { return h.id == id }) == nil {
		return noSuchRecord(id)
	}
	if exists, _ := s.exists(); !exists {
		return nil
	}
	lock := flock.New(s.path(useLock))
	defer func() { _ = lock.Close() }()
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return s.unwritable("cannot open the undo store", err)
	}
	gone := []string{id}
	for _, h := range slices.Backward(past) {
		if id == "" || h.id == id || slices.Contains(gone, h.UndoOf) {
			s.removeRecord(h.id)
			gone = append(gone, h.id)
		}
	}
	if err := errors.Join(os.RemoveAll(s.path(cacheFolder)), s.collect()); err != nil {
		return s.unwritable("cannot delete from the undo store", err)
	}
	return nil
}

// keeper gathers the blobs that stay, and removes the owners of those that cannot.
type keeper struct {
	store Store
	blobs map[string]bool
	room  int64
}

// keep adds blobs if they fit or are essential, and reports whether it did.
func (k *keeper) keep(blobs []string, essential bool) bool {
	var size int64
	for _, name := range blobs {
		if !k.blobs[name] {
			blob, _ := lstat(k.store.blobPath(name)) // one that is gone takes no room
			size += blob.size
		}
	}
	if size > k.room && !essential {
		return false
	}
	for _, name := range blobs {
		k.blobs[name] = true
	}
	if size <= k.room { // otherwise it is over the bound whatever else goes, so nothing goes for it
		k.room -= size
	}
	return true
}

// records keeps the newest that fit. Whatever their size, it keeps those in use, both sides of a
// half-done undo, and all back to the latest command. Once one has gone, so have all before it.
func (k *keeper) records(all history) {
	var commandKept, full bool
	for _, h := range all {
		inUse := k.store.inUse(h)
		essential := inUse || !commandKept || h.State == applying || all.halfDoneUndo(h.id) != nil
		if (k.store.expired(h) && !inUse) || (full && !essential) || !k.keep(append(h.Blobs, h.List), essential) {
			k.store.removeRecord(h.id)
			full = true
		}
		commandKept = commandKept || (h.UndoOf == "" && h.State == finished)
	}
}

// cache keeps the newest entries in the room that the records left.
func (k *keeper) cache() {
	type named struct {
		cacheEntry
		name string
		age  time.Duration
	}
	var entries []named
	for _, name := range k.store.names(cacheFolder) {
		entry, _ := k.store.cacheMemo(name).Load()
		entries = append(entries, named{entry, name, blobAge(entry.Manifest)})
	}
	slices.SortFunc(entries, func(a, b named) int { return int((a.age - b.age).Round(time.Second).Seconds()) })
	for i, entry := range entries {
		if i >= cacheEntries || entry.age > k.store.Lifetime || !k.keep(entry.Blobs, false) {
			_ = os.Remove(k.store.path(cacheFolder, entry.name))
		}
	}
}

// cacheEntries bounds the scopes that are remembered, since a miss reads them all.
const cacheEntries = 200
