package checkpoint

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
)

// followPacking is for a repository whose refs git has packed since the command, as `git gc` does.
// Putting the old files back would then lose other refs, or leave the command's values in force. So the
// earlier values go into packed-refs as it is now.
func (p *planner) followPacking(u *unit, note *repositoryNote) error {
	earlier, err := p.store.readState(note.Earlier)
	if err != nil {
		return err
	}
	path := join(u.Path, repo.PackedRefs)
	own := slices.IndexFunc(u.tasks, func(t *task) bool { return t.Path == path })
	if own >= 0 && u.tasks[own].Conflict == "" {
		return nil // it is as the command left it
	}
	if own >= 0 {
		u.tasks[own].omit()
	}
	for _, t := range u.tasks {
		_, name := p.git.locate(t.Path)
		if repo.RoleOf(name) != repo.Ref || t.isOmitted() {
			continue
		}
		_, wasChanged := earlier[name]
		wasPackedSince := t.seen.kind == absent && t.Conflict != ""
		switch {
		case wasPackedSince, own >= 0 && !wasChanged && t.Action == Restore:
			t.omit()
		case t.Action == Restore:
			delete(earlier, name) // its own file will override what is packed
		}
	}
	for name := range earlier {
		if p.taskAt(filepath.Join(u.Path, name)) == nil && isThere(filepath.Join(u.Path, name)) {
			delete(earlier, name) // it is back already
		}
	}
	packed, _ := os.ReadFile(path) // without one, nothing is packed
	if text := repo.Repack(packed, earlier); text != nil {
		return p.addWriting(u, path, text)
	}
	return nil
}

// addWriting adds to a unit the task of replacing an existing file with text.
func (p *planner) addWriting(u *unit, path string, text []byte) error {
	seen, _, err := p.look(path)
	if err != nil || seen.kind != regular {
		return err
	}
	want := &node{path: path, kind: regular, names: 1, mode: seen.mode, owner: seen.owner}
	want.size = int64(len(text))
	want.mtime = time.Now().UnixNano()
	want.storage = copied
	want.digest = digestOf(text)
	if want.blob, err = p.store.newSaver().keep(text); err != nil {
		return err
	}
	t := &task{difference: newDifference(path, want, seen.clone()), seen: seen, want: want}
	t.Step = Step{Path: path, Action: Restore, Internal: true, Incidental: true}
	p.added = append(p.added, t)
	u.join(t)
	return nil
}

// keepShallowBoundaries leaves the file that marks where a shallow history ends, if the old one would
// lack a commit whose parents are missing. Like that commit, the mark may have come to be needed.
func (p *planner) keepShallowBoundaries(ctx context.Context, u *unit) {
	at := slices.IndexFunc(u.tasks, func(t *task) bool { return t.Path == join(u.Path, repo.Shallow) })
	if at < 0 {
		return
	}
	t, idSize := u.tasks[at], repo.IDSize(u.Path)
	current, _ := os.ReadFile(t.Path) // without one, there is no mark to lose
	earlier := p.store.contentsBefore(map[string]*difference{repo.Shallow: t.difference})[repo.Shallow]
	unmarked := repo.Dropped(repo.Shallow, current, earlier, idSize)
	if len(unmarked) == 0 {
		return
	}
	err := p.store.withObjects(ctx, u.Path, idSize, nil, func(objects *repo.Objects) error {
		return objects.CheckHistory(ctx, unmarked, earlier)
	})
	if err != nil {
		t.omit()
	}
}

// bindNewWorkTree makes one of a work tree that the command created and its repository's unit. Either
// would be useless without the other, and any later work in the one with it.
func (p *planner) bindNewWorkTree(pointer *task) {
	root := parentOf(pointer.Path)
	found, isRepository := repo.At(root)
	made := p.taskAt(root)
	at := slices.IndexFunc(p.units, func(u *unit) bool { return u.Path == found.Common })
	if !isRepository || made == nil || made.Action != Remove || at < 0 {
		return
	}
	for _, t := range p.tasks {
		if t.unit == nil && change.Within(t.Path, root) {
			t.unit = p.units[at]
			t.unit.tasks = append(t.unit.tasks, t)
		}
	}
}
