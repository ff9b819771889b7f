package proc

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/charmbracelet/x/xpty"
)

// launch uses a pseudo-console only if no stream is redirected, because one takes all three.
func (p *process) launch(terminal Terminal) error {
	if terminal != nil && len(p.outputs) == 0 && p.cmd.Stdin == nil {
		if err := p.openPTY(terminal); err != nil {
			return err
		}
		return p.pty.Start(p.cmd)
	}
	for _, stream := range []*io.Writer{&p.cmd.Stdout, &p.cmd.Stderr} {
		if *stream == nil {
			if err := p.openPipe(stream, terminal); err != nil {
				return err
			}
		}
	}
	return p.cmd.Start()
}

// Wait waits for a command, and returns its status.
func Wait(command *exec.Cmd) int {
	_ = xpty.WaitProcess(context.Background(), command) // the state says all that the error would
	return command.ProcessState.ExitCode()
}

func (p *process) mode() KeyMode { return ModeOf(nil) }

// ModeOf assumes the ordinary mode, since a pseudo-console does not reveal its modes.
func ModeOf(*os.File) KeyMode { return EchoedLines }

// end kills the command and its descendants.
func (p *process) end() { EndGroup(p.cmd.Process.Pid, true) }

// EndGroup ends a process and those that it started. Windows has no gentle way.
func EndGroup(leader int, firmly bool) {
	if firmly {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader)).Run() // it fails if they are gone
	}
}

// Detach keeps Ctrl-C from a command that has yet to start.
func Detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// watcher is for systems that have sessions.
type watcher struct{}

func (*watcher) dismiss() {}
