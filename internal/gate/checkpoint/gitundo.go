package checkpoint

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/gate/repo"
)

func (h *header) noteOn(folder string) *repositoryNote {
	at := slices.IndexFunc(h.Repositories, func(note repositoryNote) bool { return string(note.Folder) == folder })
	if at < 0 {
		return nil
	}
	return &h.Repositories[at]
}

// assessRepository holds a repository's unit against its whole state. Work that came after the command
// is a conflict even if it is in other files, since it was built on what the command did.
func (p *planner) assessRepository(u *unit) {
	note := p.header.noteOn(u.Path)
	if note != nil {
		for _, made := range note.Changes {
			u.Changes = append(u.Changes, made.Reversed())
		}
	}
	if p.record.HalfUndone && slices.ContainsFunc(u.tasks, func(t *task) bool { return p.journal.at[t.Path] != nil }) {
		return // the state is half way between two, by this undo's own doing
	}
	if isThere(join(u.Path, "index.lock")) && !p.differences.has(join(u.Path, "index.lock")) {
		u.block("git is at work in it; if it is not, delete its index.lock")
	}
	now := repo.ReadState(u.Path, nil)
	left, later := p.laterWork(u.Path, note, now)
	comesOrGoes := p.git.comesOrGoes(u.Path)
	matters := false
	for _, t := range u.tasks {
		if !t.concernsFile() {
			continue
		}
		_, name := p.git.locate(t.Path)
		role := repo.RoleOf(name)
		sameMeaning := left != nil && left[name] == now[name]
		isInPassing := !comesOrGoes && isBookkeeping(t.difference, name)
		switch {
		case isInPassing && (later != "" || t.Conflict != ""):
			t.omit() // it tells of later work too, or is needed for it
		case role == repo.Reflog && t.Conflict != "" && len(u.Changes) > 0 && !isStash(name) && !comesOrGoes:
			t.omit() // the refs can go back without it
		case role == repo.IndexFile && sameMeaning && t.seen.kind == regular:
			t.Conflict = "" // `git status` has rewritten it
		case role == repo.Ref && !comesOrGoes:
			u.assessRef(t, name, sameMeaning)
		}
		matters = matters || !isInPassing
	}
	p.notePackedRefs(u, left, now)
	switch {
	case later == "" || u.blocked:
	case !matters && !comesOrGoes:
		for _, t := range u.tasks {
			t.omit()
		}
	case !matters: // a folder that is renamed back takes the later work along
	case comesOrGoes && p.differences.at(u.Path).before.kind != folder:
		// Removing only what the command made would leave a later commit without its parents.
		u.block(later + ", and nothing else has that work")
	default:
		u.conflict = cmp.Or(u.conflict, later)
	}
}

const conflictPacked = "git has packed its refs since, so only git can change them back"

func (u *unit) assessRef(t *task, name string, sameMeaning bool) {
	switch {
	case t.Conflict == "":
	case name == "packed-refs":
		u.block(conflictPacked) // the old file would lose the refs that were packed
	case t.seen.kind == absent && sameMeaning:
		t.Conflict = "" // it has been packed, and a file overrides that
	}
}

// notePackedRefs blocks the unit if git has packed a ref whose file the undo would have removed. The
// command's value would otherwise stay, with nothing to show it.
func (p *planner) notePackedRefs(u *unit, left, now repo.State) {
	if p.record.Undone || p.record.HalfUndone || len(u.Changes) == 0 {
		return
	}
	for _, d := range p.differences.beneath(join(u.Path, "refs")) {
		_, name := p.git.locate(d.path)
		wasMade := d.before.kind == absent && d.after.kind == regular
		if wasMade && !isThere(d.path) && now[name] != "" && now[name] == left[name] {
			t := &task{difference: d, seen: d.before, want: d.before}
			t.Step = Step{Path: d.path, Action: Remove, Internal: true}
			p.tasks = append(p.tasks, t)
			u.join(t)
			u.block(conflictPacked)
		}
	}
}

// isBookkeeping reports whether the command changed one of git's files only in passing, and lost
// nothing by it.
func isBookkeeping(d *difference, name string) bool {
	switch repo.RoleOf(name) {
	case repo.Trace:
		return true
	case repo.Reflog:
		onlyGrew := d.after.kind == regular && d.after.size >= d.before.size && d.movedTo == ""
		return onlyGrew && !isStash(name)
	}
	return false
}

// isStash reports whether a reflog is the one that holds the stashes.
func isStash(name string) bool { return strings.HasSuffix(name, "refs/stash") }

// laterWork says how a repository has moved on since the command, if it has. It also returns the state
// that the command left, if that is known.
func (p *planner) laterWork(folder string, note *repositoryNote, now repo.State) (left repo.State, later string) {
	if p.header.Late {
		return nil, "nacre was stopped while the command ran, so its work in git cannot be told from later work"
	}
	if note == nil { // in version 1
		return nil, writtenAfter(folder, p.header.Time.UnixNano())
	}
	left, err := p.store.readState(note)
	if err != nil {
		return nil, "the record of its state is damaged"
	}
	names := slices.DeleteFunc(left.Differing(now), repo.IsFetched)
	if len(names) == 0 {
		return left, ""
	}
	return left, "there is later work in it (" + repo.ChangeOf(names[0], left, now).String() + ")"
}

// writtenAfter is laterWork for a record that does not have the state, and goes by the refs' times.
func writtenAfter(folder string, ended int64) (later string) {
	for _, root := range []string{"HEAD", "packed-refs", "refs"} {
		_ = filepath.WalkDir(join(folder, root), func(path string, _ fs.DirEntry, _ error) error {
			name := filepath.ToSlash(path[len(folder)+1:])
			if n, _ := lstat(path); n.kind == regular && n.mtime > ended && !repo.IsFetched(name) {
				later = "there is later work in it (" + repo.ShortName(name) + " has changed)"
			}
			return nil
		})
	}
	return later
}

// ensureObjects sees to it that a repository has every object that its restored state will refer to.
// Those that git has pruned since are put back from the record's pack.
func (p *planner) ensureObjects(ctx context.Context, u *unit) error {
	changed := map[string]*difference{}
	for _, t := range u.tasks {
		_, name := p.git.locate(t.Path)
		if role := repo.RoleOf(name); !t.dropped && role.IsState() && role != repo.Trace && role != repo.Operation {
			changed[name] = t.difference
		}
	}
	if len(changed) == 0 || p.git.comesOrGoes(u.Path) || !repo.Installed() {
		return nil
	}
	need := needOf(u.Path, p.store.contentsBefore(changed), repo.ReadState(u.Path, nil))
	if len(need.Tips) == 0 {
		return nil
	}
	var restored []*node
	for _, t := range p.tasks {
		if !t.dropped && t.Action == Restore && p.git.isObject(t.Path) {
			restored = append(restored, t.want)
		}
	}
	check := func(objects *repo.Objects) error { return objects.Check(ctx, need) }
	idSize := repo.IDSize(u.Path)
	err := p.store.withObjects(ctx, u.Path, idSize, restored, check)
	if note := p.header.noteOn(u.Path); err != nil && note != nil && note.Pack != "" {
		err = p.store.withObjects(ctx, u.Path, idSize, nil, func(objects *repo.Objects) error {
			return p.store.addPack(ctx, objects, note.Pack)
		})
		if err == nil {
			err = p.store.withObjects(ctx, u.Path, idSize, restored, check)
		}
	}
	if err != nil && !isDiskFull(err) {
		return conflictError(fmt.Sprintf("its earlier state needs objects that have gone (%v)", err))
	}
	return err
}

func (s Store) addPack(ctx context.Context, objects *repo.Objects, blob string) error {
	pack, err := os.Open(s.blobPath(blob))
	if err != nil {
		return err
	}
	defer func() { _ = pack.Close() }()
	return objects.Add(ctx, pack)
}
