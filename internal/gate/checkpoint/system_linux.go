package checkpoint

import (
	"errors"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// clone makes a new file at path that shares the blocks of source, or fails and leaves nothing.
func clone(source *os.File, path string) error {
	file, err := create(path)
	if err != nil {
		return err
	}
	if err = errors.Join(unix.IoctlFileClone(int(file.Fd()), int(source.Fd())), file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

// statx returns false if the system does not give the field that mask asks for.
func statx(path string, mask uint32) (stat unix.Statx_t, ok bool) {
	if runtime.GOOS == "android" { // where older releases kill a process for calling it
		return stat, false
	}
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, int(mask), &stat)
	return stat, err == nil && stat.Mask&mask != 0
}

// birth returns when the file at path was made, or 0 if that is not known.
func birth(path string) int64 {
	stat, ok := statx(path, unix.STATX_BTIME)
	if !ok {
		return 0
	}
	return stat.Btime.Sec*1e9 + int64(stat.Btime.Nsec)
}

// mountOf tells two mounts of one device apart. It returns 0 if it cannot.
func mountOf(path string) uint64 {
	stat, ok := statx(path, unix.STATX_MNT_ID)
	if !ok {
		return 0
	}
	return stat.Mnt_id
}

// allocate gives file that much of the disk, where that takes no writing.
func allocate(file *os.File, size int64) { _ = unix.Fallocate(int(file.Fd()), 0, 0, size) }
