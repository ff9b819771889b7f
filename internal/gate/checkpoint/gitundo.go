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
func (p *planner) assessRepository(ctx context.Context, u *unit) error {
	note, comesOrGoes := p.header.noteOn(u.Path), p.git.comesOrGoes(u.Path)
	if note != nil {
		for _, made := range note.Changes {
			u.Changes = append(u.Changes, made.Reversed())
		}
	}
	now := repo.ReadState(u.Path, nil)
	left, later := p.laterWork(u.Path, note, now)
	// Half way between two states, the differences are this undo's own doing.
	if slices.ContainsFunc(u.tasks, func(t *task) bool { return p.log.at[t.Path] != nil }) {
		later = ""
	}
	if lock := join(u.Path, "index.lock"); isThere(lock) && !p.differences.has(lock) {
		u.block("git is at work in it; if it is not, delete its index.lock")
	}
	matters := false
	for _, t := range u.tasks {
		_, name := p.git.locate(t.Path)
		if !t.concernsFile() {
			continue
		}
		if repo.RoleOf(name) == repo.IndexFile && left != nil && left[name] == now[name] && t.seen.kind == regular {
			t.Conflict = "" // `git status` has rewritten it
		}
		if !comesOrGoes {
			u.assessFile(t, name, later != "")
		}
		matters = matters || comesOrGoes || !isBookkeeping(t.difference, name)
	}
	if !comesOrGoes {
		p.keepShallowBoundaries(ctx, u)
	}
	if note != nil && note.Earlier != "" && !p.record.Undone && !isThere(join(u.Path, "reftable")) {
		if err := p.followPacking(u, note); err != nil {
			return p.store.unwritable("cannot work out the repository's earlier refs", err)
		}
		matters = matters || len(u.Changes) > 0
	}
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
	return nil
}

// assessFile is for one of the files of a repository that stays.
func (u *unit) assessFile(t *task, name string, hasLaterWork bool) {
	hasChanged := t.Conflict != ""
	isLocal := func(made repo.Change) bool { return !made.Fetched }
	switch role := repo.RoleOf(name); {
	case isBookkeeping(t.difference, name) && (hasLaterWork || hasChanged):
		t.omit() // it tells of later work too, or is needed for it
	case !hasChanged:
	case role == repo.Reflog && len(u.Changes) > 0 && !isStash(name):
		t.omit() // the refs can go back without it
	case repo.IsFetched(name) && t.seen.kind != absent && slices.ContainsFunc(u.Changes, isLocal):
		t.omit() // it has been fetched again, and is nobody's work
	case repo.IsTable(name):
		u.block("its refs are kept in tables that have changed since, and the old ones would lose that")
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
	if p.header.Late && p.header.Started.IsZero() {
		return nil, "nacre was stopped while the command ran, so its work in git cannot be told from later work"
	}
	if note == nil { // in version 1
		return nil, writtenAfter(folder, p.header.Time.UnixNano())
	}
	left, err := p.store.readState(note.State)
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
