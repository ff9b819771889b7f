//go:build unix

package proc

import (
	"errors"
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
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: terminal != nil}
	if terminal == nil {
		return p.cmd.Start()
	}
	if err := p.openPTY(terminal); err != nil {
		return err
	}
	childEnd := p.pty.(*xpty.UnixPty).Slave()
	p.childEnds = append(p.childEnds, childEnd)
	terminal.CopyModes(childEnd)
	return p.pty.Start(p.cmd)
}

func (p *process) wait() int {
	_ = p.cmd.Wait() // the state says all that the error would
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return p.cmd.ProcessState.ExitCode()
}

// ctrlCInterrupts reports whether the child's terminal is in its ordinary line mode.
func (p *process) ctrlCInterrupts() (interrupts bool) {
	_ = p.pty.(*xpty.UnixPty).Control(func(fd uintptr) {
		modes, err := termios.GetTermios(int(fd))
		interrupts = err == nil && modes.Lflag&unix.ISIG != 0 && modes.Lflag&unix.ICANON != 0
	})
	return interrupts
}

// end terminates every process of the command's session, and kills those that linger.
func (p *process) end() {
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
// and shells with job control start new ones.
func (p *process) members() []int {
	leader := p.cmd.Process.Pid
	pids, err := processes.Pids()
	if err != nil && unix.Kill(-leader, 0) == nil {
		return []int{-leader}
	}
	var members []int
	for _, pid := range pids {
		if session, err := unix.Getsid(int(pid)); err != nil || session != leader {
			continue
		}
		if states, _ := (&processes.Process{Pid: pid}).Status(); len(states) == 0 || states[0] != processes.Zombie {
			members = append(members, int(pid))
		}
	}
	return members
}
