//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"sync/atomic"
	"syscall"
	"unsafe"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"nacre/internal/gate/restrict"
)

// attempts are what `try NAME ARG...` does in a test's script.
var attempts = map[string]func(args []string) error{
	"list-connections": func([]string) error {
		_, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW, unix.NETLINK_SOCK_DIAG)
		return err
	},
	"truncate": func(a []string) error { return unix.Truncate(a[0], 0) },
	"read-truncate": func(a []string) error {
		_, err := unix.Open(a[0], unix.O_RDONLY|unix.O_TRUNC, 0)
		return err
	},
	"openat2": func(a []string) error {
		_, err := unix.Openat2(unix.AT_FDCWD, a[0], &unix.OpenHow{Flags: unix.O_WRONLY | unix.O_TRUNC})
		return err
	},
	"xattr": func(a []string) error { return unix.Setxattr(a[0], "user.note", []byte("x"), 0) },
	// These act on standard input, which is open only for reading.
	"fchmod": func([]string) error { return unix.Fchmod(0, 0o600) },
	"chattr": func([]string) error { return unix.IoctlSetPointerInt(0, unix.FS_IOC_SETFLAGS, 0x80040) },
	"rename": func(a []string) error { return unix.Rename(a[0], a[1]) },
	"swap": func(a []string) error {
		return unix.Renameat2(unix.AT_FDCWD, a[0], unix.AT_FDCWD, a[1], unix.RENAME_EXCHANGE)
	},
	"tmpfile": func(a []string) error {
		fd, err := unix.Open(a[0], unix.O_TMPFILE|unix.O_WRONLY, 0o644)
		if err != nil || len(a) == 1 {
			return err
		}
		_, err = unix.Write(fd, []byte("made\n"))
		return errors.Join(err, linkTo(fd, unix.AT_FDCWD, a[1]))
	},
	"race":  race,
	"probe": probeWithout,

	"dial": func(a []string) error {
		connection, err := net.Dial(a[0], a[1])
		if err == nil {
			_, err = connection.Write([]byte("x"))
		}
		return err
	},
	"serve": func(a []string) error {
		server, err := net.Listen(a[0], a[1])
		if err != nil {
			return err
		}
		_, err = net.Dial(a[0], map[bool]string{true: a[1], false: server.Addr().String()}[a[0] == "unix"])
		return errors.Join(err, server.Close())
	},
	"fast-open": func(a []string) error {
		port, _ := strconv.Atoi(a[0])
		socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
		to := &unix.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}
		return errors.Join(err, unix.Sendmsg(socket, []byte("x"), nil, to, unix.MSG_FASTOPEN))
	},
	"send-from-pair": func(a []string) error {
		ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
		return errors.Join(err, unix.Sendmsg(ends[0], []byte("x"), nil, &unix.SockaddrUnix{Name: a[0]}, 0))
	},

	"tgkill": onProcess(func(pid int) error { return unix.Tgkill(pid, pid, unix.SIGKILL) }),
	"pidfd": onProcess(func(pid int) error {
		process, err := unix.PidfdOpen(pid, 0)
		return errors.Join(err, unix.PidfdSendSignal(process, unix.SIGKILL, nil, 0))
	}),
	"sigio": onProcess(func(pid int) error {
		ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		_, ownerErr := unix.FcntlInt(uintptr(ends[0]), unix.F_SETOWN, pid)
		_, asyncErr := unix.FcntlInt(uintptr(ends[0]), unix.F_SETFL, unix.O_ASYNC)
		_, writeErr := unix.Write(ends[1], []byte("x"))
		return errors.Join(err, ownerErr, asyncErr, writeErr)
	}),
	"ptrace": onProcess(unix.PtraceAttach),
	"limit":  onProcess(func(pid int) error { return unix.Prlimit(pid, unix.RLIMIT_NOFILE, &unix.Rlimit{}, nil) }),
	"type":   func([]string) error { return unix.IoctlSetPointerInt(0, unix.TIOCSTI, 'x') },
	"terminal": func([]string) error {
		master, other, err := pty.Open()
		if err != nil {
			return err
		}
		_, err = other.WriteString("x")
		return errors.Join(err, master.Close())
	},
	"namespace": func([]string) error {
		command := exec.Command("sh", "-c", ":")
		command.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER}
		return command.Run()
	},
	"io_uring": func([]string) error {
		var parameters [120]byte
		if _, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&parameters)), 0); errno != 0 {
			return errno
		}
		return nil
	},
	"attach": onProcess(func(id int) error {
		_, err := unix.SysvShmAttach(id, 0, 0)
		return err
	}),
}

func onProcess(do func(pid int) error) func([]string) error {
	return func(args []string) error {
		pid, _ := strconv.Atoi(args[0])
		return do(pid)
	}
}

// race makes calls on a path that another thread keeps changing between two of the same length.
func race(args []string) error {
	path := append([]byte(args[0]), 0)
	var stop atomic.Bool
	defer stop.Store(true)
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	go func() {
		for turn := 0; !stop.Load(); turn ^= 1 { // the kernel copies, which the race detector does not mind
			_, _ = unix.Write(ends[1], []byte(args[turn]))
			_, _, _ = unix.Syscall(unix.SYS_READ, uintptr(ends[0]), uintptr(unsafe.Pointer(&path[0])), uintptr(len(args[0])))
		}
	}()
	here := unix.AT_FDCWD
	for range 1500 {
		at := uintptr(unsafe.Pointer(&path[0]))
		fd, _, errno := unix.Syscall6(unix.SYS_OPENAT, uintptr(here), at, unix.O_WRONLY|unix.O_TRUNC, 0, 0, 0)
		if errno == 0 {
			closeFD(int(fd))
		}
		_, _, _ = unix.Syscall(unix.SYS_FCHMODAT, uintptr(here), at, 0o666)
	}
	return nil
}

// probeWithout prints what a probe finds once the kernel refuses this process what args name.
func probeWithout(args []string) (err error) {
	if len(args) == 0 {
		fmt.Printf("%+v", Probe())
		return nil
	}
	refuse := func(errno unix.Errno, calls ...uint32) restrict.Program {
		return restrict.IfEqual(restrict.Fail(errno), calls...)
	}
	newUser := append(restrict.LoadArgument(0), restrict.IfAnyBit(restrict.Fail(unix.EPERM), unix.CLONE_NEWUSER)...)
	code := restrict.LoadNumber(restrict.Kill())
	code = append(code, map[string]restrict.Program{
		"namespaces": restrict.IfEqual(newUser, unix.SYS_CLONE),
		"landlock":   refuse(unix.ENOSYS, unix.SYS_LANDLOCK_CREATE_RULESET),
		"honesty":    refuse(0, unix.SYS_LANDLOCK_RESTRICT_SELF),
	}[args[0]]...)
	code = append(code, restrict.Allow()...)
	restrict.OnOwnThread(func() {
		_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
		if args[0] == "listener" {
			_, err = restrict.Listen(code)
		} else {
			err = restrict.Filter(code)
		}
		if err == nil {
			command := exec.Command(os.Getenv("SELF"), append([]string{"try", "probe"}, args[1:]...)...)
			command.Stdout = os.Stdout
			err = command.Run()
		}
	})
	return err
}
