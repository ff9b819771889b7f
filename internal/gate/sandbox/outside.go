//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/restrict"
)

// effect is what a call does at a path.
type effect uint8

const (
	opens effect = iota // as its flags say, which follow the path
	writes
	restyles
	makes
	removes
	replaces
)

// changing says where a call has the path that it changes. If isAt, a folder's descriptor comes before that.
type changing struct {
	number   uint32
	argument int
	isAt     bool
	does     effect
}

func changingCalls() []changing {
	return []changing{
		{restrict.SysOpen, 0, false, opens}, {unix.SYS_OPENAT, 1, true, opens},
		{restrict.SysCreat, 0, false, replaces}, {unix.SYS_TRUNCATE, 0, false, writes},
		{restrict.SysMkdir, 0, false, makes}, {unix.SYS_MKDIRAT, 1, true, makes},
		{restrict.SysMknod, 0, false, makes}, {unix.SYS_MKNODAT, 1, true, makes},
		{restrict.SysSymlink, 1, false, makes}, {unix.SYS_SYMLINKAT, 2, true, makes},
		{restrict.SysLink, 1, false, makes}, {unix.SYS_LINKAT, 3, true, makes},
		{restrict.SysUnlink, 0, false, removes}, {restrict.SysRmdir, 0, false, removes},
		{unix.SYS_UNLINKAT, 1, true, removes},
		{restrict.SysRename, 0, false, removes}, {restrict.SysRename, 1, false, replaces},
		{unix.SYS_RENAMEAT, 1, true, removes}, {unix.SYS_RENAMEAT, 3, true, replaces},
		{unix.SYS_RENAMEAT2, 1, true, removes}, {unix.SYS_RENAMEAT2, 3, true, replaces},
		{restrict.SysChmod, 0, false, restyles}, {unix.SYS_FCHMODAT, 1, true, restyles},
		{restrict.SysChown, 0, false, restyles}, {unix.SYS_FCHOWNAT, 1, true, restyles},
	}
}

// changingFlags are those with which an open can change a file.
const changingFlags = unix.O_ACCMODE | unix.O_CREAT | unix.O_TRUNC

// changeOutside returns the path that a call is about to change, if only the preview keeps it from doing so.
func (v *view) changeOutside(c *restrict.Call) string {
	for _, call := range changingCalls() {
		if call.number != uint32(c.Number) {
			continue
		}
		flags := c.Arguments[call.argument+1]
		if call.does == opens && flags&changingFlags == 0 {
			return ""
		}
		descriptor := uint64(atWorkingFolder)
		if call.isAt {
			descriptor = c.Arguments[call.argument-1]
		}
		path, err := c.ReadPath(c.Arguments[call.argument])
		if err != nil {
			return ""
		}
		if real := v.changeAt(c, descriptor, path, call.does, flags); real != "" {
			return real
		}
	}
	return ""
}

func (v *view) changeAt(c *restrict.Call, descriptor uint64, path string, does effect, flags uint64) string {
	const exclusive = unix.O_CREAT | unix.O_EXCL
	if does == opens && flags&exclusive == exclusive {
		does = makes
	}
	if does <= restyles { // these follow a link, and need no right to the folder
		file, real, err := resolve(c, descriptor, path)
		if err == nil {
			defer closeAll(file)
			return v.ifSealed(file, real, does)
		}
		if does != opens || flags&unix.O_CREAT == 0 {
			return ""
		}
		does = makes
	}
	parent, name := filepath.Split(strings.TrimRight(path, "/"))
	folder, real, err := resolve(c, descriptor, parent+".")
	if err != nil {
		return ""
	}
	defer closeAll(folder)
	if v.ifSealed(folder, real, does) == "" {
		return ""
	}
	_, err = place{folder: folder, name: name}.stat()
	if exists := err == nil; (does == makes && exists) || (does == removes && !exists) {
		return ""
	}
	return filepath.Join(real, name)
}

// ifSealed returns path if the file is read-only here, although the user could really do that to it, or in it.
func (v *view) ifSealed(file handle, path string, does effect) string {
	var (
		system unix.Statfs_t
		stat   unix.Stat_t
	)
	isSealed := unix.Fstatfs(int(file), &system) == nil && system.Flags&unix.ST_RDONLY != 0
	if !isSealed || unix.Fstat(int(file), &stat) != nil || v.mounts.holding(path).readOnly {
		return ""
	}
	kind := stat.Mode & unix.S_IFMT
	isOwner := int(stat.Uid) == os.Geteuid()
	mayWrite := (isOwner && stat.Mode&unix.S_IWUSR != 0) || stat.Mode&unix.S_IWOTH != 0 ||
		(int(stat.Gid) == os.Getegid() && stat.Mode&unix.S_IWGRP != 0)
	switch {
	case strings.HasPrefix(path, "/proc/") && !strings.HasPrefix(path, "/proc/sys/"): // such as a thread's name
		return ""
	case does < restyles && kind != unix.S_IFREG: // a device can be written all the same
		return ""
	case os.Geteuid() == 0, does == restyles && isOwner, does != restyles && mayWrite:
		return path
	}
	return ""
}
