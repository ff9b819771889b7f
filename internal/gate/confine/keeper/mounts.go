//go:build linux && !android && (amd64 || arm64)

package keeper

import (
	"errors"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/restrict"
)

// arrange makes everything read-only but the mounts that say otherwise. It needs mount and process namespaces.
func arrange(mounts []Mount) error {
	directory, err := unix.Getwd()
	if err != nil {
		return err
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return failed("making the mounts private", err)
	}
	// A copy keeps the flags that it had when it was taken.
	copies := make([]int, len(mounts))
	for i, m := range mounts {
		if m.IsWritable {
			if copies[i], err = copyMount(m.From); err != nil {
				return err
			}
		}
	}
	if err := makeReadOnly(unix.AT_FDCWD, "/"); err != nil {
		return failed("making the mounts read-only", err)
	}
	for i, m := range mounts {
		if !m.IsWritable {
			if copies[i], err = copyMount(m.From); err == nil {
				err = makeReadOnly(copies[i], "")
			}
		}
		if err == nil {
			err = unix.MoveMount(copies[i], "", unix.AT_FDCWD, m.To, unix.MOVE_MOUNT_F_EMPTY_PATH)
		}
		if err != nil {
			return failed("mounting "+m.To, err)
		}
		_ = unix.Close(copies[i])
	}
	if err := mountProc(); err != nil {
		return failed("mounting /proc", err)
	}
	return unix.Chdir(directory) // which was beneath the new mounts
}

func mountProc() error {
	const flags = unix.MS_RDONLY | unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC
	if err := unix.Mount("proc", "/proc", "proc", flags, ""); err != nil {
		return err
	}
	fd, err := unix.Open("/proc", unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	return errors.Join(restrict.Ruleset{FD: RulesetFD}.Grant(fd, restrict.Read), unix.Close(fd))
}

func copyMount(path string) (int, error) {
	const flags = unix.OPEN_TREE_CLONE | unix.OPEN_TREE_CLOEXEC | unix.AT_RECURSIVE | unix.AT_SYMLINK_NOFOLLOW
	fd, err := unix.OpenTree(unix.AT_FDCWD, path, flags)
	return fd, failed("copying the mount of "+path, err)
}

func makeReadOnly(folder int, path string) error {
	attributes := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}
	return unix.MountSetattr(folder, path, unix.AT_RECURSIVE|unix.AT_EMPTY_PATH, &attributes)
}
