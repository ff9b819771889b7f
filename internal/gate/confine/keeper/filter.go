//go:build linux && !android && (amd64 || arm64)

package keeper

import (
	"slices"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/restrict"
)

// firstUnknownCall is the number after the last call that this filter has been checked against.
const firstUnknownCall = unix.SYS_MSEAL + 1

// filter returns the policy for a command's system calls.
func (p Plan) filter() restrict.Program {
	refuse, own := restrict.Fail(unix.EPERM), p.unsupervisedCalls()
	if p.Has(Supervised) {
		refuse, own = restrict.Notify(), p.supervisedCalls()
	}
	var (
		allow    = restrict.Allow()
		absent   = restrict.Fail(unix.ENOSYS) // programs have a fallback for this
		ifEqual  = restrict.IfEqual
		argument = restrict.LoadArgument
	)
	refuseFlag := func(index, flag uint32, verdict restrict.Program) restrict.Program {
		return slices.Concat(argument(index), restrict.IfAnyBit(verdict, flag), allow)
	}
	noFastOpen := restrict.Fail(unix.EOPNOTSUPP) // it connects without a connect
	code := slices.Concat(
		restrict.LoadNumber(refuse),
		own,
		ifEqual(ioctls(refuse), unix.SYS_IOCTL),
		// A user namespace would give back every capability.
		ifEqual(refuseFlag(0, unix.CLONE_NEWUSER, refuse), unix.SYS_CLONE),
		ifEqual(refuseFlag(0, ^uint32(unix.CLONE_FS|unix.CLONE_FILES|unix.CLONE_SYSVSEM), refuse), unix.SYS_UNSHARE),
		ifEqual(refuseFlag(2, unix.MSG_FASTOPEN, noFastOpen), unix.SYS_SENDMSG),
		ifEqual(refuseFlag(3, unix.MSG_FASTOPEN, noFastOpen), unix.SYS_SENDTO, unix.SYS_SENDMMSG),
		ifEqual(refuse, slices.Concat(sandboxCalls, PrivilegedCalls)...),
		// These hide their arguments from a filter.
		ifEqual(absent, unix.SYS_CLONE3, unix.SYS_IO_URING_SETUP),
		ifEqual(absent, restrict.BeyondNamespaces()...),
		ifEqual(absent, unix.SYS_FANOTIFY_INIT), // file watchers try it first
		restrict.IfAtLeast(absent, firstUnknownCall))
	if !p.Has(Namespaces) {
		code = append(code, ifEqual(refuse, SharingCalls...)...)
	}
	return append(code, allow...)
}

// ioctls allows only what is known to be harmless, since a file that is open for reading takes many that
// change it.
func ioctls(refuse restrict.Program) restrict.Program {
	const (
		family              = 0xff00
		terminals, sockets  = 0x5400, 0x8900
		setOwner, setGroup  = 0x8901, 0x8902 // of a socket, to which it then sends signals
		extents, attributes = 0xc020660b, 0x801c581f
	)
	unknown := restrict.Fail(unix.ENOTTY)
	return slices.Concat(
		restrict.LoadArgument(1),
		restrict.IfEqual(refuse, unix.TIOCSTI, unix.TIOCLINUX, unix.TIOCCONS, unix.TIOCSETD),
		restrict.IfEqual(unknown, setOwner, setGroup),
		restrict.IfEqual(restrict.Allow(),
			unix.FICLONE, unix.FICLONERANGE, unix.FS_IOC_GETFLAGS, unix.RNDGETENTCNT, extents, attributes),
		restrict.KeepBits(family), restrict.IfEqual(restrict.Allow(), terminals, sockets),
		unknown)
}

// supervisedCalls passes on all that the supervisor has a handler for. It never stops a call that a
// program may expect not to fail, such as close or fork, since a signal can interrupt one that is waiting.
func (p Plan) supervisedCalls() restrict.Program {
	var (
		allow    = restrict.Allow()
		notify   = restrict.Notify()
		ifEqual  = restrict.IfEqual
		argument = restrict.LoadArgument
	)
	unlessPathOnly := func(flags uint32) restrict.Program {
		return slices.Concat(argument(flags), restrict.IfAnyBit(allow, unix.O_PATH), notify)
	}
	const changing = unix.O_ACCMODE | unix.O_CREAT | unix.O_TRUNC
	unlessReading := slices.Concat(argument(2), restrict.IfAnyBit(notify, changing), allow)
	unlessSelf := slices.Concat(argument(0), ifEqual(allow, 0), notify)
	code := slices.Concat(
		ifEqual(append(restrict.IfMadeAt(unlessReading, p.Unwatched...), unlessPathOnly(2)...), unix.SYS_OPENAT),
		ifEqual(unlessPathOnly(1), restrict.SysOpen),
		ifEqual(notify, fileCalls()...),
		ifEqual(notify, unix.SYS_SOCKET, unix.SYS_CONNECT, unix.SYS_BIND, unix.SYS_LISTEN),
		ifEqual(slices.Concat(onlyStreams(), notify), unix.SYS_SOCKETPAIR),
		ifEqual(slices.Concat(restrict.IfPointer(notify, 4), restrict.LoadNumber(notify)), unix.SYS_SENDTO),
		ifEqual(p.kills(), unix.SYS_KILL),
		ifEqual(notify, unix.SYS_PTRACE, unix.SYS_SETPRIORITY, unix.SYS_IOPRIO_SET),
		ifEqual(unlessSelf, CallsOnProcess...),
		// The supervisor could not read the memory of a process that had made itself private.
		ifEqual(slices.Concat(argument(0), ifEqual(restrict.Fail(0), unix.PR_SET_DUMPABLE), allow), unix.SYS_PRCTL),
		// The flags of the first are out of sight. Rules made with the second would not bind the supervisor.
		ifEqual(restrict.Fail(unix.ENOSYS), unix.SYS_OPENAT2, unix.SYS_LANDLOCK_CREATE_RULESET))
	if p.Has(ScopedSignals) {
		return code
	}
	owners := slices.Concat(
		argument(1), ifEqual(notify, unix.F_SETOWN), ifEqual(restrict.Fail(unix.EINVAL), unix.F_SETOWN_EX), allow)
	return slices.Concat(code,
		ifEqual(notify, SignalCalls...),
		ifEqual(owners, unix.SYS_FCNTL),
		ifEqual(restrict.Fail(unix.ENOSYS), unix.SYS_PIDFD_SEND_SIGNAL))
}

// kills leaves a signal to Landlock, where it can contain one, if the process is younger than the keeper and so
// probably the command's own. No program expects a kill to be interrupted.
func (p Plan) kills() restrict.Program {
	const negative = 1 << 31
	if !p.Has(ScopedSignals) {
		return restrict.Notify()
	}
	return slices.Concat(restrict.LoadArgument(0), restrict.IfAnyBit(restrict.Notify(), negative),
		restrict.IfAtLeast(restrict.Allow(), uint32(unix.Getpid())+1), restrict.Notify())
}

// unsupervisedCalls is for what the namespaces and mounts leave open.
func (Plan) unsupervisedCalls() restrict.Program {
	forbid := restrict.Fail(unix.EACCES)
	families := slices.Concat(
		restrict.LoadArgument(0), restrict.IfEqual(restrict.Allow(), unix.AF_INET, unix.AF_INET6), forbid)
	noSetID := func(mode uint32) restrict.Program {
		return slices.Concat(restrict.LoadArgument(mode), restrict.IfAnyBit(forbid, unix.S_ISUID), restrict.Allow())
	}
	return slices.Concat(
		restrict.IfEqual(families, unix.SYS_SOCKET),
		restrict.IfEqual(slices.Concat(onlyStreams(), forbid), unix.SYS_SOCKETPAIR),
		restrict.IfEqual(noSetID(1), restrict.SysChmod, unix.SYS_FCHMOD),
		restrict.IfEqual(noSetID(2), unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2))
}

// onlyStreams allows a pair of sockets that can reach only each other. A datagram socket can send to any
// address, in a call that a filter cannot read.
func onlyStreams() restrict.Program {
	return slices.Concat(restrict.LoadArgument(1), restrict.KeepBits(SocketType),
		restrict.IfEqual(restrict.Allow(), unix.SOCK_STREAM, unix.SOCK_SEQPACKET))
}
