package checkpoint

import (
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

const openFlags = 0

// lstat has no inode or ctime to go by. The path stands in for one and the mtime for the other, so a
// rename is seen as a deletion and a creation.
func lstat(path string) (node, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return node{}, err
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(path)) // a hash never fails
	mtime := info.ModTime().UnixNano()
	n := node{path: path, kind: special, names: 1, mode: info.Mode().Perm()}
	n.stamp = stamp{inode{0, hash.Sum64()}, info.Size(), mtime, mtime}
	switch info.Mode().Type() {
	case 0:
		n.kind = regular
	case fs.ModeDir:
		n.kind = folder
	case fs.ModeSymlink:
		n.kind = symlink
	}
	return n, nil
}

func openFolder(path string) (*os.File, func(name string) (node, error), error) {
	file, err := os.Open(path)
	return file, func(name string) (node, error) { return lstat(join(path, name)) }, err
}

func allocated(string) int64 { return 0 }

func nextData(_ *os.File, offset, size int64) (start, end int64) { return offset, size }

func diskAt(path string) (disk, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return disk{}, err
	}
	var free, size uint64
	err = windows.GetDiskFreeSpaceEx(name, &free, &size, nil)
	return disk{free: int64(free), size: int64(size)}, err
}

func isDiskFull(err error) bool { return errors.Is(err, windows.ERROR_DISK_FULL) }

func makePipe(string) error { return errors.ErrUnsupported }

func readable(*node) bool { return true }

// setTime leaves a link alone, since only the time of its target could be set.
func setTime(path string, mtime int64) error {
	if n, err := lstat(path); err != nil || n.kind == symlink {
		return err
	}
	return os.Chtimes(path, time.Time{}, time.Unix(0, mtime))
}
