package undo

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// replace builds a file or link under another name and renames it into place.
func (r *restorer) replace(t *task) (err error) {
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
		if _, err := r.recheck(&t.seen); err != nil {
			return err
		}
	}
	return os.Rename(draft, t.Path)
}

func (r *restorer) build(t *task, draft string) error {
	want := &t.want
	if want.kind == symlink {
		if err := os.Symlink(want.target, draft); err != nil {
			return err
		}
		return setMetadata(draft, want, false)
	}
	if twin := r.twinOf(t); twin != "" && os.Link(twin, draft) == nil {
		return nil
	}
	if want.storage == linked && r.store.checkSaved(want) == nil {
		// With more names than it had, it lives on somewhere else, and must not be tied to that.
		if blob, _ := lstat(r.store.blobPath(want.blob)); blob.names <= want.names && os.Link(blob.path, draft) == nil {
			return setMetadata(draft, want, false)
		}
	}
	saved, err := r.store.openSaved(want)
	if err != nil {
		return err
	}
	defer func() { _ = saved.Close() }()
	if err := duplicate(context.Background(), saved, draft); err != nil {
		return err
	}
	writeAttributes(draft, want.attributes)
	return setMetadata(draft, want, false)
}

// twinOf returns another name that the file had, and that is as it was then, or "".
func (r *restorer) twinOf(t *task) string {
	if t.want.names < 2 {
		return ""
	}
	for _, path := range append([]string{t.want.twin}, r.names[t.want.inode]...) {
		if path != "" && path != t.Path {
			if now, _, _ := lookDirect(path); r.store.identical(&now, &t.want) {
				return path
			}
		}
	}
	return ""
}

// rewrite puts the old content into the file itself. At any moment the file holds a prefix of it.
func (r *restorer) rewrite(t *task, now *node) error {
	saved, err := r.store.openSaved(&t.want)
	if err != nil {
		return err
	}
	defer func() { _ = saved.Close() }()
	if now.mode&privateFile != privateFile {
		_ = os.Chmod(t.Path, now.mode|privateFile) // if this matters, the open will fail
	}
	file, err := os.OpenFile(t.Path, os.O_WRONLY|os.O_TRUNC|openFlags, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, saved)
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return setMetadata(t.Path, &t.want, false)
}

// setMetadata sets what differs. Unless needsOwner, an owner that the user may not give is let go, and
// with it the bits that would have run the file as the wrong one.
func setMetadata(path string, want *node, needsOwner bool) error {
	now, err := lstat(path)
	if err != nil {
		return err
	}
	mode := want.mode
	if now.owner != want.owner {
		if err := os.Lchown(path, int(want.user), int(want.group)); err != nil && needsOwner {
			return err
		} else if err != nil && now.kind == regular {
			mode &^= fs.ModeSetuid | fs.ModeSetgid
		}
	}
	if now.kind != symlink && (now.mode != mode || now.owner != want.owner) { // chown clears setuid
		if err := os.Chmod(path, mode); err != nil {
			return err
		}
	}
	if want.mtime == anyTime || want.mtime == now.mtime {
		return nil
	}
	return setTime(path, want.mtime)
}
