//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/checkpoint"
)

// alter changes a file through t's descriptor. Landlock does not govern these calls, so none is ever left to
// the kernel.
func (r *request) alter(t *target, intent checkpoint.Intent, do func() error) error {
	switch {
	case t.isLatest, t.isNameless && t.stat.Nlink == 0:
		return do()
	case t.isNameless: // a pipe, or a deleted file that the journal is keeping
		return nil
	case t.zone == device && intent == checkpoint.Retime, r.terminals[t.path] != 0:
		return nil
	}
	does := restyle
	if intent == checkpoint.Rewrite {
		does = put
	}
	changes, err := r.vetContent(t, does, intent)
	if err != nil {
		return err
	}
	return r.record(t, do, changes...)
}

func (r *request) truncate(o operand, length int64) error {
	t, err := r.file(o)
	switch {
	case err != nil:
		return err
	case t.is(unix.S_IFDIR):
		return unix.EISDIR
	case !t.is(unix.S_IFREG):
		return unix.EINVAL
	}
	return r.alter(t, checkpoint.Rewrite, func() error { return unix.Truncate(through(t.fd), length) })
}

func (r *request) setMode(o operand, mode uint32) error {
	const allBits, setID = 0o7777, unix.S_ISUID | unix.S_ISGID
	t, err := r.file(o)
	switch {
	case err != nil:
		return err
	case t.is(unix.S_IFLNK):
		return unix.EOPNOTSUPP
	case t.stat.Mode&allBits == mode&allBits:
		return nil
	case mode&setID&^t.stat.Mode != 0 && !t.is(unix.S_IFDIR):
		return r.refuse(unix.EPERM, Refusal{Want: Privileges, Detail: "to make a program run as its owner"})
	}
	return r.alter(t, checkpoint.Restyle, func() error {
		if t.isLatest {
			return unix.Fchmod(t.fd, mode&allBits)
		}
		return unix.Chmod(through(t.fd), mode&allBits)
	})
}

func (r *request) setOwner(o operand, user, group int) error {
	t, err := r.file(o)
	if err != nil {
		return err
	}
	keeps := func(wanted int, present uint32) bool { return wanted == -1 || uint32(wanted) == present }
	if keeps(user, t.stat.Uid) && keeps(group, t.stat.Gid) {
		return nil
	}
	return r.alter(t, checkpoint.Restyle, func() error {
		return unix.Fchownat(t.fd, "", user, group, unix.AT_EMPTY_PATH)
	})
}

// timeUnit is the nanoseconds in the fraction of each time that a call is given, or 0 if it has none.
type timeUnit int64

const (
	inSeconds      timeUnit = 0
	inNanoseconds  timeUnit = 1
	inMicroseconds timeUnit = 1000
)

func (r *request) setTimes(o operand, address uint64, unit timeUnit) error {
	var times []unix.Timespec // nil is now
	if address != 0 {
		size := uint64(16)
		if unit == inSeconds {
			size = 8
		}
		data := r.Read(address, 2*size)
		if uint64(len(data)) < 2*size {
			return unix.EFAULT
		}
		for _, given := range [][]byte{data[:size], data[size:]} {
			seconds, fraction := binary.NativeEndian.Uint64(given), binary.NativeEndian.Uint64(given[size-8:])
			times = append(times, unix.Timespec{Sec: int64(seconds), Nsec: int64(fraction) * int64(unit)})
		}
	}
	t, err := r.file(o)
	if err != nil {
		return err
	}
	return r.alter(t, checkpoint.Retime, func() error { return unix.UtimesNanoAt(t.fd, "", times, unix.AT_EMPTY_PATH) })
}

// setAttribute is for the calls that set or remove an extended attribute, whose later arguments are alike.
func (r *request) setAttribute(o operand, removes bool) error {
	const mostBytes = 64 << 10
	name, err := r.ReadPath(r.Arguments[1])
	if err != nil {
		return err
	}
	t, err := r.file(o)
	switch {
	case err != nil:
		return err
	case name == "security.capability" && !removes:
		return r.refuse(unix.EPERM, Refusal{Want: Privileges, Detail: "to give a program capabilities"})
	case !strings.HasPrefix(name, "user.") && !strings.HasPrefix(name, "system.posix_acl_"):
		return unix.EOPNOTSUPP
	case removes:
		return r.alter(t, checkpoint.Restyle, func() error { return unix.Removexattr(through(t.fd), name) })
	case r.Arguments[3] > mostBytes:
		return unix.E2BIG
	}
	value, flags := r.Read(r.Arguments[2], r.Arguments[3]), int(int32(r.Arguments[4]))
	if uint64(len(value)) < r.Arguments[3] {
		return unix.EFAULT
	}
	return r.alter(t, checkpoint.Restyle, func() error { return unix.Setxattr(through(t.fd), name, value, flags) })
}
