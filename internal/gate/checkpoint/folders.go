package checkpoint

import (
	"os"
	"path/filepath"
	"slices"
)

// folders returns the folders that a task writes in.
func (t *task) folders() []string {
	switch t.Action {
	case Rename:
		return []string{parentOf(t.Path), filepath.Dir(t.From), filepath.Dir(t.parking)}
	case Reset:
		return nil
	}
	return []string{parentOf(t.Path)}
}

// intendFolders notes each folder that the tasks write in, so that its mode and time can be set at
// the end. The time goes back to what it was before the command only if its entries do.
func (p *planner) intendFolders() {
	busy, unfinished := map[string]bool{}, map[string]bool{}
	for _, t := range p.tasks {
		for _, path := range t.folders() {
			busy[path], unfinished[path] = busy[path] || !t.dropped, unfinished[path] || t.dropped
		}
	}
	whole := !slices.ContainsFunc(p.tasks, func(t *task) bool { return t.dropped })
	for _, d := range p.differences {
		if t := p.taskAt(d.path); d.staysFolder() && (whole || (t != nil && !t.dropped)) {
			busy[d.path] = true
		}
	}
	for path, written := range busy {
		seen, _, _ := p.look(path)
		if !written || seen.kind != folder {
			continue
		}
		entry, d := p.log.entry(path, seen), p.differences.at(path)
		switch t := p.taskAt(path); {
		case d == nil || entry.before.kind != folder || entry.after.kind != folder:
		case t != nil && !t.dropped && t.want.mtime == d.before.mtime:
		case d.staysFolder() && seen.mtime == d.after.mtime && !unfinished[path]:
			entry.after = entry.after.withTime(d.before.mtime)
		default:
			entry.after = entry.after.withTime(anyTime)
		}
	}
}

// unlock makes a folder writable, and clears away what an earlier attempt was writing in it.
func (r *restorer) unlock(entry *difference) {
	if entry.before.kind != folder && entry.after.kind != folder {
		return
	}
	if now, _, _ := lookDirect(entry.path); now.kind == folder {
		if now.mode&privateFolder != privateFolder {
			_ = os.Chmod(now.path, now.mode|privateFolder) // if this matters, a step will fail
		}
		if r.record.HalfUndone {
			_ = os.Remove(r.draftIn(now.path))
		}
	}
}

// seal gives a folder its mode and time. One that was to go and did not gets its own mode back.
func (r *restorer) seal(entry *difference) {
	want := entry.after
	if want.kind != folder {
		want = entry.before.withTime(anyTime)
	}
	if want.kind != folder {
		return
	}
	if now, _, _ := lookDirect(entry.path); now.kind != folder {
		return
	}
	t := r.taskAt(entry.path)
	if t == nil || t.dropped {
		t = &task{} // it is only a parent, which may well be someone else's
	}
	t.drop(t.setMetadata(entry.path, want, t.Action == Reset))
}
