//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/change"
)

// mount is a file system as it is mounted outside the sandbox.
type mount struct {
	path, kind       string
	readOnly, noExec bool
}

// local reports whether the file system is of a kind that holds FIFOs, and answers without a server.
func (m mount) local() bool {
	switch m.kind {
	case "ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "jfs", "ecryptfs",
		"overlay", "tmpfs", "ramfs", "rootfs":
		return true
	}
	return false
}

type mountTable []mount

func readMounts() (mountTable, error) {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	var table mountTable
	for line := range lines("/proc/self/mountinfo") {
		own, shared, _ := strings.Cut(line, " - ")
		fields := strings.Split(own, " ")
		if len(fields) < 6 {
			return nil, fmt.Errorf("the list of mounts has a strange line: %q", line)
		}
		kind, _, _ := strings.Cut(shared, " ")
		options := strings.Split(fields[5], ",")
		readOnly := slices.Contains(options, "ro")
		noExec := slices.Contains(options, "noexec")
		table = append(table, mount{unescape.Replace(fields[4]), kind, readOnly, noExec})
	}
	if table == nil {
		return nil, errors.New("the list of mounts cannot be read")
	}
	return table, nil
}

// holding returns the mount that path is on.
func (t mountTable) holding(path string) mount {
	var deepest mount
	for _, m := range t {
		if change.Within(path, m.path) && len(m.path) >= len(deepest.path) {
			deepest = m
		}
	}
	return deepest
}

func (t mountTable) anyBelow(folder string) bool {
	return slices.ContainsFunc(t, func(m mount) bool { return m.path != folder && change.Within(m.path, folder) })
}

// handle holds on to a place in the tree, even once something is mounted over it.
type handle int

func hold(path string) (handle, error) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	return handle(fd), err
}

// path has none of the characters that mean something in a mount option.
func (h handle) path() string { return "/proc/self/fd/" + strconv.Itoa(int(h)) }

func (h handle) Close() error { return unix.Close(int(h)) }

// mountNew mounts a new file system at target. An option is "name" or "name=value".
func mountNew(kind, target string, attributes int, options ...string) (handle, error) {
	config, err := unix.Fsopen(kind, unix.FSOPEN_CLOEXEC)
	if err != nil {
		return -1, os.NewSyscallError("mounting "+kind, err)
	}
	defer closeAll(handle(config))
	for _, option := range options {
		if name, value, hasValue := strings.Cut(option, "="); hasValue {
			err = errors.Join(err, unix.FsconfigSetString(config, name, value))
		} else {
			err = errors.Join(err, unix.FsconfigSetFlag(config, name))
		}
	}
	if err == nil {
		err = unix.FsconfigCreate(config)
	}
	if err != nil {
		return -1, os.NewSyscallError("mounting "+kind, err)
	}
	root, err := unix.Fsmount(config, unix.FSMOUNT_CLOEXEC, attributes|unix.MOUNT_ATTR_NODEV|unix.MOUNT_ATTR_NOSUID)
	if err == nil {
		err = handle(root).attach(target)
	}
	return handle(root), os.NewSyscallError("mounting "+kind, err)
}

// detach returns a copy of the mounts at and beneath path, to be attached elsewhere.
func detach(path string) (handle, error) {
	const flags = unix.OPEN_TREE_CLONE | unix.OPEN_TREE_CLOEXEC | unix.AT_RECURSIVE |
		unix.AT_NO_AUTOMOUNT | unix.AT_SYMLINK_NOFOLLOW
	tree, err := unix.OpenTree(unix.AT_FDCWD, path, flags)
	return handle(tree), err
}

func (h handle) attach(target string) error {
	return unix.MoveMount(int(h), "", unix.AT_FDCWD, target, unix.MOVE_MOUNT_F_EMPTY_PATH)
}

// bind makes what is at source appear at target too, with the same restrictions.
func bind(source, target string) error {
	tree, err := detach(source)
	if err != nil {
		return err
	}
	defer closeAll(tree)
	return tree.attach(target)
}
