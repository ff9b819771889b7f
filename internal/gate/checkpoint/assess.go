package checkpoint

import (
	"cmp"
	"io"
	"math"
	"slices"
)

// anyTime, as a wanted mtime, leaves the time as it comes.
const anyTime = math.MinInt64

const conflictChanged = "it has changed since"

// isBack reports whether the path is as it was before the command.
func (p *planner) isBack(t *task) bool {
	if t.seen.kind == folder && p.log.at[t.Path] != nil {
		return false // a half-done undo made it, and has yet to give it its mode and time
	}
	if p.git.isObject(t.Path) && t.after.kind == absent && t.seen.kind == t.before.kind {
		return true // git has written it again, and its name is its content
	}
	if !p.store.identical(t.seen, t.before) {
		return false
	}
	if t.witness {
		return true
	}
	// Where the two states look the same, it takes more to tell which this is.
	untouched := t.seen.stamp == t.after.stamp || t.seen.owner != t.before.owner ||
		(t.replaced() && t.seen.names == t.after.names && t.seen.names != t.before.names)
	return !untouched || !p.store.identical(t.seen, t.after)
}

// conflict says why what is at the path may not be replaced.
func (p *planner) conflict(t *task) string {
	resumed := p.log.at[t.Path] != nil
	switch {
	case p.store.alike(t.seen, t.after):
		return t.caution
	case t.seen.kind == absent && (resumed || p.arrived[t.Path] != nil), resumed && p.halfRestored(t):
		return ""
	case t.seen.kind == absent:
		return "it has been deleted since"
	case t.after.kind == absent:
		return "something else has been put there since"
	}
	return conflictChanged
}

// halfRestored reports whether what is at the path is something that a killed Apply can leave.
func (p *planner) halfRestored(t *task) bool {
	switch {
	case t.seen.kind != t.before.kind:
		return false
	case p.store.sameContent(t.seen, t.before) || p.store.sameContent(t.seen, t.after):
		return true
	case !t.inPlace(t.seen):
		return false
	}
	saved, err := p.store.openSaved(t.before)
	if err != nil {
		return false
	}
	defer func() { _ = saved.Close() }()
	return digestFrom(io.NopCloser(io.LimitReader(saved, t.seen.size)), nil) == digestFrom(openFile(t.Path))
}

// inPlace reports whether now is to be written into, so that its other names and the programs that have
// it open see the old content.
func (t *task) inPlace(now *node) bool {
	survived := now.kind == regular && !t.replaced() && (now.names > 1 || now.inode == t.before.inode)
	return survived && t.before.kind == regular && t.before.storage != linked
}

func (p *planner) assessContent(t *task) {
	switch was := t.before; {
	case was.kind == absent:
		t.Action = Remove
	case p.onlyMetadata(t):
		t.Action = Reset
	case was.kind == special && !was.isPipe():
		t.Action, t.Unsaved = None, "not saved: "+gapSpecial
	case was.kind == folder && !was.listed:
		t.Action, t.Unsaved = Restore, "what it held was not all saved: "+cmp.Or(was.gap, gapUnscanned)
	default:
		t.Action = Restore
		if err := p.store.checkSaved(was); was.kind == regular && err != nil {
			t.Action, t.Unsaved = None, err.Error()
		} else if written := p.store.writtenSince(was); written != nil {
			t.takeWritten(written)
		}
	}
	if t.Action != None {
		t.Conflict = p.conflict(t)
	}
}

// takeWritten is for a deleted file that was kept by a link, and has been written to since.
func (t *task) takeWritten(written *node) {
	switch {
	case t.seen.inode == t.before.inode:
		t.Action, t.Unsaved = None, "it was kept by a hard link, and has been written to since"
	case written.size > t.before.size:
		t.Warning = Grown
	default:
		t.Unsaved = "a program has overwritten it since, and it comes back as it is now"
	}
	t.want = written
}

func (p *planner) onlyMetadata(t *task) bool {
	was := t.before
	if was.kind == folder || p.arrived[t.Path] != nil || !p.store.sameContent(t.seen, was) {
		return false
	} else if was.kind == regular && !was.hasCopy() {
		return !t.replaced() && !sameRights(was, t.after)
	}
	return !t.replaced() || (t.seen.names == 1 && was.names == 1)
}

// assessFolder is for a folder that was one throughout. It wants back only what the command changed.
func (t *task) assessFolder() {
	was, left := t.before, t.after
	seen := t.seen
	t.want = seen.clone()
	if was.mode != left.mode {
		t.want.mode = was.mode
	}
	if was.owner != left.owner {
		t.want.owner = was.owner
	}
	if !sameAttributes(was, left) {
		t.want.attributes = was.attributes
	}
	timeOnly := sameRights(was, left)
	if was.gap != "" && was.mtime != left.mtime {
		t.Action, t.Unsaved = None, "its entries changed, and were not all saved: "+was.gap
	} else if timeOnly {
		t.want.mtime = was.mtime
	}
	if was.listed && left.gap != "" {
		t.Unsaved = "what it holds could not be compared: " + left.gap
	}
	if *t.want != *seen {
		t.Action = Reset
		if (t.want.mode != seen.mode && seen.mode != left.mode) || (timeOnly && seen.mtime != left.mtime) {
			t.Conflict = conflictChanged
		}
	}
}

func (p *planner) assessRename(t *task) {
	item := p.differences.at(t.movedTo).after
	edited := item.kind == regular && (item.size != t.before.size || item.mtime != t.before.mtime)
	parked, _, _ := lookDirect(t.parking) // what cannot be examined counts as gone
	t.source, _, _ = p.look(t.movedTo)
	if parked.kind != absent {
		t.source = &parked
	} else if p.renamedBack(t, item, edited) {
		if p.log.at[t.Path] != nil && t.seen.kind != folder && t.seen.mode != p.log.at[t.Path].after.mode {
			t.Action, t.want = Reset, p.log.at[t.Path].after
		}
		return
	}
	if t.source.kind != item.kind {
		gone := "it was renamed to " + t.movedTo + ", which has gone since"
		p.assessContent(t)
		t.Conflict = gone
		if t.Action == None || t.Folder {
			t.Action, t.Unsaved = None, gone
			t.Conflict = ""
		}
		return
	}
	t.Action, t.From = Rename, t.movedTo
	t.Conflict = p.conflict(t)
	t.want = t.source.clone()
	t.want.path = t.Path
	switch {
	case parked.kind != absent && p.log.at[t.Path] != nil:
		t.want = p.log.at[t.Path].after.clone()
	case p.isStillAppendedTo(t):
		t.Warning = Grown
		t.want.mtime = anyTime
		return
	case !p.store.alike(t.source, item):
		t.Conflict = t.From + " has changed since"
	case edited:
		t.want.mode, t.want.owner = t.before.mode, t.before.owner
	default:
		t.want = t.before.clone()
	}
	if edited {
		t.Unsaved = "it was edited too, and the old content was not saved"
	}
	if t.Folder {
		t.want.mtime = anyTime
	}
}

// isStillAppendedTo reports whether a renamed file has only grown, by the doing of a program that has had
// it open all along, as when a log is rotated.
func (p *planner) isStillAppendedTo(t *task) bool {
	hasGrown := t.source.kind == regular && t.source.inode == t.before.inode && t.source.size > t.before.size
	addsToTheEnd := func(w writer) bool { return w.appends || w.streams }
	return hasGrown && slices.ContainsFunc(p.writers()[t.source.inode], addsToTheEnd)
}

func (p *planner) renamedBack(t *task, item *node, edited bool) bool {
	if begun := p.log.at[t.movedTo]; begun != nil && begun.movedTo == t.Path {
		return t.seen.kind == begun.before.kind && t.seen.inode == begun.before.inode
	} else if t.Folder {
		return t.seen.kind == folder && t.source.kind != folder
	}
	return p.isBack(t) || (edited && p.store.identical(t.seen, item))
}
