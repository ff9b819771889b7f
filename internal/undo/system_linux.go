package undo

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

// birth returns when the file at path was made, or 0 if that is not known.
func birth(path string) int64 {
	var stat unix.Statx_t
	if runtime.GOOS == "android" || // where older releases kill a process for calling statx
		unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &stat) != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return 0
	}
	return stat.Btime.Sec*1e9 + int64(stat.Btime.Nsec)
}
