//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"syscall"
	"unsafe"

	"nacre/internal/gate/restrict"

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

// startConfined starts the command from a thread that has given up its privileges. supervise runs on another
// from before the start, which may itself wait for it.
func startConfined(
	trial Trial, layers []*layer, output *os.File, supervise func(restrict.Listener),
) (pid int, err error) {
	// A collection would stop the supervisor to wait for the thread that forks, which waits for the supervisor.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	restrict.OnOwnThread(func() {
		var listener restrict.Listener
		if listener, err = confineThread(layers, filter(trial.hollows)); err == nil {
			go supervise(listener)
			pid, err = start(trial, output)
		}
	})
	return pid, err
}

// confineThread leaves an ordinary user no capabilities. Root keeps those that override the permissions of
// files, or the forecast would not be root's; they do not override a read-only mount.
func confineThread(layers []*layer, policy restrict.Program) (listener restrict.Listener, err error) {
	var kept restrict.Capabilities
	if os.Geteuid() == 0 {
		kept = 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_FOWNER | 1<<unix.CAP_FSETID
	}
	if err := restrict.DropPrivileges(kept); err != nil {
		return 0, fmt.Errorf("giving up privileges: %w", err)
	}
	if err := applyLandlock(layers); err != nil {
		return 0, fmt.Errorf("applying Landlock: %w", err)
	}
	if listener, err = restrict.Listen(policy); err != nil {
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
