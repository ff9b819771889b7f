//go:build unix

package proc

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/termios"
	"github.com/charmbracelet/x/xpty"
	processes "github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// launch starts the command in a session of its own, by which all its descendants can be found.
func (p *process) launch(terminal Terminal) error {
	p.cmd.ExtraFiles = []*os.File{nil, nil}
	if p.confinement == nil {
		if err := p.keep(); err != nil {
			return err
		}
	}
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: terminal != nil}
	start := (*exec.Cmd).Start
	if terminal != nil {
		if err := p.openPTY(terminal); err != nil {
			return err
		}
		childEnd := p.pty.(*xpty.UnixPty).Slave()
		p.childEnds = append(p.childEnds, childEnd)
		p.cmd.ExtraFiles[1] = childEnd
		p.cmd.SysProcAttr.Ctty = 4 // any of the first three may be redirected
		terminal.CopyModes(childEnd)
		start = p.pty.Start
	}
	if p.confinement != nil {
		p.confinement.Wrap(p.cmd)
	}
	return start(p.cmd)
}

// Wait waits for a command, and returns its status as a shell reports it.
func Wait(command *exec.Cmd) int {
	_ = command.Wait() // the state says all that the error would
	if status, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return command.ProcessState.ExitCode()
}

func (p *process) mode() KeyMode { return ModeOf(p.pty.(*xpty.UnixPty).Master()) }

// ModeOf returns how the pseudo-terminal with that master is treating keys.
func ModeOf(master *os.File) (mode KeyMode) {
	file, err := master.SyscallConn()
	if err != nil {
		return SingleKeys
	}
	_ = file.Control(func(fd uintptr) {
		modes, err := termios.GetTermios(int(fd))
		switch {
		case err != nil || modes.Lflag&unix.ICANON == 0:
			mode = SingleKeys
		case modes.Lflag&unix.ECHO == 0:
			mode = HiddenLines
		}
	})
	return mode
}

// end terminates every process of the command's session, and kills those that linger.
func (p *process) end() {
	if p.confinement != nil {
		p.confinement.Stop()
	}
	for _, signal := range []unix.Signal{unix.SIGTERM, unix.SIGKILL} {
		for _, pid := range p.members() {
			// What runs under sudo is not ours to signal, but its terminal can still interrupt it.
			if err := unix.Kill(pid, signal); errors.Is(err, unix.EPERM) && p.pty != nil {
				_, _ = p.pty.Write([]byte{ansi.ETX})
			}
			_ = unix.Kill(pid, unix.SIGCONT)
		}
		for deadline := time.Now().Add(grace); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			if len(p.members()) == 0 {
				return
			}
		}
	}
}

// members returns the session's live processes. The command's own group is not enough: timeout(1)
// and shells with job control start new ones. The watcher is left out, since nacre may die before
// it has finished with the rest.
func (p *process) members() []int {
	leader := p.cmd.Process.Pid
	pids, err := processes.Pids()
	if err != nil && unix.Kill(-leader, 0) == nil {
		return []int{-leader}
	}
	var members []int
	for _, pid := range pids {
		if session, err := unix.Getsid(int(pid)); err != nil || session != leader || p.watcher.is(int(pid)) {
			continue
		}
		if states, _ := (&processes.Process{Pid: pid}).Status(); len(states) == 0 || states[0] != processes.Zombie {
			members = append(members, int(pid))
		}
	}
	return members
}

// Detach keeps the terminal, and so Ctrl-C, from a command that has yet to start.
func Detach(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// EndGroup ends a detached process and those that it started.
func EndGroup(leader int, firmly bool) {
	signal := syscall.SIGTERM
	if firmly {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-leader, signal) // it fails if they are gone
}
