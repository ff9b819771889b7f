//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"nacre/internal/base/problem"
	"nacre/internal/gate/restrict"
)

func serve(flag string, args []string) int {
	if flag == probeFlag {
		return tryToEscape(args)
	}
	p, ok := parsePlan(args)
	if !ok {
		return problem.StatusUsage
	}
	return p.keep()
}

// keep is the keeper's whole life. It returns the command's status.
func (p plan) keep() int {
	stops := make(chan os.Signal, 1)
	command, err := p.start(stops)
	if err != nil {
		tell(sentFailure, err.Error(), nil)
		return problem.StatusNotRun
	}
	abandoned := make(chan struct{})
	go func() {
		_, _ = receive(channelFD, nil) // nacre sends nothing more, so this returns when it dies
		close(abandoned)
	}()
	status, lingered := outlive(command, stops, abandoned)
	if lingered {
		tell(sentLingering, "", nil)
	}
	if p.has(ownNetwork) && hadNoRoute() {
		tell(sentNoRoute, "", nil)
	}
	if isClosed(abandoned) {
		removeTree(p.temp)
	}
	return status
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

func tell(kind byte, text string, rights []byte) {
	_ = unix.Sendmsg(channelFD, append([]byte{kind}, text...), rights, nil, unix.MSG_NOSIGNAL) // nacre may have died
}

// start returns the command's process ID. Signals that would end the keeper go to stops from then on.
func (p plan) start(stops chan<- os.Signal) (command int, err error) {
	passed := p.passedDescriptors()
	err = errors.Join(
		unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0),
		// For a moment a thread of the keeper's is under the command's rules, and so open to being traced by it.
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0),
		unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC))
	if err == nil && p.has(ownNetwork) {
		err = raiseLoopback()
	}
	if err == nil && !p.has(supervised) {
		err = arrange(p.mounts)
	}
	if err != nil {
		return 0, err
	}
	signal.Notify(stops, unix.SIGTERM, unix.SIGHUP, unix.SIGINT, unix.SIGQUIT)
	if message, _ := receive(channelFD, nil); len(message) == 0 { // it comes once the rules are complete
		return 0, errors.New("nacre has gone")
	}
	restrict.OnOwnThread(func() {
		if err = p.confineThread(); err == nil {
			command, err = p.execute(passed)
		}
	})
	return command, err
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer closeFD(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return os.NewSyscallError("starting a loopback", unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
}

// hadNoRoute reports whether anything in this network namespace was sent to an address outside it.
func hadNoRoute() bool {
	counters, _ := os.ReadFile("/proc/self/net/snmp") // without them, connections are still reported
	names, rest, _ := strings.Cut(string(counters), "\n")
	values, _, _ := strings.Cut(rest, "\n")
	column, counts := slices.Index(strings.Fields(names), "OutNoRoutes"), strings.Fields(values)
	return column > 0 && column < len(counts) && counts[column] != "0"
}

func (p plan) confineThread() error {
	var kept restrict.Capabilities
	if p.has(overridesModes) {
		kept = 1 << unix.CAP_DAC_OVERRIDE
	}
	if err := restrict.DropPrivileges(kept); err != nil {
		return fmt.Errorf("giving up privileges: %w", err)
	}
	if err := (restrict.Ruleset{FD: rulesetFD}).Apply(); err != nil {
		return fmt.Errorf("applying Landlock: %w", err)
	}
	if !p.has(supervised) {
		tell(sentReady, "0", nil)
		return os.NewSyscallError("filtering system calls", restrict.Filter(p.filter()))
	}
	listener, err := restrict.Listen(p.filter())
	if err != nil {
		return fmt.Errorf("filtering system calls: %w", err)
	}
	tell(sentReady, strconv.Itoa(os.Getpid()), unix.UnixRights(int(listener)))
	return unix.Close(int(listener))
}

// execute starts the command in a process group of its own, so that no signal to that reaches the keeper.
func (p plan) execute(descriptors []uintptr) (int, error) {
	attributes := &syscall.ProcAttr{
		Env: os.Environ(), Files: descriptors,
		Sys: &syscall.SysProcAttr{Setpgid: true, Foreground: p.has(hasTerminal), Ctty: terminalFD},
	}
	if filepath.IsAbs(p.argv[0]) {
		if pid, err := syscall.ForkExec(p.argv[0], p.argv, attributes); err == nil {
			return pid, nil
		}
	}
	// The shell searches the PATH, and fails in the words and with the status that people know.
	return syscall.ForkExec("/bin/sh", slices.Concat([]string{"sh", "-c", `exec "$@"`, "sh"}, p.argv), attributes)
}

// receive returns the next message on a channel, which is empty once the other end has closed. It puts any
// descriptor that came with the message in passed.
func receive(channel int, passed *int) ([]byte, error) {
	message, control := make([]byte, 1024), make([]byte, unix.CmsgSpace(4))
	for {
		length, controlLength, _, _, err := unix.Recvmsg(channel, message, control, unix.MSG_CMSG_CLOEXEC)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil || controlLength == 0 || passed == nil {
			return message[:max(length, 0)], err
		}
		header, data, _, err := unix.ParseOneSocketControlMessage(control[:controlLength])
		if err != nil {
			return nil, err
		}
		descriptors, err := unix.ParseUnixRights(&unix.SocketControlMessage{Header: header, Data: data})
		if err != nil {
			return nil, err
		}
		*passed = descriptors[0]
		return message[:length], nil
	}
}
