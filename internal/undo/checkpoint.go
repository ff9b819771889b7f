package undo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"nacre/internal/worker"
)

// Request is a command that is about to run.
type Request struct {
	Command, Dir string
	Scope
}

// Checkpoint is the saved state of a Scope. End it with Finish or Abandon.
type Checkpoint struct {
	// Coverage is what was in fact saved.
	Coverage Coverage

	store  Store
	header *header
	reach  *reach
	before *snapshot
	lock   *flock.Flock // nil once it has ended
	grown  bool         // whether it added to the store
}

// Checkpoint saves what the request can touch, as far as the budget goes. Once it has returned, the
// command can be undone even if this process is killed. If it fails, it leaves nothing behind.
func (s Store) Checkpoint(ctx context.Context, request Request) (*Checkpoint, error) {
	const failure = "cannot save a checkpoint"
	release, err := s.open(ctx)
	if err != nil {
		return nil, s.unwritable(failure, err)
	}
	h := &header{State: running, Time: time.Now(), Command: verbatim(request.Command), Dir: verbatim(request.Dir)}
	c := &Checkpoint{store: s, header: h, reach: s.reach(request.Scope)}
	saver := s.newSaver()
	if err = c.save(ctx, saver); err != nil {
		saver.discard()
		release()
		s.sweep(true) // what has expired may be what fills the disk
		return nil, s.unwritable(failure, err)
	}
	release()
	return c, nil
}

func (c *Checkpoint) save(ctx context.Context, saver *saver) (err error) {
	s, h := c.store, c.header
	inTime, cancel := context.WithDeadline(ctx, h.Time.Add(s.Budget.Time))
	defer cancel()
	var cache *cache
	var loading worker.Group
	loading.Go(func() { cache = s.loadCache(c.reach.roots()) })
	before, refused := s.scan(ctx, c.reach, h.Time)
	jobs := s.allot(before, c.reach)
	loading.Wait()
	if err := cmp.Or(saver.save(inTime, cache.reuse(jobs)), ctx.Err()); err != nil {
		return err
	}
	c.before, c.Coverage = before, coverageOf(before, refused)
	h.setScope(c.reach.Scope)
	h.List, h.Blobs = cache.own.Manifest, blobsOf(before.nodes, packed, copied, linked)
	if manifest := encode(before.nodes, (*codec).node); !bytes.Equal(manifest, cache.manifest) {
		if h.List, err = saver.keep(manifest); err != nil {
			return err
		}
		c.grown = true
	}
	if err = c.publish(); err == nil && c.grown {
		cache.keep(h.List, before.nodes) // last, since others may then rely on the blobs
	}
	return err
}

func (c *Checkpoint) publish() (err error) {
	s, h := c.store, c.header
	if h.id, err = s.reserveID(); err != nil {
		return err
	}
	c.lock = flock.New(s.path(recordsFolder, h.id, runningLock))
	if err = c.lock.Lock(); err == nil {
		err = s.writeHeader(h)
	}
	if err != nil {
		_ = c.lock.Close()
		s.removeRecord(h.id)
	}
	return err
}

// Finish compares the files with the checkpoint, given the command's exit status. If nothing changed,
// it keeps no record and returns one with no ID. If it fails or ctx ends, the checkpoint stays, to be
// compared late.
func (c *Checkpoint) Finish(ctx context.Context, status int) (Record, error) {
	if c.lock == nil {
		return Record{}, errors.New("the checkpoint has ended already")
	}
	defer c.end()
	c.header.Status = status
	changed := false
	release, err := c.store.open(ctx)
	if err == nil {
		defer release()
		changed, err = c.store.settle(ctx, c.header, c.reach, c.before)
	}
	if err != nil {
		return Record{}, c.store.unwritable("cannot record what the command changed", err)
	} else if !changed {
		c.drop()
		return Record{}, nil
	}
	c.grown = true
	return history{}.record(c.header), nil
}

// Abandon discards the checkpoint of a command that did not run. After Finish it does nothing.
func (c *Checkpoint) Abandon() {
	if c.lock != nil {
		c.drop()
		c.store.removeBlobs(blobsOf(c.before.nodes, linked))
		c.end()
	}
}

func (c *Checkpoint) drop() {
	c.store.removeRecord(c.header.id)
	if _, err := lstat(c.lock.Path()); err == nil { // Windows removes no file that is open
		_ = c.lock.Close()
		c.store.removeRecord(c.header.id)
	}
}

func (c *Checkpoint) end() {
	_ = c.lock.Close()
	c.lock = nil
	c.store.sweep(c.grown)
}

// settle turns a running record into a finished one, if anything changed. It drops the links to the
// files that survived.
func (s Store) settle(ctx context.Context, h *header, r *reach, before *snapshot) (changed bool, err error) {
	after, err := s.rescan(ctx, r, before)
	if err != nil {
		return false, err
	}
	differences := s.compare(r, before, after, h.Time)
	needed := blobsOf(befores(differences), linked)
	spare := slices.DeleteFunc(blobsOf(before.nodes, linked), func(name string) bool {
		_, found := slices.BinarySearch(needed, name)
		return found
	})
	if changed = slices.ContainsFunc(differences, func(d *difference) bool { return !d.implied }); changed {
		s.fingerprint(differences)
		if h.State = finished; !h.Late {
			h.Time = time.Now() // or a long command's record could be the oldest, and the first to go
		}
		h.setScope(Scope{})
		if err := s.writeDifferences(h, differences); err != nil {
			return false, err
		}
	}
	s.removeBlobs(spare)
	return changed, nil
}

// settleLate is settle for a checkpoint whose process was killed.
func (s Store) settleLate(ctx context.Context, h *header) (changed bool, err error) {
	nodes, err := readList(s, h, (*codec).node)
	if err != nil {
		return false, err
	}
	before := newSnapshot(len(nodes))
	for _, n := range nodes {
		before.add(n)
	}
	h.Late = true
	if changed, err = s.settle(ctx, h, (&reach{Scope: h.scope()}).indexed(s), before); err != nil {
		return false, s.unwritable("cannot compare the checkpoint "+h.id, err)
	} else if !changed {
		s.removeRecord(h.id)
	}
	return changed, nil
}
