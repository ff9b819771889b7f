//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"nacre/internal/gate/restrict"

	"golang.org/x/sys/unix"
)

// supervisor answers the system calls that the filter passes on. It refuses every one that concerns
// a socket. It notes those, and changes to what is read-only, so that a command cannot hide them by
// discarding the error. What it reads from the caller's memory, which may change meanwhile, never
// decides whether to allow a call.
type supervisor struct {
	busy         sync.Mutex
	moves        *moves
	noted        string
	needsHollows bool
}

// serve returns when no process is left under the filter.
func (s *supervisor) serve(ctx context.Context, listener restrict.Listener) {
	listener.Hasten()
	var c restrict.Call
	for listener.Receive(&c, -1) {
		if errno := s.judge(ctx, &c); errno != 0 {
			listener.Fail(&c, errno)
		} else {
			listener.Proceed(&c)
		}
	}
}

// findings returns the first reason found to distrust the trial, or "", and whether the trial was stopped for want
// of hollow files. Once serve's context has ended and findings has returned, the supervisor changes nothing more.
func (s *supervisor) findings() (doubt string, needsHollows bool) {
	s.busy.Lock()
	defer s.busy.Unlock()
	return s.noted, s.needsHollows
}

// judge returns the error that the call fails with, or 0 to let it go ahead.
func (s *supervisor) judge(ctx context.Context, c *restrict.Call) (errno unix.Errno) {
	s.busy.Lock()
	defer s.busy.Unlock()
	if ctx.Err() != nil {
		return unix.EINTR
	}
	var doubt string
	if s.noted == "" {
		if path := s.moves.view.changeOutside(c); path != "" {
			doubt = "the command changes " + path + ", which is read-only in a preview"
		}
	}
	switch c.Number {
	case restrict.SysRename, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2:
		err := s.moves.prepareRename(ctx, c)
		if errors.Is(err, errNeedsHollows) {
			s.needsHollows = true
			killTheCommand()
		} else if err != nil {
			doubt = "the command renames a folder, which the preview could not follow: " + err.Error()
		}
	case unix.SYS_CONNECT:
		errno, doubt = refuseConnection(c.Read(c.Arguments[1], min(c.Arguments[2], unix.SizeofSockaddrUnix)))
	case unix.SYS_SOCKET, unix.SYS_SOCKETPAIR:
		errno, doubt = unix.EACCES, usesNetwork
		switch c.Arguments[0] {
		case unix.AF_UNIX:
			doubt = "the command opens a socket to talk to another program, which a preview does not allow"
		case unix.AF_INET6: // libcurl makes one to learn whether there is IPv6. A real use goes on with IPv4.
			errno, doubt = unix.EAFNOSUPPORT, ""
		}
	default:
		if slices.Contains(openingCalls(), uint32(c.Number)) && s.moves.prepareOpen(c) != nil {
			errno, doubt = unix.EIO, "the command opens a file that it has renamed, which the preview could not copy"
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
	if restrict.IsNameService(path) {
		return unix.ENOENT, ""
	}
	doubt = fmt.Sprintf("the command talks to another program through the socket %s, which a preview does not allow",
		path)
	return unix.EACCES, doubt
}
