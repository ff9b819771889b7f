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
		if _, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&byDefault)), 0, 8, 0, 0); errno != 0 {
			return errno
		}
	}
	return errors.Join(unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0), unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC))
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
	for _, variable := range trial.Env {
		if path, found := strings.CutPrefix(variable, "PATH="); found {
			_ = os.Setenv("PATH", path) // for the look-up, which fails if this does
		}
	}
	// Its input is opened here, so it is the sandbox's /dev/null, whose mode cannot be changed.
	command := exec.Command(trial.Argv[0], trial.Argv[1:]...)
	command.Env, command.Stdout, command.Stderr = inEnglish(trial.Env), output, output
	command.SysProcAttr = &unix.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return 0, refusal{cause: err.Error()}
	}
	return command.Process.Pid, nil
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
	return unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0]) == nil && sets[0].Effective&wanted == wanted
}

// applyLandlock, where the kernel has it, allows writing only in the layers and /dev, and signals
// only among the command's own processes. It is what stops a write to a FIFO that has no veil.
func applyLandlock(layers []*layer) error {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return nil
	}
	const writing = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_MAKE_DIR |
		unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SYM | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK
	handled := unix.LandlockRulesetAttr{Handled_access_fs: writing}
	if version >= 6 {
		handled.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return errno
	}
	devices, err := hold("/dev")
	defer closeAll(handle(ruleset), devices)
	if err != nil {
		return err
	}
	allowed := []handle{devices}
	for _, l := range layers {
		allowed = append(allowed, l.root)
	}
	for _, folder := range allowed {
		rule := unix.LandlockPathBeneathAttr{Allowed_access: writing, Parent_fd: int32(folder)}
		if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
			return errno
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
