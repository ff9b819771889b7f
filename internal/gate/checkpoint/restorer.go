package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"
)

// restorer changes the user's files, in passes that are each safe to be killed in:
//
//  1. Folders that it works in are made writable.
//  2. What was renamed goes home if its place is free, and is parked otherwise. That untangles swaps.
//  3. What is in the way is removed, the deepest first.
//  4. Folders, files and links are put in place, the shallowest first.
//  5. Files with several names are written into, and then given their other names.
//  6. Folders get their modes and times, the deepest first.
type restorer struct {
	*planner
	// names holds the paths that each file with several names had before the command.
	names map[inode][]string
	// direct is nil while folders are being moved.
	direct *trail
}

func (p *planner) newRestorer() *restorer {
	r := &restorer{planner: p, names: map[inode][]string{}}
	for _, d := range p.differences {
		if d.before.kind == regular && d.before.names > 1 {
			r.names[d.before.inode] = append(r.names[d.before.inode], d.path)
		}
	}
	return r
}

// run returns an error only if the undo has to stay half done.
func (r *restorer) run(ctx context.Context) error {
	entries := r.log.entries()
	for _, entry := range entries {
		r.unlock(entry)
	}
	deepestFirst := slices.Clone(r.tasks)
	slices.Reverse(deepestFirst)
	pass := func(tasks []*task, concerns func(*task) bool, do func(*task) error) {
		for _, t := range tasks {
			if !t.dropped && !t.done && concerns(t) && ctx.Err() == nil {
				t.drop(do(t))
				r.store.Progress.add(1, 0)
			}
		}
	}
	r.store.Progress.begin("putting back", len(r.tasks))
	shared := func(t *task) bool {
		return t.Action == Restore && t.want.kind == regular && (t.want.names > 1 || t.inPlace(t.seen))
	}
	pass(r.tasks, func(t *task) bool { return t.Action == Rename }, r.lift)
	r.direct = &trail{}
	pass(deepestFirst, (*task).clears, r.clear)
	r.direct = &trail{}
	pass(r.tasks, func(t *task) bool { return t.Action != Remove && !shared(t) }, r.place)
	pass(r.tasks, func(t *task) bool { return shared(t) && !t.replaced() }, r.place)
	pass(r.tasks, func(t *task) bool { return shared(t) && t.replaced() }, r.place)
	stranded := r.tidy()
	r.noteSeparated()
	for _, entry := range slices.Backward(entries) {
		r.seal(entry)
	}
	return cmp.Or(ctx.Err(), stranded)
}

// makeRoom takes at once the steps that free space, since on a full disk not even the log could be
// written. A step that fails here has its turn again.
func (r *restorer) makeRoom() {
	for _, t := range r.tasks {
		switch {
		case !t.unkept || t.dropped:
		case t.Action == Restore && t.inPlace(t.seen) && t.want.storage != inGit:
			now, err := r.recheck(t.Path, t.seen)
			t.done = err == nil && now.kind == regular && r.rewrite(t, &now) == nil
		default:
			_ = r.clear(t)
		}
	}
}

func (r *restorer) draftIn(folder string) string { return join(folder, ".nacre-"+r.record.ID+"-draft") }

// recheck looks at a path just before a write. What is there must be what was seen, or nothing.
func (r *restorer) recheck(path string, seen *node) (node, error) {
	now, obstacle, err := cmp.Or(r.direct, &trail{}).look(path)
	switch {
	case err != nil:
	case obstacle != "":
		err = conflictError(obstructed(obstacle))
	case now.kind == absent || (now.kind == folder && seen.kind == folder):
	default:
		// The log's node has the digest, if the content has been saved.
		if entry := r.log.at[path]; entry != nil && entry.before.stamp == seen.stamp {
			seen = entry.before
		}
		if !r.store.alike(&now, seen) {
			if isPhantom(&now) {
				return node{path: path}, nil
			}
			err = conflictError(conflictChanged)
		}
	}
	return now, err
}

func (r *restorer) lift(t *task) error {
	if t.source.path == t.parking {
		return nil
	}
	// A file that is being appended to cannot be expected to hold still.
	if _, err := r.recheck(t.From, t.source); err != nil && t.Warning != Grown {
		return err
	}
	to := t.parking
	if now, obstacle, err := lookDirect(t.Path); err == nil && obstacle == "" && now.kind == absent {
		to = t.Path
	}
	err := os.Rename(t.From, to)
	if err == nil {
		t.source = t.source.clone()
		t.source.path = to
	}
	return err
}

func (r *restorer) clear(t *task) error {
	now, err := r.recheck(t.Path, t.seen)
	if err != nil || now.kind == absent {
		return err
	}
	if err = os.Remove(t.Path); errors.Is(err, fs.ErrExist) {
		return conflictError(conflictNotEmpty)
	}
	t.cleared = err == nil
	return err
}

func (r *restorer) place(t *task) error {
	if t.Action == Rename && t.source.path == t.Path {
		return r.finishRename(t)
	}
	now, err := r.recheck(t.Path, t.seen)
	switch {
	case err != nil && now.names > 1 && r.store.identical(&now, t.want):
		return nil // it was put right under another of its names
	case err != nil:
		return err
	case t.needs != nil && now.kind != absent:
		return conflictError(waitsFor(t.needs))
	case t.Action == Rename:
		return r.unpark(t)
	case t.Action == Reset && now.kind == absent:
		return conflictError(conflictChanged)
	case t.want.kind == folder && now.kind == folder:
		return nil
	case t.want.kind == folder:
		return os.Mkdir(t.Path, privateFolder)
	case t.Action == Reset:
		return t.setMetadata(t.Path, t.want, t.before.owner != t.after.owner)
	case t.inPlace(&now) && r.log.at[t.Path].before.storage != linked: // or the other name is the log's
		return r.rewrite(t, &now)
	}
	return r.replace(t, &now)
}

// noteSeparated warns of each file that has fewer names than it had.
func (r *restorer) noteSeparated() {
	for _, t := range r.tasks {
		if t.dropped || t.Action != Restore || t.want.kind != regular || t.want.names < 2 || t.Internal {
			continue
		}
		if now, _ := lstat(t.Path); now.names == 1 {
			t.Warning = Separate
		}
	}
}

func (r *restorer) unpark(t *task) error {
	if t.Folder { // os.Rename would take a phantom for a folder that is in the way
		return os.NewSyscallError("rename", syscall.Rename(t.parking, t.Path))
	}
	if err := os.Rename(t.parking, t.Path); err != nil {
		return err
	}
	return r.finishRename(t)
}

func (r *restorer) finishRename(t *task) error {
	if t.Folder {
		return nil
	}
	return t.setMetadata(t.Path, t.want, true)
}

// tidy returns what is still parked to where it was found, and drops the links that have been used,
// since a file that kept a name in the store would behave as a linked one.
func (r *restorer) tidy() (stranded error) {
	for _, t := range r.tasks {
		if t.Action == Rename && isThere(t.parking) {
			now, obstacle, _ := lookDirect(t.From)
			if now.kind != absent || obstacle != "" || os.Rename(t.parking, t.From) != nil {
				reason := cmp.Or(t.Conflict, "it could not be moved")
				stranded = fmt.Errorf("what belongs at %s is waiting at %s: %s", t.Path, t.parking, reason)
			}
		}
		for _, path := range t.folders() {
			if entry := r.log.at[path]; t.err != nil && entry != nil {
				entry.after = entry.after.withTime(anyTime)
			}
		}
	}
	r.store.removeLinks(slices.DeleteFunc(r.differences.befores(), func(n *node) bool {
		if n.storage != linked {
			return true
		}
		now, _ := os.Lstat(n.path) // what is not there is no same file
		kept, _ := os.Lstat(r.store.contentPath(n.content))
		return !os.SameFile(now, kept)
	}))
	return stranded
}
