//go:build linux && !android && (amd64 || arm64)

package restrict

import (
	"bytes"
	"errors"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Listener is the descriptor from which a filter's calls are received. Each waits for an answer.
type Listener int

// Call is struct seccomp_notif.
type Call struct {
	ID     uint64
	Thread uint32
	_      uint32
	Number int32
	abi    uint32
	// Address is where the program makes the call.
	Address   uint64
	Arguments [6]uint64
}

// answer is struct seccomp_notif_resp.
type answer struct {
	id           uint64
	value        int64
	negatedErrno int32
	flags        uint32
}

// gift is struct seccomp_notif_addfd.
type gift struct {
	id                        uint64
	flags, ours, _, openFlags uint32
}

// Hasten has each call and its answer handled on one CPU, where the kernel can. That is several times quicker.
func (l Listener) Hasten() {
	_ = unix.IoctlSetInt(int(l), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
}

// Receive waits for the next call. It returns false once no process is left under the filter, or the
// descriptor stop can be read. That may be -1 for none.
func (l Listener) Receive(into *Call, stop int) bool {
	for {
		waiting := [2]unix.PollFd{{Fd: int32(l), Events: unix.POLLIN}, {Fd: int32(stop), Events: unix.POLLIN}}
		if _, err := unix.Poll(waiting[:], -1); errors.Is(err, unix.EINTR) {
			continue
		}
		if waiting[0].Revents&unix.POLLIN == 0 || waiting[1].Revents != 0 {
			return false
		}
		*into = Call{}
		// It fails if the caller was interrupted meanwhile.
		if _, errno := l.exchange(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(into)); errno == 0 {
			return true
		}
	}
}

// Proceed has the kernel make the call. The caller's memory and descriptors may have changed since they were
// looked at, so this is safe only for a call that could do no harm with any others.
func (l Listener) Proceed(c *Call) {
	l.send(answer{id: c.ID, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE})
}

// Fail ends the call with that error, or with success if it is 0.
func (l Listener) Fail(c *Call, errno unix.Errno) {
	l.send(answer{id: c.ID, negatedErrno: -int32(errno)})
}

// Return ends the call with a result.
func (l Listener) Return(c *Call, value int) { l.send(answer{id: c.ID, value: int64(value)}) }

func (l Listener) send(reply answer) {
	l.exchange(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply)) // it fails if the caller was killed
}

// Give puts a copy of a descriptor in the caller, and returns its number there. With asResult it also ends
// the call, unless it fails; the thread must then have its signals blocked, since an interruption would
// leave the call answered with 0.
func (l Listener) Give(c *Call, fd int, closeOnExec, asResult bool) (int, unix.Errno) {
	given := gift{id: c.ID, ours: uint32(fd)}
	if closeOnExec {
		given.openFlags = unix.O_CLOEXEC
	}
	if asResult {
		given.flags = unix.SECCOMP_ADDFD_FLAG_SEND
	}
	return l.exchange(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&given))
}

func (l Listener) exchange(request uintptr, message unsafe.Pointer) (int, unix.Errno) {
	for {
		result, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(l), request, uintptr(message))
		if errno != unix.EINTR {
			return int(result), errno
		}
	}
}

// IsForeign reports whether the call is of another ABI, so that its number means something else.
func (c *Call) IsForeign() bool { return c.abi != nativeABI || uint32(c.Number) >= firstX32Call }

// ProcPath returns the path of an entry in the caller's folder of /proc.
func (c *Call) ProcPath(name string) string {
	return "/proc/" + strconv.Itoa(int(c.Thread)) + "/" + name
}

// Read returns up to length bytes of the caller's memory.
func (c *Call) Read(address, length uint64) []byte {
	data := make([]byte, length)
	return data[:c.transfer(unix.ProcessVMReadv, address, data)]
}

// Write reports whether it could put data in the caller's memory.
func (c *Call) Write(address uint64, data []byte) bool {
	return c.transfer(unix.ProcessVMWritev, address, data) == len(data)
}

type transfer = func(pid int, ours []unix.Iovec, theirs []unix.RemoteIovec, flags uint) (int, error)

func (c *Call) transfer(move transfer, address uint64, data []byte) int {
	if len(data) == 0 {
		return 0
	}
	ours := []unix.Iovec{{Base: &data[0], Len: uint64(len(data))}}
	moved, _ := move(int(c.Thread), ours, []unix.RemoteIovec{{Base: uintptr(address), Len: len(data)}}, 0)
	return max(moved, 0)
}

// ReadPath returns the string at an address in the caller's memory, or the error that the kernel would give.
func (c *Call) ReadPath(address uint64) (string, error) {
	const usualLength = 256
	for _, length := range []uint64{usualLength, unix.PathMax} {
		data := c.Read(address, length)
		if end := bytes.IndexByte(data, 0); end >= 0 {
			return string(data[:end]), nil
		}
		if uint64(len(data)) < length {
			return "", unix.EFAULT
		}
	}
	return "", unix.ENAMETOOLONG
}
