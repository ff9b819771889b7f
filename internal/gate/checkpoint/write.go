package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// replace builds a file or link under another name and renames it into place.
func (r *restorer) replace(t *task, now *node) (err error) {
	if now.kind == absent && r.relink(t, t.Path) { // which needs no draft, since it is whole at once
		return t.setMetadata(t.Path, t.want, false)
	}
	draft := r.draftIn(filepath.Dir(t.Path))
	defer func() {
		if err != nil || t.seen.kind != absent { // a rename between two names of one file does nothing
			_ = os.Remove(draft)
		}
	}()
	if err := r.build(t, draft); err != nil {
		return err
	}
	if t.want.size >= packBelow { // copying took long enough for an edit to slip in
		if _, err := r.recheck(t.Path, t.seen); err != nil {
			return err
		}
	}
	return os.Rename(draft, t.Path)
}

func (r *restorer) build(t *task, draft string) error {
	want := t.want
	if want.kind == symlink {
		if err := os.Symlink(want.target, draft); err != nil {
			return err
		}
		return t.setMetadata(draft, want, false)
	}
	if want.isPipe() {
		if err := makePipe(draft); err != nil {
			return err
		}
		return t.setMetadata(draft, want, false)
	}
	if twin := r.twinOf(t); twin != "" && os.Link(twin, draft) == nil {
		return nil
	}
	if r.relink(t, draft) {
		return t.setMetadata(draft, want, false)
	}
	saved, err := r.store.openSaved(want)
	if err != nil {
		return err
	}
	defer func() { _ = saved.Close() }()
	if err := duplicate(context.Background(), saved, want.size, draft, r.store.Progress); err != nil {
		return err
	}
	if want.storage == linked {
		want = want.clone()
		want.attributes = attributesAt(r.store.contentPath(want.content))
		want.attributed = true
	}
	return t.setMetadata(draft, want, false)
}

// relink gives the file that is kept by a link the name path too, if it is such a file.
func (r *restorer) relink(t *task, path string) bool {
	if t.want.storage != linked || (t.want.names > 1 && r.twinOf(t) != "") {
		return false
	}
	// With more names than it had, it lives on somewhere else, and must not be tied to that.
	kept := r.store.contentPath(t.want.content)
	blob, err := lstat(kept)
	return err == nil && blob.names <= t.want.names && os.Link(kept, path) == nil
}

// twinOf returns another name that the file had, and that is as it was then, or "".
func (r *restorer) twinOf(t *task) string {
	if t.want.names < 2 {
		return ""
	}
	for _, path := range append([]string{t.twinBefore}, r.names[t.want.inode]...) {
		if path != "" && path != t.Path {
			if now, _, _ := lookDirect(path); r.store.identical(&now, t.want) {
				return path
			}
		}
	}
	return ""
}

// rewrite puts the old content into the file itself, for the sake of its other names and of the programs
// that have it open. At any moment the file holds a prefix of it.
func (r *restorer) rewrite(t *task, now *node) error {
	saved, err := r.store.openSaved(t.want)
	if err != nil {
		return err
	}
	defer func() { _ = saved.Close() }()
	if now.mode&privateFile != privateFile {
		_ = os.Chmod(t.Path, now.mode|privateFile) // if this matters, the open will fail
	}
	file, err := os.OpenFile(t.Path, os.O_WRONLY|os.O_TRUNC|openFlags, 0)
	if err != nil && now.names == 1 { // it is a running program, say
		return r.replace(t, now)
	} else if err != nil {
		return err
	}
	err = fill(context.Background(), file, saved, t.want.size, r.store.Progress)
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return t.setMetadata(t.Path, t.want, false)
}

// setMetadata sets what differs. Unless needsOwner, an owner that the user may not give is let go, and
// with it the bits that would have run the file as the wrong one. The task notes what it had to let go.
func (t *task) setMetadata(path string, want *node, needsOwner bool) error {
	now, err := lstat(path)
	if err != nil {
		return err
	}
	mode := want.mode
	needsMode := now.mode != mode || now.owner != want.owner // chown clears setuid
	if now.owner != want.owner {
		if err := os.Lchown(path, int(want.user), int(want.group)); err != nil && needsOwner {
			return err
		} else if err != nil {
			t.Unsaved = "it has another owner now, since only root can give a file away"
			if now.kind == regular {
				mode &^= fs.ModeSetuid | fs.ModeSetgid
			}
		}
	}
	var attributes string
	if want.attributed { // otherwise it may have had others too, so none is removed
		attributes = attributesAt(path)
	}
	if attributes != want.attributes && now.kind != symlink {
		needsMode = true
		_ = os.Chmod(path, now.mode|privateFile) // if this matters, setting them will fail
		if err := changeAttributes(path, attributes, want.attributes); err != nil {
			return err // with the old mode, the group would gain what was only the ACL's mask
		}
	}
	if needsMode && now.kind != symlink {
		if err := os.Chmod(path, mode); err != nil {
			return err
		}
	}
	if want.mtime == anyTime || want.mtime == now.mtime {
		return nil
	}
	err = setTime(path, want.mtime)
	if errors.Is(err, fs.ErrPermission) && t.Action == Restore {
		t.Warning = Untimed
		return nil
	}
	return err
}
