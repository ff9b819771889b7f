//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// shieldSelf keeps the command from tracing this process, reading its memory and descriptors,
// inheriting them, or ending it with a signal.
func shieldSelf() error {
	// The kernel drops a signal to the first process from within its namespace, but only if it has no
	// handler, and Go installs one for each. The scheduler needs SIGURG.
	var byDefault [4]uint64 // struct sigaction
	for signal := unix.Signal(1); signal <= 64; signal++ {
		if signal == unix.SIGKILL || signal == unix.SIGSTOP || signal == unix.SIGURG {
			continue
		}
		_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION,
			uintptr(signal), uintptr(unsafe.Pointer(&byDefault)), 0, 8, 0, 0)
		if errno != 0 {
			return errno
		}
	}
	return errors.Join(
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0),
		unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC),
	)
}

// confined is a command that has started.
type confined struct {
	pid      int
	listener int // for the system calls that its filter passes on
}

// startConfined starts the command from a thread that gives up its privileges and then ends. The
// restrictions belong to that thread and what it starts, so the others can still do their work.
func startConfined(trial Trial, layers []*layer, output *os.File) (command confined, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if unix.Gettid() == os.Getpid() { // the main thread cannot end, so keep it busy and take another
			defer runtime.UnlockOSThread()
			command, err = startConfined(trial, layers, output)
		} else if command.listener, err = confineThread(layers); err == nil {
			command.pid, err = start(trial, output)
		}
	}()
	<-done
	return command, err
}

func confineThread(layers []*layer) (listener int, err error) {
	if err := errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), dropCapabilities()); err != nil {
		return 0, fmt.Errorf("giving up privileges: %w", err)
	}
	if err := applyLandlock(layers); err != nil {
		return 0, fmt.Errorf("applying Landlock: %w", err)
	}
	if listener, err = applyFilter(); err != nil {
		return 0, fmt.Errorf("filtering system calls: %w", err)
	}
	return listener, nil
}

func start(trial Trial, output *os.File) (pid int, err error) {
	env := []string{"LANGUAGE=en"} // the messages that transcript looks for, with the rest of the locale as it is
	for _, variable := range trial.Env {
		name, value, _ := strings.Cut(variable, "=")
		if name == "PATH" {
			_ = os.Setenv(name, value) // for the look-up, which fails if this does
		}
		if name != "LANGUAGE" {
			env = append(env, variable)
		}
	}
	program, err := exec.LookPath(trial.Argv[0])
	if err != nil {
		return 0, refusal{cause: err.Error()}
	}
	input, err := os.Open(os.DevNull) // the sandbox's, whose mode cannot be changed
	if err != nil {
		return 0, err
	}
	defer closeAll(input)
	// os/exec would first fork once more, to find out what the kernel can do.
	pid, err = syscall.ForkExec(program, trial.Argv, &syscall.ProcAttr{
		Env: env, Files: []uintptr{input.Fd(), output.Fd(), output.Fd()}, Sys: &syscall.SysProcAttr{Setsid: true}})
	if err != nil {
		return 0, refusal{cause: fmt.Sprintf("starting %s: %v", program, err)}
	}
	return pid, nil
}

// dropCapabilities leaves an ordinary user none. Root keeps those that override the permissions of
// files, or the forecast would not be root's; they do not override a read-only mount.
func dropCapabilities() error {
	var kept uint32
	if os.Geteuid() == 0 {
		kept = 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_FOWNER | 1<<unix.CAP_FSETID
	}
	for capability := range uintptr(64) {
		if uint64(kept)&(1<<capability) != 0 {
			continue
		}
		if err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0); errors.Is(err, unix.EINVAL) {
			break // past the last that this kernel has
		} else if err != nil {
			return err
		}
	}
	sets := [2]unix.CapUserData{{Effective: kept, Permitted: kept}} // the ambient set goes with the inheritable one
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
}

func hasCapabilities(wanted uint32) bool {
	var sets [2]unix.CapUserData
	err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
	return err == nil && sets[0].Effective&wanted == wanted
}
