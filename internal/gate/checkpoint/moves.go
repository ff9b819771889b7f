package checkpoint

import "slices"

// findMoves pairs what left one path with what came to another. An inode number is only a lead, since
// a file system gives that of a deleted file to the next new one.
//
// A folder moves whole if nothing in it changed and no other folder stands at either end. Otherwise
// it counts as deleted and created, and its entries move one by one.
func (c *comparison) findMoves() {
	came := map[inode][]*difference{}
	for _, d := range c.differences {
		if d.after.kind != absent && d.replaced() {
			came[d.after.inode] = append(came[d.after.inode], d)
		}
	}
	if len(came) == 0 {
		return
	}
	carried := map[*difference]bool{}
	// Folders first, so that no entry of one is paired with another of its names.
	for _, folders := range []bool{true, false} {
		for _, from := range c.differences {
			hasLeft := from.before.kind != absent && from.replaced()
			if !hasLeft || (from.before.kind == folder) != folders || carried[from] {
				continue
			}
			leads := came[from.before.inode]
			i := slices.IndexFunc(leads, func(to *difference) bool { return !carried[to] && c.moved(from, to) })
			if i < 0 {
				continue
			}
			from.movedTo = leads[i].path
			came[from.before.inode] = slices.Delete(leads, i, i+1)
			if from.before.storage == linked {
				from.before = from.before.unsaved("it was only renamed")
			}
			if folders {
				for _, d := range slices.Concat(c.differences.beneath(from.path), c.differences.beneath(from.movedTo)) {
					carried[d] = true
				}
			}
		}
	}
	c.differences = slices.DeleteFunc(c.differences, func(d *difference) bool { return carried[d] })
}

// replaced reports whether the path names another thing than it did.
func (d *difference) replaced() bool {
	return d.before.kind != d.after.kind || (d.before.kind != folder && d.before.inode != d.after.inode)
}

func (c *comparison) moved(from, to *difference) bool {
	was, now := from.before, to.after
	switch {
	case was.kind != now.kind:
		return false
	case was.kind == folder:
		return c.movedWhole(was, now)
	case was.kind == regular && !was.hasCopy():
		// There is no other copy, so it goes back even if it was edited. While a link holds the
		// inode, its number cannot have been given out again.
		return was.storage == linked || c.predates(now) || (was.size == now.size && was.mtime == now.mtime)
	}
	return was.mtime == now.mtime && c.store.sameContent(now, was)
}

func (c *comparison) movedWhole(was, now *node) bool {
	// A folder that was only partly listed is better moved back with changes than left where it is.
	if !was.listed && c.predates(now) {
		return true
	}
	if was.mtime != now.mtime {
		return false
	}
	for _, d := range c.differences.beneath(was.path) {
		if d.before.kind == absent {
			continue
		}
		if there := c.after.find(now.path + d.path[len(was.path):]); there != nil && !c.carriedAlong(d.before, there) {
			return false
		}
	}
	for _, d := range c.differences.beneath(now.path) {
		if here := c.before.find(was.path + d.path[len(now.path):]); here != nil && here.kind == absent {
			return false
		}
	}
	return true
}

func (c *comparison) carriedAlong(was, now *node) bool {
	return was.inode == now.inode && c.unchanged(was, now)
}
