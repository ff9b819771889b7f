package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"nacre/internal/gate/repo"
)

// Request is a command that is about to run.
type Request struct {
	Command, Dir, Project string
	Scope
	// LeftOut is what the command changes, and the caller has kept out of the Scope.
	LeftOut []Gap
}

// Checkpoint is the saved state of a Scope. End it with Finish or Abandon.
type Checkpoint struct {
	// Coverage is what was in fact saved.
	Coverage Coverage

	store       Store
	header      *header
	reach       *reach
	leftOut     []Gap
	before      *snapshot
	lock        *flock.Flock // nil once it has ended
	stopBeating func()
	grown       bool // whether it added to the store
	skipsCache  bool // since its few files are quicker to copy than to look for
}

// Checkpoint saves what the request can touch, as far as the budget and the disk go. Once it has
// returned, the command can be undone even if this process is killed. If it fails, it leaves nothing behind.
func (s Store) Checkpoint(ctx context.Context, request Request) (*Checkpoint, error) {
	c, err := s.attempt(ctx, request, true)
	if plan, isShort := errors.AsType[*eviction](err); isShort {
		if err = s.evict(ctx, plan); err == nil {
			c, err = s.attempt(ctx, request, false)
		}
	}
	if err != nil {
		s.tidy() // what has expired may be what fills the disk
		return nil, s.unwritable("cannot save a checkpoint", err)
	}
	return c, nil
}

// attempt fails with an eviction if mayEvict is set and one would make room for more.
func (s Store) attempt(ctx context.Context, request Request, mayEvict bool) (*Checkpoint, error) {
	release, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	h := s.newHeader(running, verbatim(request.Command), verbatim(request.Dir), verbatim(request.Project))
	c := &Checkpoint{store: s, header: h, reach: s.reach(request.Scope), leftOut: request.LeftOut}
	saver := s.newSaver()
	if err = c.save(ctx, saver, mayEvict); err != nil {
		saver.discard()
		return nil, err
	}
	return c, nil
}

func (c *Checkpoint) save(ctx context.Context, saver *saver, mayEvict bool) error {
	s, h := c.store, c.header
	a := allotment{scanner: s.scan(ctx, c.reach, h.Time), bytes: s.Budget.Bytes}
	defer limitMemory(len(a.found.nodes) * memoryPerNode)()
	inTime, cancel := s.Budget.within(ctx, h.Time, 1)
	defer cancel()

	cache := s.newCache(c.reach.roots())
	files, committed := a.files()
	c.skipsCache = c.reach.isErrand() && isCheapToCopy(files, func(*node) bool { return true })
	if !c.skipsCache {
		cache.reuse(slices.DeleteFunc(slices.Concat(files, committed), a.isBetterLinked))
	}
	files = append(files, s.confirmInGit(inTime, committed)...)
	jobs := a.allot(files)
	room := s.disk().room()
	if short := shortfallOf(jobs, room); short.all > 0 && mayEvict {
		if plan := s.planEviction(short, cache.name()); plan.room > room {
			return plan
		}
	}
	err := saver.save(inTime, a.fitInto(room, jobs))
	if err == nil {
		err = saver.steadyDatabases(inTime, a.found)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}

	c.before = a.found
	c.Coverage = a.coverage()
	for _, gap := range c.leftOut {
		c.Coverage.addGap(gap)
	}
	h.setScope(c.reach.Scope)
	h.setGaps(c.Coverage.Gaps)
	if c.reach.Escapes {
		h.setGaps([]Gap{{Reason: gapEscapes}})
	}
	h.IsOpaque = len(c.reach.Watch) > 0 && len(c.reach.Spared) == 0
	h.Blind = a.isBlind()
	for _, t := range a.lenders() {
		h.Lenders = append(h.Lenders, lender{verbatim(t.WorkTree), verbatim(t.Common)})
	}
	return c.publish(saver, cache)
}

// confirmInGit checks that git holds each of files exactly, and returns those that it does not. A filter
// or a conversion of line ends can make a file differ from its blob although git calls it unchanged.
func (s Store) confirmInGit(ctx context.Context, files []*node) (others []*node) {
	s.Progress.begin("checking with git", len(files))
	inParallel(len(files), func(_, i int) {
		n := files[i]
		if n.storage == unsaved && ctx.Err() == nil && matchesBlob(n, repo.ID(n.blob)) {
			n.storage = inGit
			n.readAttributes()
		}
		s.Progress.add(1, 0)
	})
	for _, n := range files {
		if n.storage == unsaved {
			n.blob = ""
			n.rank = rankWork
			others = append(others, n)
		}
	}
	return others
}

// publish writes the list of files, unless the cache has the same, and then the record.
func (c *Checkpoint) publish(saver *saver, cache *cache) (err error) {
	h := c.header
	nodes := c.before.nodes
	h.List = cache.own.Manifest
	h.Blobs = blobsOf(nodes, packed, copied, linked)
	manifest := encode(nodes, (*codec).node)
	c.grown = digestOf(manifest) != cache.manifest
	if c.grown {
		if h.List, err = saver.keep(manifest); err != nil {
			return err
		}
	}
	if err := c.begin(); err != nil {
		return err
	}
	if c.grown && !c.skipsCache && slices.ContainsFunc(nodes, (*node).hasCopy) {
		cache.keep(h.List, nodes) // last, since others may then rely on the blobs
	}
	return nil
}

// begin makes the record, as one that is running.
func (c *Checkpoint) begin() (err error) {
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
		return err
	}
	if c.reach.mayFillDisk() {
		s.holdSpareRoom(h.id)
	}
	c.stopBeating = s.beat(h)
	return nil
}

// Finish compares the files with the checkpoint, given the command's exit status. If nothing changed,
// it keeps no record and returns one with no ID. If it fails or ctx ends, the checkpoint stays, to be
// compared late.
func (c *Checkpoint) Finish(ctx context.Context, status int) (Record, error) {
	if c.lock == nil {
		return Record{}, errors.New("the checkpoint has ended already")
	}
	defer c.end(true)
	log := c.header.List
	c.header.Status = status
	c.header.Time = time.Now()
	var found settlement
	release, err := c.store.open(ctx)
	if err == nil {
		defer release()
		found, err = c.store.settle(ctx, c.header, c.reach, c.before)
	}
	if err != nil {
		return Record{}, c.store.unwritable("cannot record what the command changed", err)
	}
	if c.header.Journalled {
		defer c.store.removeBlobs([]string{log})
	}
	if !found.recorded {
		c.drop()
		return Record{}, nil
	}
	c.grown = true
	record := c.store.record(nil, c.header)
	record.Unforeseen = found.unforeseen
	record.Changed = found.changed
	return record, nil
}

// Abandon discards the checkpoint of a command that did not run. After Finish it does nothing.
func (c *Checkpoint) Abandon() {
	if c.lock != nil {
		c.drop()
		c.store.removeBlobs(blobsOf(c.before.nodes, linked))
		c.end(false)
	}
}

func (c *Checkpoint) drop() {
	c.store.removeRecord(c.header.id)
	if isThere(c.lock.Path()) { // Windows removes no file that is open
		_ = c.lock.Close()
		c.store.removeRecord(c.header.id)
	}
}

func (c *Checkpoint) end(hasRun bool) {
	c.stopBeating()
	_ = c.lock.Close()
	c.lock = nil
	c.before = nil
	switch {
	case c.store.DefersSweep && hasRun && c.store.MaxBytes == 0: // with a bound, the user is told of evictions
	case c.header.Journalled && hasRun && c.store.MaxBytes == 0: // it leaves little, and a sweep reads every record
		c.store.Sweep()
	case c.header.State == finished:
		c.store.sweep()
	case c.grown || c.store.isDueForSweep():
		c.store.tidy()
	}
}
