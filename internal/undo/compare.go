package undo

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nacre/internal/change"
)

// difference is what a command did at one path.
type difference struct {
	before, after node
	// movedTo is where before was renamed to. Nothing beneath either end has a difference of its own.
	movedTo string
	// caution says why after may be the only copy of something.
	caution    string
	incidental bool
	// implied marks a folder whose time moved only because entries came or went.
	implied bool
}

func (d *difference) path() string { return d.before.path }

func (d *difference) staysFolder() bool { return d.before.kind == folder && d.after.kind == folder }

func befores(differences []*difference) []*node {
	nodes := make([]*node, len(differences))
	for i, d := range differences {
		nodes[i] = &d.before
	}
	return nodes
}

func byPath(a, b *difference) int { return strings.Compare(a.path(), b.path()) }

// comparison is the work of finding the differences between two snapshots.
type comparison struct {
	store         Store
	before, after *snapshot
	started       time.Time
	differences   []*difference // sorted, so a folder comes before what it holds
}

// compare leaves out every path that either snapshot cannot speak for.
func (s Store) compare(r *reach, before, after *snapshot, started time.Time) []*difference {
	c := comparison{store: s, before: before, after: after, started: started}
	for _, was := range before.nodes {
		c.note(was, after.find(was.path))
	}
	for _, now := range after.nodes {
		if before.at[now.path] == nil {
			c.note(before.find(now.path), now)
		}
	}
	if len(c.differences) == 0 {
		return nil
	}
	slices.SortFunc(c.differences, byPath)
	c.findMoves()
	c.attribute(r)
	c.findTwins()
	c.addCautions()
	return c.differences
}

func (c *comparison) note(was, now *node) {
	if was != nil && now != nil && !c.unchanged(was, now) {
		c.differences = append(c.differences, &difference{before: *was, after: *now})
	}
}

func (c *comparison) unchanged(was, now *node) bool {
	switch {
	case was.owner != now.owner || (was.kind == folder && was.mtime != now.mtime):
		return false
	case was.kind == regular && was.inode != now.inode && (was.storage == linked || was.names > 1 || now.names > 1):
		return false
	case was.kind == regular && was.storage == unsaved && was.stamp != now.stamp:
		// With nothing to compare, only a new count of names explains a new stamp away.
		return was.inode == now.inode && was.names != now.names && c.store.identical(now, was)
	}
	return c.store.identical(now, was)
}

// attribute marks what is incidental and what is implied.
func (c *comparison) attribute(r *reach) {
	busy, known := map[string]bool{}, map[string]bool{}
	for _, d := range c.differences {
		if d.movedTo != "" || d.before.inode != d.after.inode || d.before.kind != d.after.kind {
			busy[filepath.Dir(d.path())] = true
		}
		if covered, _ := r.targeted(d.path()); covered || (r.above[d.path()] && !d.staysFolder()) {
			known[d.path()], known[d.movedTo] = true, d.movedTo != ""
		}
	}
	for _, d := range c.differences {
		d.incidental = !known[d.path()] && !known[d.movedTo]
		if !d.staysFolder() || d.before.mode != d.after.mode || d.before.owner != d.after.owner {
			continue
		}
		// A time that was set, and did not merely move, differs from the ctime.
		touched := d.after.mtime != d.after.ctime || len(r.targetsAt[d.path()]) > 0
		inScope := !d.incidental || d.before.listed
		d.implied = (busy[d.path()] || !touched || !inScope) && (d.before.gap == "" || d.incidental)
	}
}

func (c *comparison) findTwins() {
	differing := indexByPath(c.differences)
	twins := func(s *snapshot) map[inode]string {
		paths := map[inode]string{}
		for _, n := range s.nodes {
			if n.kind == regular && n.names > 1 && differing[n.path] == nil {
				paths[n.inode] = n.path
			}
		}
		return paths
	}
	before, after := twins(c.before), twins(c.after)
	for _, d := range c.differences {
		d.before.twin, d.after.twin = before[d.before.inode], after[d.after.inode]
	}
}

// fingerprint hashes what the command left, as far as the budget goes, to recognise it later.
func (s Store) fingerprint(differences []*difference) {
	var files []*node
	room, deadline, arrived := s.Budget.Bytes, time.Now().Add(s.Budget.Time), arrivals(differences)
	for _, d := range differences {
		n := &d.after
		large := arrived[n.path] != nil && n.size >= linkFrom // a rename has to stay quick, and loses nothing
		if n.kind == regular && n.digest == (digest{}) && n.size <= room && !large {
			files, room = append(files, n), room-n.size
		}
	}
	inParallel(len(files), func(_, i int) {
		if time.Now().Before(deadline) {
			files[i].digest = digestFrom(openFile(files[i].path))
		}
	})
}

func count(differences []*difference) (counts change.Counts) {
	arrived := arrivals(differences)
	for _, d := range differences {
		switch {
		case d.implied:
		case d.movedTo != "":
			counts.Renamed++
		case d.after.kind == absent:
			counts.Deleted++
		case d.before.kind != absent:
			counts.Modified++
		case arrived[d.path()] == nil:
			counts.Created++
		}
	}
	return counts
}
