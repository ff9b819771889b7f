//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"slices"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/restrict"
)

// filter is the command's policy. It is for what the namespaces and mounts leave open.
func filter(watchesOpens bool) restrict.Program {
	var (
		allow     = restrict.Allow()
		supervise = restrict.Notify()
		forbid    = restrict.Fail(unix.EPERM)
		absent    = restrict.Fail(unix.ENOSYS) // programs have a fallback for this
		ifEqual   = restrict.IfEqual
		argument  = restrict.LoadArgument
	)
	// A stream socket reaches nothing until it is connected. A datagram socket can send to any address
	// in a call that a filter cannot read. The C library opens netlink for its own purposes.
	onlyStreams := slices.Concat(
		argument(1), restrict.KeepBits(0xf), ifEqual(allow, unix.SOCK_STREAM, unix.SOCK_SEQPACKET), supervise)
	sockets := slices.Concat(
		argument(0), ifEqual(restrict.Fail(unix.EAFNOSUPPORT), unix.AF_NETLINK),
		ifEqual(onlyStreams, unix.AF_UNIX, unix.AF_INET, unix.AF_INET6),
		supervise)
	noUserNamespace := slices.Concat(argument(0), restrict.IfAnyBit(forbid, unix.CLONE_NEWUSER), allow)
	ifChanging := func(flags uint32) restrict.Program {
		return slices.Concat(argument(flags), restrict.IfAnyBit(supervise, changingFlags), allow)
	}
	supervised := []uint32{unix.SYS_CONNECT}
	for _, call := range changingCalls() {
		if call.does != opens {
			supervised = append(supervised, call.number)
		}
	}
	if watchesOpens {
		supervised = append(supervised, openingCalls()...)
	}
	return slices.Concat(
		restrict.LoadNumber(restrict.Kill()),
		ifEqual(sockets, unix.SYS_SOCKET, unix.SYS_SOCKETPAIR),
		ifEqual(supervise, supervised...),
		ifEqual(ifChanging(1), restrict.SysOpen),
		ifEqual(ifChanging(2), unix.SYS_OPENAT),
		// A user namespace would give back every capability.
		ifEqual(noUserNamespace, unix.SYS_CLONE, unix.SYS_UNSHARE),
		// Lowering the first process's limits would be a way to kill it.
		ifEqual(slices.Concat(argument(0), ifEqual(allow, 0), forbid), unix.SYS_PRLIMIT64),
		// These hide their arguments from a filter.
		ifEqual(absent, unix.SYS_CLONE3, unix.SYS_IO_URING_SETUP),
		// These hold memory that is counted against no process.
		ifEqual(absent, unix.SYS_MEMFD_CREATE, unix.SYS_MEMFD_SECRET, unix.SYS_SHMGET, unix.SYS_MSGGET),
		ifEqual(forbid, restrict.BeyondNamespaces()...),
		allow)
}
