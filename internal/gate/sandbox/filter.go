//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// firstX32Call is where the calls of the x32 ABI start. They share amd64's ABI number.
const firstX32Call = 0x40000000

// program is classic BPF that judges a system call. It is put together from pieces whose jumps all
// stay within themselves.
type program = []unix.SockFilter

// filter is the command's policy. It is for what the namespaces and mounts leave open.
func filter() program {
	var (
		allow     = verdict(unix.SECCOMP_RET_ALLOW)
		kill      = verdict(unix.SECCOMP_RET_KILL_PROCESS)
		supervise = verdict(unix.SECCOMP_RET_USER_NOTIF)
		forbid    = verdict(unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM))
		absent    = verdict(unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)) // programs have a fallback for this
		noFamily  = verdict(unix.SECCOMP_RET_ERRNO | uint32(unix.EAFNOSUPPORT))
	)
	// A stream socket reaches nothing until it is connected. A datagram socket can send to any address
	// in a call that a filter cannot read. The C library opens netlink for its own purposes.
	onlyStreams := slices.Concat(
		loadArgument(1), keepBits(0xf), ifEqual(allow, unix.SOCK_STREAM, unix.SOCK_SEQPACKET), supervise)
	sockets := slices.Concat(
		loadArgument(0), ifEqual(noFamily, unix.AF_NETLINK),
		ifEqual(onlyStreams, unix.AF_UNIX, unix.AF_INET, unix.AF_INET6),
		supervise)
	noUserNamespace := slices.Concat(loadArgument(0), when(unix.BPF_JSET, unix.CLONE_NEWUSER, forbid), allow)
	return slices.Concat(
		load(4), ifEqual(skip(len(kill)), nativeABI), kill, // the other ABIs number their calls differently
		load(0), when(unix.BPF_JGE, firstX32Call, kill),
		ifEqual(sockets, unix.SYS_SOCKET, unix.SYS_SOCKETPAIR),
		ifEqual(supervise, unix.SYS_CONNECT, sysRename, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2),
		// A user namespace would give back every capability.
		ifEqual(noUserNamespace, unix.SYS_CLONE, unix.SYS_UNSHARE),
		// Lowering the first process's limits would be a way to kill it.
		ifEqual(slices.Concat(loadArgument(0), ifEqual(allow, 0), forbid), unix.SYS_PRLIMIT64),
		// These hide their arguments from a filter.
		ifEqual(absent, unix.SYS_CLONE3, unix.SYS_IO_URING_SETUP),
		// These hold memory that is counted against no process.
		ifEqual(absent, unix.SYS_MEMFD_CREATE, unix.SYS_MEMFD_SECRET, unix.SYS_SHMGET, unix.SYS_MSGGET),
		// These reach parts of the kernel that have no namespace.
		ifEqual(forbid, unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_BPF,
			unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_SYSLOG),
		allow)
}

// applyFilter puts the calling thread under the filter, and returns the supervisor's descriptor.
func applyFilter() (listener int, err error) {
	code := filter()
	header := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP,
		unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return 0, errno
	}
	return int(fd), nil
}

func verdict(action uint32) program { return program{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }

// load reads a word of struct seccomp_data: the call's number is at 0, and its ABI at 4.
func load(offset uint32) program {
	return program{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

// loadArgument reads the low half, which is all that the kernel heeds of the arguments tested here.
func loadArgument(index uint32) program { return load(16 + 8*index) }

func keepBits(mask uint32) program {
	return program{{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: mask}}
}

func skip(instructions int) program {
	return program{{Code: unix.BPF_JMP | unix.BPF_JA, K: uint32(instructions)}}
}

// when runs body if the loaded word passes test against value.
func when(test uint16, value uint32, body program) program {
	return append(program{{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: uint8(len(body))}}, body...)
}

// ifEqual runs body if the loaded word is one of values.
func ifEqual(body program, values ...uint32) (code program) {
	const jumpIfEqual = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
	last := len(values) - 1
	for i, value := range values[:last] {
		code = append(code, unix.SockFilter{Code: jumpIfEqual, K: value, Jt: uint8(last - i)})
	}
	return append(code, when(unix.BPF_JEQ, values[last], body)...)
}
