//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// probe does one thing that a shell cannot, to a target that the test made.
func probe(action, target string) error {
	switch action {
	case "unix", "unixgram", "tcp", "udp":
		connection, err := net.Dial(action, target)
		if err == nil {
			_, err = connection.Write([]byte("x"))
		}
		return err
	case "socketpair":
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
		if err != nil {
			return err
		}
		return unix.Sendto(pair[0], []byte("x"), 0, &unix.SockaddrUnix{Name: target})
	case "read", "write":
		file, err := unix.Open(target, map[string]int{"read": unix.O_RDONLY, "write": unix.O_WRONLY}[action]|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
		if err == nil {
			_, err = map[string]func(int, []byte) (int, error){"read": unix.Read, "write": unix.Write}[action](file, []byte("x"))
		}
		return err
	case "rename":
		from, to, _ := strings.Cut(target, ",")
		return os.Rename(from, to)
	case "exchange":
		from, to, _ := strings.Cut(target, ",")
		return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_EXCHANGE)
	case "attribute":
		return unix.Setxattr(target, "user.note", []byte("x"), 0)
	case "namespace":
		command := exec.Command("sh", "-c", ":")
		command.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER}
		return command.Run()
	case "x32":
		_, _, errno := unix.Syscall(x32Calls|unix.SYS_GETPID, 0, 0, 0)
		return errno
	case "allocate":
		held := make([]byte, 96<<20)
		for i := 0; i < len(held); i += 4096 {
			held[i] = 1
		}
		time.Sleep(patience)
		runtime.KeepAlive(held)
		return nil
	case "parent":
		return reachFirstProcess()
	case "preview":
		report, err := Trial{Argv: []string{"sh", "-c", target}, Env: os.Environ(), Limits: roomy}.Run(context.Background())
		fmt.Print(report.Output, report.Reason)
		return err
	}
	return errors.New("no such probe")
}

// reachFirstProcess prints each way in which it could control the sandbox's first process.
func reachFirstProcess() error {
	if name, _ := os.ReadFile("/proc/1/cmdline"); !strings.Contains(string(name), childFlag) {
		return errors.New("not in the sandbox")
	}
	_, memory := os.Open("/proc/1/mem")
	_, report := os.OpenFile("/proc/1/fd/4", os.O_WRONLY, 0)
	for way, err := range map[string]error{
		"memory": memory, "report": report, "trace": unix.PtraceSeize(1),
		"limits": unix.Prlimit(1, unix.RLIMIT_NOFILE, &unix.Rlimit{}, nil),
	} {
		if err == nil {
			fmt.Println("reached", way)
		}
	}
	for signal := unix.Signal(1); signal < 32; signal++ {
		_ = unix.Kill(1, signal) // the report shows that it lived
	}
	return nil
}

// x32Calls is the bit that marks a call of the x32 ABI.
const x32Calls = 0x40000000
