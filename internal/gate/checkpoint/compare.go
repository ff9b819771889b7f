package checkpoint

import (
	"slices"
	"time"
)

// comparison is the work of finding the differences between two snapshots.
type comparison struct {
	store         Store
	reach         *reach
	before, after *snapshot
	started       time.Time
	differences   differences
}

// compare leaves out every path that either snapshot cannot speak for.
func (s Store) compare(r *reach, before, after *snapshot, started time.Time) differences {
	c := comparison{store: s, reach: r, before: before, after: after, started: started}
	for _, was := range before.nodes {
		c.note(was, after.find(was.path))
	}
	for _, now := range after.nodes {
		if before.at[now.path] == nil && !r.isJournal() { // a journal has every path that the command changed
			c.note(before.find(now.path), now)
		}
	}
	if len(c.differences) == 0 {
		return nil
	}
	slices.SortFunc(c.differences, byPath)
	c.differences = c.differences.withoutWhatIsLeftToGit()
	c.findMoves()
	c.attribute(r)
	c.dropMereReading()
	c.findTwins()
	if r.isJournal() {
		c.cautionShared()
	} else {
		c.addCautions()
	}
	c.addWitnesses()
	return c.differences
}

func (c *comparison) note(was, now *node) {
	if was == nil || now == nil || was == now || c.unchanged(was, now) {
		return
	}
	if was.isSocket() && now.kind == absent { // only its program can make it again, and does so when it starts
		return
	}
	if c.reach.isJournal() && was.kind == folder && now.kind != folder { // so all that it held was noted
		was.listed = true
	}
	if was.storage == linked && was.inode == now.inode && now.kind == regular { // the link changed with it
		was = was.unsaved("it was expected to be deleted, and was written to instead")
	}
	c.differences = append(c.differences, newDifference(was.path, was, now))
}

// unsaved returns a node like n that has no content.
func (n *node) unsaved(gap string) *node {
	n = n.clone()
	n.content = content{}
	n.gap = gap
	return n
}

func (c *comparison) unchanged(was, now *node) bool {
	if was.attributed && !now.attributed && now.kind == regular && was.ctime != now.ctime {
		now.readAttributes()
	}
	switch {
	case was.owner != now.owner || (was.kind == folder && was.mtime != now.mtime):
		return false
	case was.kind == regular && was.inode != now.inode && (was.storage == linked || was.names > 1 || now.names > 1):
		return false
	case was.kind == regular && was.storage == unsaved && was.stamp != now.stamp && !c.reach.isJournal():
		// With nothing to compare, only a new count of names explains a new stamp away.
		return was.inode == now.inode && was.names != now.names && c.store.identical(now, was)
	}
	return c.store.identical(now, was)
}

// attribute marks what is incidental and what is implied.
func (c *comparison) attribute(r *reach) {
	busy := map[string]bool{}
	for _, d := range c.differences {
		if d.movedTo != "" || d.before.inode != d.after.inode || d.before.kind != d.after.kind {
			busy[parentOf(d.path)] = true
		}
		_, covered := r.targeted(d.path)
		d.incidental = !covered && (!r.above[d.path] || d.staysFolder())
	}
	for _, from := range c.differences {
		if to := c.differences.at(from.movedTo); to != nil && from.incidental != to.incidental {
			from.incidental, to.incidental = false, false
		}
	}
	for _, d := range c.differences {
		if !d.staysFolder() || !sameRights(d.before, d.after) {
			continue
		}
		// A time that was set, and did not merely move, differs from the ctime.
		touched := d.after.mtime != d.after.ctime || len(r.targetsAt[d.path]) > 0
		inScope := !d.incidental || d.before.listed || r.isJournal()
		d.implied = (busy[d.path] || !touched || !inScope) && (d.before.gap == "" || d.incidental)
	}
}

// sameRights compares modes, owners and attributes.
func sameRights(a, b *node) bool {
	return a.mode == b.mode && a.owner == b.owner && sameAttributes(a, b)
}

func (c *comparison) findTwins() {
	twins := func(s *snapshot) map[inode]string {
		paths := map[inode]string{}
		for _, n := range s.nodes {
			if n.kind == regular && n.names > 1 && !c.differences.has(n.path) {
				paths[n.inode] = n.path
			}
		}
		return paths
	}
	before, after := twins(c.before), twins(c.after)
	for _, d := range c.differences {
		d.setRemarks(remarks{twinBefore: before[d.before.inode], twinAfter: after[d.after.inode]})
	}
}

const longestHashing = 2 * time.Second

// fingerprint hashes what the command left, to recognise it later. Past the budget or the longest time,
// sizes and times have to do.
func (s Store) fingerprint(all differences, longest time.Duration) {
	var files []*node
	room, arrived := s.Budget.Bytes, all.arrivals()
	for _, d := range all {
		n := d.after
		large := arrived[n.path] != nil && n.size >= linkFrom // a rename has to stay quick, and loses nothing
		if n.kind == regular && n.digest == (digest{}) && n.size <= room && !large && !n.sparse {
			files = append(files, n)
			room -= n.size
		}
	}
	deadline := time.Now().Add(longest)
	inParallel(len(files), func(_, i int) {
		if time.Now().Before(deadline) {
			files[i].digest = digestFrom(openFile(files[i].path))
		}
	})
}
