//go:build unix

package checkpoint

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// openFlags keep an open from following a link, or from waiting on a FIFO that took a file's place.
const openFlags = unix.O_NOFOLLOW | unix.O_NONBLOCK

func lstat(path string) (node, error) { return statAt(unix.AT_FDCWD, path, path) }

// openFolder returns a folder to read names from, and the quickest way to stat one of them.
func openFolder(path string) (*os.File, func(name string) (node, error), error) {
	descriptor, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	stat := func(name string) (node, error) { return statAt(descriptor, name, join(path, name)) }
	return os.NewFile(uintptr(descriptor), path), stat, nil
}

//nolint:unconvert // the widths of these fields differ between systems
func statAt(base int, name, path string) (node, error) {
	var stat unix.Stat_t
	if err := unix.Fstatat(base, name, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return node{}, &fs.PathError{Op: "lstat", Path: path, Err: err}
	}
	n := node{
		path: path, kind: special, names: uint32(stat.Nlink), owner: owner{stat.Uid, stat.Gid},
		stamp: stamp{inode{uint64(stat.Dev), uint64(stat.Ino)}, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()},
		mode:  fs.FileMode(stat.Mode) & fs.ModePerm,
	}
	for i, bit := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if stat.Mode&(unix.S_ISVTX<<i) != 0 {
			n.mode |= bit
		}
	}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		n.kind = regular
		n.sparse = stat.Size-int64(stat.Blocks)*blockSize >= packBelow
	case unix.S_IFIFO:
		n.mode |= fs.ModeNamedPipe
	case unix.S_IFSOCK:
		n.mode |= fs.ModeSocket
	case unix.S_IFDIR:
		n.kind = folder
	case unix.S_IFLNK:
		n.kind = symlink
	}
	return n, nil
}

// blockSize is the unit in which stat counts a file's room.
const blockSize = 512

// allocated returns the room that the file at path takes, or 0 if it has gone.
func allocated(path string) int64 {
	var stat unix.Stat_t
	_ = unix.Lstat(path, &stat)
	return stat.Blocks * blockSize
}

// nextData returns the first stretch of file at or after offset that is not a hole, which is empty if
// there is none before size.
func nextData(file *os.File, offset, size int64) (start, end int64) {
	start, err := file.Seek(offset, unix.SEEK_DATA)
	if errors.Is(err, unix.ENXIO) {
		return size, size
	}
	if err == nil {
		end, err = file.Seek(start, unix.SEEK_HOLE)
	}
	if err != nil { // the file system does not tell
		return offset, size
	}
	return min(start, size), min(end, size)
}

//nolint:unconvert // the widths of these fields differ between systems
func diskAt(path string) (disk, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(path, &stat)
	block := int64(stat.Bsize)
	found := disk{free: int64(stat.Bavail) * block, size: int64(stat.Blocks) * block}
	found.lacksInodes = stat.Files > 0 && stat.Ffree < fewInodes
	return found, err
}

func isDiskFull(err error) bool { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }

func makePipe(path string) error { return os.NewSyscallError("mkfifo", unix.Mkfifo(path, privateFile)) }

func readable(n *node) bool { return n.mode&0o444 == 0o444 || unix.Access(n.path, unix.R_OK) == nil }

// setTime sets the time of what is at path, be it a link. It counts as accessed at that time too.
func setTime(path string, mtime int64) error {
	at := unix.NsecToTimespec(mtime)
	err := unix.UtimesNanoAt(unix.AT_FDCWD, path, []unix.Timespec{at, at}, unix.AT_SYMLINK_NOFOLLOW)
	return os.NewSyscallError("set the time", err)
}
