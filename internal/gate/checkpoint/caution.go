package checkpoint

import "slices"

// losses is what a command destroyed that was not saved.
type losses struct {
	// deleted is one such path that no longer holds anything of its kind.
	deleted string
	// bySize has the files, whether deleted or only overwritten.
	bySize map[int64]string
}

func lossesIn(all differences) losses {
	l := losses{bySize: map[int64]string{}}
	for _, d := range all {
		was := d.before
		file := was.kind == regular && was.size > 0 && was.storage == unsaved
		unwritten := d.after.inode == was.inode && d.after.size == was.size && d.after.mtime == was.mtime
		intact := (d.movedTo != "" && !file) || (file && unwritten)
		if intact || (!file && (was.kind != folder || was.gap == "")) {
			continue
		}
		if d.movedTo == "" && d.after.kind != was.kind {
			l.deleted = was.path
		}
		if file {
			l.bySize[was.size] = was.path
		}
	}
	return l
}

// addCautions marks what looks like the command's own work but may hold what cannot be had otherwise:
// a file brought in from outside the checkpoint, or a copy or archive of what was not saved.
func (c *comparison) addCautions() {
	if !slices.ContainsFunc(c.differences, func(d *difference) bool { return d.after.kind == regular }) {
		return
	}
	lost, arrived := lossesIn(c.differences), c.differences.arrivals()
	names, saved := map[inode]uint32{}, map[inode]bool{}
	for _, d := range c.differences {
		names[d.after.inode]++
	}
	for _, was := range c.before.nodes {
		if was.storage != unsaved && names[was.inode] > 0 {
			saved[was.inode] = true
		}
	}
	for _, d := range c.differences {
		now := d.after
		switch {
		case now.kind != regular || now.size == 0 || arrived[now.path] != nil:
		case lost.bySize[now.size] != "" && lost.bySize[now.size] != now.path:
			d.setCaution("it may be the only copy of what was in " + lost.bySize[now.size])
		case d.replaced() && !saved[now.inode] && now.names <= names[now.inode] && c.predates(now):
			d.setCaution("it was moved here from outside the checkpoint, and may be the only copy")
		case lost.deleted != "" && d.before.kind != regular:
			d.setCaution("it may hold all that is left of " + lost.deleted)
		}
	}
}

// cautionShared marks the files that a journalled command did not have to itself.
func (c *comparison) cautionShared() {
	for _, d := range c.differences {
		if c.reach.shared[d.path] && d.concernsFile() {
			d.setCaution("another program changed it too, while the command ran")
		}
	}
}

// predates reports whether n is known to have been made before the command.
func (c *comparison) predates(n *node) bool {
	born := birth(n.path)
	return born != 0 && born+tickOf(born) < c.started.UnixNano()
}
