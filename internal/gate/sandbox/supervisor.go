//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// supervisor answers the system calls that the filter passes on. It refuses every one that concerns
// a socket, and notes the attempt, so that a command cannot hide it by discarding the error. What it
// reads from the caller's memory, which may change meanwhile, never decides whether to allow one.
type supervisor struct {
	listener int
	busy     sync.Mutex
	noted    string
}

// call is struct seccomp_notif.
type call struct {
	id        uint64
	thread    uint32
	_         uint32
	number    int32
	_         uint32
	_         uint64
	arguments [6]uint64
}

// answer is struct seccomp_notif_resp.
type answer struct {
	id           uint64
	_            int64
	negatedErrno int32
	flags        uint32
}

// serve returns when no process is left under the filter.
func (s *supervisor) serve(ctx context.Context) {
	for {
		waiting := []unix.PollFd{{Fd: int32(s.listener), Events: unix.POLLIN}}
		if _, err := unix.Poll(waiting, -1); errors.Is(err, unix.EINTR) {
			continue
		} else if waiting[0].Revents&unix.POLLIN == 0 {
			return
		}
		var c call
		if !s.exchange(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&c)) {
			continue // the caller was interrupted
		}
		reply := answer{id: c.id, negatedErrno: -int32(s.judge(ctx, &c))}
		if reply.negatedErrno == 0 {
			reply.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
		}
		s.exchange(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply))
	}
}

func (s *supervisor) exchange(request uintptr, message unsafe.Pointer) (ok bool) {
	for {
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(s.listener), request, uintptr(message))
		if errno != unix.EINTR {
			return errno == 0
		}
	}
}

// doubt returns the first reason found to distrust the trial, or "". Once serve's context has ended
// and doubt has returned, the supervisor changes no more files.
func (s *supervisor) doubt() string {
	s.busy.Lock()
	defer s.busy.Unlock()
	return s.noted
}

// judge returns the error that the call fails with, or 0 to let it go ahead.
func (s *supervisor) judge(ctx context.Context, c *call) (errno unix.Errno) {
	s.busy.Lock()
	defer s.busy.Unlock()
	var doubt string
	switch c.number {
	case sysRename, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2:
		if err := prepareRename(ctx, c); err != nil {
			doubt = "the command renames a folder, which the preview could not follow: " + err.Error()
		}
	case unix.SYS_CONNECT:
		errno, doubt = refuseConnection(c.read(c.arguments[1], min(c.arguments[2], unix.SizeofSockaddrUnix)))
	default:
		errno, doubt = unix.EACCES, usesNetwork
		if c.arguments[0] == unix.AF_UNIX {
			doubt = "the command opens a socket to talk to another program, which a preview does not allow"
		}
	}
	s.noted = cmp.Or(s.noted, doubt)
	return errno
}

const usesNetwork = "the command uses the network, which a preview does not have"

func refuseConnection(address []byte) (errno unix.Errno, doubt string) {
	if len(address) <= 2 || binary.NativeEndian.Uint16(address) != unix.AF_UNIX {
		return unix.ENETUNREACH, usesNetwork
	}
	path := unix.ByteSliceToString(address[2:])
	if path == "" {
		path = "@" + unix.ByteSliceToString(address[3:])
	}
	// The C library asks these for the names of users and groups, and does without them.
	nameServices := []string{
		"/run/nscd/", "/run/systemd/userdb/", "/lib/sss/pipes/nss", "/run/samba/winbindd/", "/run/nslcd/",
	}
	for _, service := range nameServices {
		if strings.HasPrefix(strings.TrimPrefix(path, "/var"), service) {
			return unix.ENOENT, ""
		}
	}
	doubt = fmt.Sprintf("the command talks to another program through the socket %s, which a preview does not allow",
		path)
	return unix.EACCES, doubt
}

// read returns up to length bytes of the caller's memory.
func (c *call) read(address, length uint64) []byte {
	data := make([]byte, length+1) // so that there is a first byte to point at
	into := []unix.Iovec{{Base: &data[0], Len: length}}
	from := []unix.RemoteIovec{{Base: uintptr(address), Len: int(length)}}
	n, _ := unix.ProcessVMReadv(int(c.thread), into, from, 0)
	return data[:max(n, 0)]
}
