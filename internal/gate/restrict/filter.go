//go:build linux && !android && (amd64 || arm64)

package restrict

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// firstX32Call is where the calls of the x32 ABI start. They share amd64's ABI number.
const firstX32Call = 0x40000000

// Program is classic BPF that judges a system call. It is put together from pieces whose jumps all
// stay within themselves.
type Program = []unix.SockFilter

// Allow lets a call go ahead.
func Allow() Program { return verdict(unix.SECCOMP_RET_ALLOW) }

// Kill ends the calling process.
func Kill() Program { return verdict(unix.SECCOMP_RET_KILL_PROCESS) }

// Notify passes a call to the [Listener].
func Notify() Program { return verdict(unix.SECCOMP_RET_USER_NOTIF) }

// Fail skips a call and gives it that error. With 0 it seems to have succeeded.
func Fail(errno unix.Errno) Program { return verdict(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

func verdict(action uint32) Program { return Program{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }

// LoadNumber begins a filter by loading the call's number. A call of another ABI, which numbers them
// differently, gets the verdict foreign.
func LoadNumber(foreign Program) Program {
	const numberAt, abiAt = 0, 4 // in struct seccomp_data
	skipVerdict := Program{{Code: unix.BPF_JMP | unix.BPF_JA, K: uint32(len(foreign))}}
	return slices.Concat(
		load(abiAt), IfEqual(skipVerdict, nativeABI), foreign,
		load(numberAt), IfAtLeast(foreign, firstX32Call))
}

func load(offset uint32) Program {
	return Program{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

const argumentsAt = 16

// LoadArgument loads the low half of an argument, which is all that the kernel heeds of an int.
func LoadArgument(index uint32) Program { return load(argumentsAt + 8*index) }

// IfPointer runs body if an argument is not null.
func IfPointer(body Program, index uint32) Program {
	const anyBit = 1<<32 - 1
	return slices.Concat(
		LoadArgument(index), IfAnyBit(body, anyBit), load(argumentsAt+8*index+4), IfAnyBit(body, anyBit))
}

// IfMadeAt runs body for a call that is made at one of those addresses.
func IfMadeAt(body Program, addresses ...uint32) Program {
	const lowHalfAt, highHalfAt = 8, 12 // in struct seccomp_data
	if len(addresses) == 0 {
		return nil
	}
	return append(load(highHalfAt), IfEqual(append(load(lowHalfAt), IfEqual(body, addresses...)...), 0)...)
}

// KeepBits clears the other bits of the loaded word.
func KeepBits(mask uint32) Program {
	return Program{{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: mask}}
}

// IfAnyBit runs body if the loaded word has a bit of mask.
func IfAnyBit(body Program, mask uint32) Program { return when(unix.BPF_JSET, mask, body) }

// IfAtLeast runs body unless the loaded word is below value.
func IfAtLeast(body Program, value uint32) Program { return when(unix.BPF_JGE, value, body) }

// IfEqual runs body if the loaded word is one of values.
func IfEqual(body Program, values ...uint32) (code Program) {
	const jumpIfEqual = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
	last := len(values) - 1
	for i, value := range values[:last] {
		code = append(code, unix.SockFilter{Code: jumpIfEqual, K: value, Jt: uint8(last - i)})
	}
	return append(code, when(unix.BPF_JEQ, values[last], body)...)
}

func when(test uint16, value uint32, body Program) Program {
	return append(Program{{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: uint8(len(body))}}, body...)
}

// Filter puts the calling thread under a filter that never notifies.
func Filter(code Program) error {
	_, err := install(code, 0)
	return err
}

// Listen puts the calling thread under a filter, and returns the listener for the calls that it passes
// on. It fails with EBUSY if the thread is under such a filter already.
func Listen(code Program) (Listener, error) {
	// Once a call has been received, a signal must not have it made a second time.
	fd, err := install(code, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	return Listener(fd), err
}

func install(code Program, flags uintptr) (uintptr, error) {
	header := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP,
		unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return 0, errno
	}
	return fd, nil
}

// BeyondNamespaces returns the calls that reach parts of the kernel which have no namespace.
func BeyondNamespaces() []uint32 {
	return []uint32{
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_BPF,
		unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_SYSLOG,
	}
}
