//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"slices"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/confine/keeper"
	"nacre/internal/gate/restrict"
)

// handle gives each form of a call to the one handler for its kind.
func (r *request) handle() error {
	if r.IsForeign() {
		return r.refuse(unix.ENOSYS, Refusal{Want: ForeignProgram})
	}
	a := r.Arguments
	// number is an argument that the kernel takes as an int.
	number := func(i int) int { return int(int32(a[i])) }
	path := func(i int) operand { return operand{folder: unix.AT_FDCWD, address: a[i]} }
	pathAt := func(i int) operand { return operand{folder: number(i), address: a[i+1]} }
	descriptor := operand{folder: number(0), isDescriptor: true}
	const noFollow = unix.AT_SYMLINK_NOFOLLOW

	switch r.Number {
	case unix.SYS_OPENAT:
		return r.open(pathAt(0), number(2), uint32(a[3]))
	case restrict.SysOpen:
		return r.open(path(0), number(1), uint32(a[2]))
	case restrict.SysCreat:
		return r.open(path(0), unix.O_CREAT|unix.O_WRONLY|unix.O_TRUNC, uint32(a[1]))
	case unix.SYS_EXECVE:
		return r.execute(path(0))
	case unix.SYS_EXECVEAT:
		return r.execute(pathAt(0))

	case restrict.SysMkdir:
		return r.makeFolder(path(0), uint32(a[1]))
	case unix.SYS_MKDIRAT:
		return r.makeFolder(pathAt(0), uint32(a[2]))
	case restrict.SysMknod:
		return r.makeNode(path(0), uint32(a[1]))
	case unix.SYS_MKNODAT:
		return r.makeNode(pathAt(0), uint32(a[2]))
	case restrict.SysSymlink:
		return r.makeSymlink(a[0], path(1))
	case unix.SYS_SYMLINKAT:
		return r.makeSymlink(a[0], pathAt(1))
	case restrict.SysLink:
		return r.link(path(0).with(noFollow), path(1))
	case unix.SYS_LINKAT:
		flags := number(4) & unix.AT_EMPTY_PATH
		if number(4)&unix.AT_SYMLINK_FOLLOW == 0 {
			flags |= noFollow
		}
		return r.link(pathAt(0).with(flags), pathAt(2))
	case restrict.SysRmdir:
		return r.remove(path(0), unix.AT_REMOVEDIR)
	case restrict.SysUnlink:
		return r.remove(path(0), 0)
	case unix.SYS_UNLINKAT:
		return r.remove(pathAt(0), number(2))
	case restrict.SysRename:
		return r.rename(path(0), path(1), 0)
	case unix.SYS_RENAMEAT:
		return r.rename(pathAt(0), pathAt(2), 0)
	case unix.SYS_RENAMEAT2:
		return r.rename(pathAt(0), pathAt(2), uint(uint32(a[4])))

	case unix.SYS_TRUNCATE:
		return r.truncate(path(0), int64(a[1]))
	case restrict.SysChmod:
		return r.setMode(path(0), uint32(a[1]))
	case unix.SYS_FCHMOD:
		return r.setMode(descriptor, uint32(a[1]))
	case unix.SYS_FCHMODAT:
		return r.setMode(pathAt(0), uint32(a[2]))
	case unix.SYS_FCHMODAT2:
		return r.setMode(pathAt(0).with(number(3)), uint32(a[2]))
	case restrict.SysChown:
		return r.setOwner(path(0), number(1), number(2))
	case restrict.SysLchown:
		return r.setOwner(path(0).with(noFollow), number(1), number(2))
	case unix.SYS_FCHOWN:
		return r.setOwner(descriptor, number(1), number(2))
	case unix.SYS_FCHOWNAT:
		return r.setOwner(pathAt(0).with(number(4)), number(2), number(3))
	case restrict.SysUtime:
		return r.setTimes(path(0), a[1], inSeconds)
	case restrict.SysUtimes:
		return r.setTimes(path(0), a[1], inMicroseconds)
	case restrict.SysFutimesat:
		return r.setTimes(pathAt(0).orDescriptor(), a[2], inMicroseconds)
	case unix.SYS_UTIMENSAT:
		return r.setTimes(pathAt(0).with(number(3)).orDescriptor(), a[2], inNanoseconds)
	case unix.SYS_SETXATTR, unix.SYS_REMOVEXATTR:
		return r.setAttribute(path(0), r.Number == unix.SYS_REMOVEXATTR)
	case unix.SYS_LSETXATTR, unix.SYS_LREMOVEXATTR:
		return r.setAttribute(path(0).with(noFollow), r.Number == unix.SYS_LREMOVEXATTR)
	case unix.SYS_FSETXATTR, unix.SYS_FREMOVEXATTR:
		return r.setAttribute(descriptor, r.Number == unix.SYS_FREMOVEXATTR)

	case unix.SYS_SOCKET:
		return r.makeSocket(number(0), number(1), number(2))
	case unix.SYS_SOCKETPAIR:
		return r.makeSocketPair(number(1), a[3])
	case unix.SYS_CONNECT:
		return r.connect(number(0), r.socketAddress(a[1], number(2)))
	case unix.SYS_BIND:
		return r.bind(number(0), r.socketAddress(a[1], number(2)))
	case unix.SYS_LISTEN:
		return r.listen(number(0), number(1))
	case unix.SYS_SENDTO:
		return r.sendTo(r.socketAddress(a[4], number(5)), number(3))

	case unix.SYS_KILL:
		return r.signal(number(0), number(1))
	case unix.SYS_FCNTL:
		return r.signal(number(2), int(unix.SIGIO))
	case unix.SYS_PTRACE:
		return r.trace(number(0), number(1))
	case unix.SYS_SETPRIORITY:
		return r.setPriority(number(0)-unix.PRIO_PROCESS, number(1))
	case unix.SYS_IOPRIO_SET:
		return r.setPriority(number(0)-1, number(1))
	case unix.SYS_IOCTL:
		return r.refuse(unix.EPERM, Refusal{Want: Terminal})
	}
	switch call := uint32(r.Number); {
	case slices.Contains(keeper.CallsOnProcess, call), slices.Contains(keeper.SignalCalls, call):
		return r.actOn(number(0))
	case slices.Contains(keeper.SharingCalls, call):
		return r.refuse(unix.EPERM, Refusal{Want: SharedMemory})
	case slices.Contains(keeper.PrivilegedCalls, call):
		return r.refuse(unix.EPERM, Refusal{Want: Privileges})
	}
	return r.refuse(unix.EPERM, Refusal{Want: Sandbox})
}
