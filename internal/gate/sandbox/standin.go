//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// What stand-ins may cost. A file that is not copied is still there, but read-only.
const (
	standInEntries = 2000
	standInFile    = 1 << 20
	standInTotal   = 16 << 20
)

// standIn mounts a layer on a folder that has mounts beneath it. The layer's lower folder is a copy
// of the small files, with the real subfolders and other files mounted in their places. If that is not
// possible the folder stays as it is; an error means that it was left half replaced.
func (v *view) standIn(folder string, real handle, entries []fs.DirEntry) (replaced bool, err error) {
	if len(entries) > standInEntries || !permitted(real.path(), unix.W_OK|unix.X_OK) {
		return false, nil
	}
	copies, toBind, err := v.copyFolder(folder, real, entries)
	if err != nil || v.addLayer(folder, real, copies) != nil {
		return false, nil
	}
	root := v.layerOf(folder).root
	for _, name := range toBind {
		if err := bind(real.path()+name, root.path()+name); err != nil && !errors.Is(err, os.ErrNotExist) {
			return true, err
		}
	}
	if folder == "/" { // a mount on the root is not seen until it is entered
		return true, errors.Join(unix.Fchdir(int(root)), unix.Chroot("."))
	}
	return true, nil
}

// copyFolder copies what it can of entries to a new folder, and makes mount points for the rest.
func (v *view) copyFolder(
	folder string, real handle, entries []fs.DirEntry,
) (copies string, toBind []string, err error) {
	copies, err = os.MkdirTemp(v.props.path(), "")
	for i := 0; i < len(entries) && err == nil; i++ {
		name := "/" + entries[i].Name()
		path := filepath.Join(folder, name)
		switch {
		case entries[i].IsDir():
			err = os.Mkdir(copies+name, 0o700)
		case v.mounts.holding(path).path != path && v.copyEntry(real.path()+name, copies+name) == nil:
			continue
		default:
			_ = os.Remove(copies + name) // a copy that failed half-way
			err = unix.Mknod(copies+name, unix.S_IFREG, 0)
		}
		toBind = append(toBind, name)
	}
	return copies, toBind, err
}

var errNotCopied = errors.New("not worth copying")

func (v *view) copyEntry(real, made string) error {
	var stat unix.Stat_t
	err := unix.Lstat(real, &stat)
	if err != nil {
		return err
	}
	switch kind := stat.Mode & unix.S_IFMT; {
	case kind == unix.S_IFLNK:
		var target string
		if target, err = os.Readlink(real); err == nil {
			err = os.Symlink(target, made)
		}
	case kind == unix.S_IFIFO || kind == unix.S_IFSOCK:
		err = unix.Mknod(made, kind, 0)
	case kind == unix.S_IFREG && stat.Nlink == 1 && stat.Size <= min(standInFile, standInTotal-v.copied):
		v.copied += stat.Size
		var content []byte
		if content, err = readStart(real, stat.Size); err == nil {
			err = os.WriteFile(made, content, 0o600)
		}
	default:
		err = errNotCopied
	}
	if err != nil {
		return err
	}
	return imitate(real, made)
}
