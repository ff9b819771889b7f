//go:build linux && !android && (amd64 || arm64)

package keeper

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/procfs"
	"nacre/internal/gate/restrict"
)

const nacre = Channel(ChannelFD)

func init() { //nolint:gochecknoinits // see the package's comment
	if p, isKeeper := parsePlan(os.Args[min(1, len(os.Args)):]); isKeeper {
		os.Exit(p.keep())
	}
}

// keep returns the command's status.
func (p Plan) keep() int {
	command, err := p.start()
	if err != nil {
		nacre.Send(Message{Kind: Failed, Text: err.Error()})
		return 1
	}
	stopped, abandoned := make(chan struct{}), make(chan struct{})
	go func() {
		stop := sync.OnceFunc(func() { close(stopped) })
		for message, _ := nacre.Receive(); message.Kind == Stop; message, _ = nacre.Receive() {
			stop()
		}
		close(abandoned)
	}()
	status, lingered := outlive(command, stopped, abandoned)
	if lingered {
		nacre.Send(Message{Kind: Lingered})
	}
	if p.Has(OwnNetwork) && hadNoRoute() {
		nacre.Send(Message{Kind: HadNoRoute})
	}
	// This cannot be left to nacre, whose death may have ended the command before the channel shows it.
	if RemoveTree(p.Temp) {
		nacre.Send(Message{Kind: RemovedTemp})
	}
	return status
}

// start returns the command's process ID.
func (p Plan) start() (command int, err error) {
	passed := p.passedDescriptors()
	err = errors.Join(
		ignore(unix.SIGTERM, unix.SIGHUP, unix.SIGINT, unix.SIGQUIT),
		unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0),
		// For a moment a thread of the keeper's is under the command's rules, and so open to being traced by it.
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0),
		unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC))
	if err == nil && p.Has(OwnNetwork) {
		err = failed("starting a loopback", raiseLoopback())
	}
	if err == nil && !p.Has(Supervised) {
		err = arrange(p.Mounts)
	}
	if err != nil {
		return 0, err
	}
	restrict.OnOwnThread(func() {
		if err = p.confineThread(); err == nil {
			command, err = p.execute(passed)
		}
	})
	return command, err
}

// failed says what an error came of. It passes nil on.
func failed(doing string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", doing, err)
}

// ignore leaves the command as it would be, since Go resets in a child each signal that it believes it handles.
func ignore(signals ...unix.Signal) error {
	const ignored, maskSize = 1, 8
	action := struct{ handler, flags, restorer, mask uint64 }{handler: ignored}
	for _, signal := range signals {
		_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION,
			uintptr(signal), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0)
		if errno != 0 {
			return errno
		}
	}
	return nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request), unix.Close(socket))
}

// hadNoRoute reports whether anything in this network namespace was sent to an address outside it.
func hadNoRoute() bool {
	names, rest, _ := strings.Cut(procfs.Text("/proc/self/net/snmp"), "\n")
	values, _, _ := strings.Cut(rest, "\n")
	column, counts := slices.Index(strings.Fields(names), "OutNoRoutes"), strings.Fields(values)
	return column > 0 && column < len(counts) && counts[column] != "0"
}

// confineThread leaves Landlock until last, since nacre is still adding to its rules.
func (p Plan) confineThread() error {
	var kept restrict.Capabilities
	if p.Has(OverridesModes) {
		kept = 1 << unix.CAP_DAC_OVERRIDE
	}
	if err := restrict.DropPrivileges(kept); err != nil {
		return failed("giving up privileges", err)
	}
	if err := p.installFilter(); err != nil {
		return failed("filtering system calls", err)
	}
	if message, _ := nacre.Receive(); message.Kind != Start {
		return errors.New("nacre has gone")
	}
	return failed("applying Landlock", restrict.Ruleset{FD: RulesetFD}.Apply())
}

func (p Plan) installFilter() error {
	done := Message{Kind: Filtered, Text: strconv.Itoa(unix.Getpid())}
	if !p.Has(Supervised) {
		nacre.Send(done)
		return restrict.Filter(p.filter())
	}
	listener, err := restrict.Listen(p.filter())
	if err != nil {
		return err
	}
	done.Descriptors = []int{int(listener)}
	nacre.Send(done)
	return unix.Close(int(listener))
}

// execute starts the command in a process group of its own, so that no signal to that reaches the keeper.
func (p Plan) execute(descriptors []uintptr) (int, error) {
	attributes := &syscall.ProcAttr{
		Env: unix.Environ(), Files: descriptors,
		Sys: &syscall.SysProcAttr{Setpgid: true, Foreground: p.Has(HasTerminal), Ctty: TerminalFD},
	}
	if strings.HasPrefix(p.Command[0], "/") {
		if pid, err := syscall.ForkExec(p.Command[0], p.Command, attributes); err == nil {
			return pid, nil
		}
	}
	// The shell searches the PATH, and fails in the words and with the status that people know.
	return syscall.ForkExec("/bin/sh", slices.Concat([]string{"sh", "-c", `exec "$@"`, "sh"}, p.Command), attributes)
}
