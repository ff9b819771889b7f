package gate

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// largestEdited bounds a file that is edited, since it is held in memory.
const largestEdited = 16 << 20

// fileWrite is what an Edit comes to, given the file as it was when the edit was assessed.
type fileWrite struct {
	path string // with its links followed
	// newFolder is the topmost of the folders that must be made for it, or "".
	newFolder string
	old       fs.FileInfo // nil if there is no file
	before    string
	after     string // with its secrets put back
}

// ErrFileChanged refuses an edit that was made from what the file no longer holds.
var ErrFileChanged = errors.New("the file has changed since it was read")

// readForEdit returns an error for anything but a regular file that the user may write, or a free name.
func readForEdit(path string) (*fileWrite, error) {
	write := &fileWrite{}
	var err error
	if write.path, write.newFolder, err = resolve(path); err != nil {
		return nil, err
	}
	info, err := os.Lstat(write.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return write, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > largestEdited:
		return nil, errors.New("the file is too large to edit")
	}
	file, err := os.OpenFile(write.path, os.O_RDWR, 0) // the rename alone would replace a read-only file
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(file)
	write.old = info
	write.before = string(content)
	return write, err
}

// resolve follows the links in an absolute path that need not exist. It also returns the topmost of the
// path's folders that does not exist, or "".
func resolve(path string) (resolved, newFolder string, err error) {
	resolved, err = filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, "", err
	}
	parent, name := filepath.Split(path)
	if _, err := os.Lstat(path); err == nil {
		return "", "", errors.New(name + " is a link that leads nowhere")
	}
	if name == "" || name == "." || name == ".." {
		return "", "", err
	}
	if parent, newFolder, err = resolve(withoutLastSlash(parent)); err != nil {
		return "", "", err
	}
	if _, err := os.Lstat(parent); err != nil && newFolder == "" {
		newFolder = parent
	}
	return filepath.Join(parent, name), newFolder, nil
}

// withoutLastSlash does not clean folder, since ".." after a link is not the link's own parent.
func withoutLastSlash(folder string) string {
	if filepath.Dir(folder) == folder { // the root
		return folder
	}
	return folder[:len(folder)-1]
}

// replacesSameAs reports whether two writes start from the same file with the same content.
func (w *fileWrite) replacesSameAs(other *fileWrite) bool {
	return w.path == other.path && (w.old == nil) == (other.old == nil) && w.before == other.before
}

// apply keeps the file's mode and owner. Where it can, it replaces the file in one step, so that nobody sees it
// half written.
func (w *fileWrite) apply() error {
	if err := w.replace(); err != nil {
		return fmt.Errorf("not written: %w", err)
	}
	return nil
}

func (w *fileWrite) replace() error {
	folder := filepath.Dir(w.path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	draft := filepath.Join(folder, ".nacre-"+rand.Text())
	defer func() { _ = os.Remove(draft) }()
	err := w.writeDraft(draft)
	// The user may write a file that they could not have made: another's, or one in a folder that is not theirs.
	inPlace := w.old != nil && errors.Is(err, fs.ErrPermission)
	if err != nil && !inPlace {
		return err
	}
	now, err := readForEdit(w.path)
	if err != nil {
		return err
	}
	if !now.replacesSameAs(w) {
		return ErrFileChanged
	}
	if inPlace {
		return os.WriteFile(w.path, []byte(w.after), 0)
	}
	return os.Rename(draft, w.path)
}

func (w *fileWrite) writeDraft(path string) error {
	mode := fs.FileMode(0o666) // less the umask, as for any new file
	if w.old != nil {
		mode = 0o600 // until it has the old file's owner
	}
	draft, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = draft.WriteString(w.after)
	if err == nil && w.old != nil {
		err = cmp.Or(copyOwner(draft, w.old), draft.Chmod(w.old.Mode()))
	}
	return cmp.Or(err, draft.Sync(), draft.Close())
}
