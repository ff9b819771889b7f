//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"strings"
	"sync"

	"nacre/internal/gate/restrict"

	"golang.org/x/sys/unix"
)

// supervisor answers the system calls that the filter passes on. It refuses every one that concerns
// a socket, and notes the attempt, so that a command cannot hide it by discarding the error. What it
// reads from the caller's memory, which may change meanwhile, never decides whether to allow one.
type supervisor struct {
	listener restrict.Listener
	busy     sync.Mutex
	noted    string
}

// serve returns when no process is left under the filter.
func (s *supervisor) serve(ctx context.Context) {
	var c restrict.Call
	for s.listener.Receive(&c, -1) {
		if errno := s.judge(ctx, &c); errno != 0 {
			s.listener.Fail(&c, errno)
		} else {
			s.listener.Proceed(&c)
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
func (s *supervisor) judge(ctx context.Context, c *restrict.Call) (errno unix.Errno) {
	s.busy.Lock()
	defer s.busy.Unlock()
	var doubt string
	switch c.Number {
	case restrict.SysRename, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2:
		if err := prepareRename(ctx, c); err != nil {
			doubt = "the command renames a folder, which the preview could not follow: " + err.Error()
		}
	case unix.SYS_CONNECT:
		errno, doubt = refuseConnection(c.Read(c.Arguments[1], min(c.Arguments[2], unix.SizeofSockaddrUnix)))
	default:
		errno, doubt = unix.EACCES, usesNetwork
		if c.Arguments[0] == unix.AF_UNIX {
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
