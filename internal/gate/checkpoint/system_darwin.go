package checkpoint

import (
	"os"

	"golang.org/x/sys/unix"
)

// clone makes a new file at path that shares the blocks of source, or fails and leaves nothing.
func clone(source *os.File, path string) error {
	err := unix.Fclonefileat(int(source.Fd()), unix.AT_FDCWD, path, unix.CLONE_NOOWNERCOPY)
	if err == nil {
		if err = os.Chmod(path, privateFile); err != nil {
			_ = os.Remove(path)
		}
	}
	return err
}
