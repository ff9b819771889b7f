package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"nacre/internal/base/store"
)

// sweepEvery is how often a store that has not grown is searched for what has expired.
const sweepEvery = time.Hour

func (s Store) isDueForSweep() bool {
	info, err := os.Stat(s.path(sweptFile))
	return err != nil || time.Since(info.ModTime()) >= min(sweepEvery, s.Lifetime)
}

// sweep keeps the store within its bounds. It never waits: if the store is busy, it leaves the work
// to the next process that finishes. It must be called with the store closed.
func (s Store) sweep() {
	_ = os.Remove(s.path(sweptFile))
	lock := flock.New(s.path(useLock))
	defer func() { _ = lock.Close() }()
	if alone, _ := lock.TryLock(); alone {
		_ = s.collect() // the next sweep will try again
	}
}

// Sweep removes what has expired or is not needed. It reads every record and keeps others waiting
// meanwhile, so it does nothing within a minute of the last time.
func (s Store) Sweep() {
	if info, err := os.Stat(s.path(sweptFile)); err != nil || time.Since(info.ModTime()) >= time.Minute {
		s.tidy()
	}
}

// tidy is sweep that leaves every record that has not expired.
func (s Store) tidy() {
	s.Evicting = nil
	s.sweep()
}

// alone calls work once no other process is using the store.
func (s Store) alone(ctx context.Context, work func() error) error {
	lock := flock.New(s.path(useLock))
	defer func() { _ = lock.Close() }()
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	return work()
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
	kept := s.newTally(all)
	kept.records()
	kept.cache()
	s.removeBlobs(slices.DeleteFunc(s.names(blobsFolder), func(name string) bool {
		family, _, _ := strings.Cut(name, familyMark)
		return kept.blobs[name] || kept.blobs[family]
	}))
	if err := store.Replace(s.path(sweptFile), nil); !isDiskFull(err) {
		return err
	}
	return nil
}

// Forget deletes the record with that id and its undos, or with "" every record that is not in use. It
// also deletes what was kept only to make later checkpoints quick.
func (s Store) Forget(ctx context.Context, id string) error {
	past, err := s.history()
	if err != nil {
		return err
	}
	if id != "" {
		if _, err := past.ended(id); err != nil {
			return err
		}
	}
	if exists, _ := s.exists(); !exists {
		return nil
	}
	s.Evicting = nil
	err = s.alone(ctx, func() error {
		gone := []string{id}
		for _, h := range slices.Backward(past) {
			if !h.live && (id == "" || h.id == id || slices.Contains(gone, h.UndoOf)) {
				s.removeRecord(h.id)
				gone = append(gone, h.id)
			}
		}
		return errors.Join(os.RemoveAll(s.path(cacheFolder)), s.collect())
	})
	if err != nil {
		return s.unwritable("cannot delete from the undo store", err)
	}
	return nil
}

// tally gathers the blobs that stay, and removes the owners of those that cannot.
type tally struct {
	store Store
	past  history
	blobs map[string]bool
	// size is that of the records that have been kept, if the store has a bound.
	size int64
}

func (s Store) newTally(past history) *tally {
	return &tally{store: s, past: past, blobs: map[string]bool{}}
}

func (t *tally) add(blobs []string) {
	for _, name := range blobs {
		t.blobs[name] = true
	}
}

// sizeOf returns the room taken by those of blobs that have not been added.
func (t *tally) sizeOf(blobs []string) (size int64) {
	for _, name := range blobs {
		if !t.blobs[name] {
			blob, _ := lstat(t.store.blobPath(name)) // one that is gone takes no room
			blob.path = t.store.blobPath(name)
			size += blob.footprint()
		}
	}
	return size
}

func (t *tally) sizeOfRecord(h *header) int64 {
	if t.past.standingUndo(h) != nil { // which has taken its links
		return t.sizeOf(h.allBlobs())
	}
	return t.sizeOf(h.allBlobs()) + h.HeldByLinks
}

// isBusy reports whether h is a command that is running, or either side of a half-done undo.
func (past history) isBusy(h *header) bool {
	return h.live || h.State == applying || past.halfDoneUndo(h.id) != nil
}

// records keeps those that have not expired. If the store has a bound, it keeps the newest that fit, and
// whatever their size, all back to the latest command.
func (t *tally) records() {
	s, commandKept := t.store, false
	for _, h := range t.past {
		var size int64
		if s.MaxBytes > 0 {
			size = t.sizeOfRecord(h)
		}
		fits := t.size+size <= s.MaxBytes
		// An undo takes little, and without it its command would seem to be in effect.
		isEssential := !commandKept || t.past.isBusy(h) || !h.offered()
		switch {
		case s.expired(h):
			s.removeRecord(h.id)
		case !fits && !isEssential && s.Evicting != nil:
			s.evictRecord(t.past, h)
		case isThere(s.path(recordsFolder, h.id)):
			t.add(h.allBlobs())
			if fits { // otherwise it is over the bound whatever else goes, so nothing goes for it
				t.size += size
			}
		}
		commandKept = commandKept || (h.UndoOf == "" && h.State == finished)
	}
}

// evictRecord removes h before its time. An undo takes its command with it.
func (s Store) evictRecord(past history, h *header) {
	s.Evicting(s.record(past, h))
	s.removeRecord(h.id)
	if undone := past.withID(h.UndoOf); undone != nil && past.standingUndo(undone) == h {
		s.removeRecord(undone.id)
	}
}

// cacheEntries bounds the scopes that are remembered, since a miss reads them all.
const cacheEntries = 200

// cache keeps the newest entries that there is room for. Nobody was promised them.
func (t *tally) cache() {
	s := t.store
	room := 2 * s.Budget.Bytes
	if s.MaxBytes > 0 {
		room = s.MaxBytes - t.size
	}
	if s.disk().isNearlyFull(0) {
		room = 0
	}
	for i, entry := range s.cacheEntries() {
		size := t.sizeOf(entry.Blobs)
		if i >= cacheEntries || blobAge(entry.Manifest) > s.Lifetime || size > room {
			_ = os.Remove(s.path(cacheFolder, entry.name))
			continue
		}
		t.add(entry.Blobs)
		room -= size
	}
}

// cacheEntries returns them all, the newest first.
func (s Store) cacheEntries() (entries []cacheEntry) {
	for _, name := range s.names(cacheFolder) {
		entry, _ := s.cacheMemo(name).Load() // a damaged one has no manifest, and counts as ancient
		entry.name = name
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b cacheEntry) int { return cmp.Compare(b.Manifest, a.Manifest) })
	return entries
}
