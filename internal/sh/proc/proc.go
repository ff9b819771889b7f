// Package proc runs an approved command as a child process: on a pseudo-terminal when the user has
// a terminal, with its output live and a bounded copy kept, and with everything it started ended
// along with it on a timeout or an interrupt.
package proc

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/base/worker"
)

// Terminal is the user's terminal, which the child is connected to while it runs. Once a write
// has failed, every later one must, even of nothing.
type Terminal interface {
	io.Writer
	ReadKeys(ctx context.Context, p []byte) (int, error)
	Raw() (restore func(), err error)
	Size() (columns, rows int)
	OnResize(ctx context.Context, resized func())
	CopyModes(other *os.File)
	Suspend()
}

// Runner starts commands.
type Runner struct {
	// Dir and Environ are nacre's own unless they are set.
	Dir     string
	Environ []string
	// Terminal is nil if there is none. The child then has no terminal either.
	Terminal Terminal
	// Stdin, if set, is the child's input in place of the Terminal.
	Stdin io.Reader
	// Stdout and Stderr are nil where that stream should go to the Terminal.
	Stdout, Stderr io.Writer

	// Timeout is 0 for none. If Remind is set, passing it only calls Remind.
	Timeout time.Duration
	Remind  func()

	// Confinement is nil for none. What a confined command writes to the Terminal cannot do more than draw.
	Confinement Confinement
}

// Confinement takes charge of one command, and sees to it that nothing of that outlives nacre.
type Confinement interface {
	// Wrap rewrites the command when it is ready to start.
	Wrap(*exec.Cmd)
	// Stop ends it early.
	Stop()
}

// Ending says what brought a command to its end.
type Ending int

// The endings.
const (
	Exited Ending = iota
	TimedOut
	Interrupted
)

// Result is how a command went.
type Result struct {
	Status int // as a shell reports it: 128 plus the number for a signal
	Ending Ending
	Output *Capture
}

// Run runs argv to its end. The error is only for a command that could not be started.
func (r Runner) Run(ctx context.Context, argv []string) (Result, error) {
	process, err := start(r, argv)
	if err != nil {
		return Result{}, fmt.Errorf("starting %s: %w", argv[0], err)
	}
	defer process.close()

	capture := &Capture{}
	keys := &keyboard{process: process, capture: capture, interrupts: make(chan struct{}, 1)}
	disconnect := func() {}
	if process.pty != nil {
		disconnect = keys.connect(r.Terminal)
	}
	var result Result
	var supervising worker.Group
	ended := make(chan struct{})
	supervising.Go(func() {
		defer close(ended)
		defer disconnect() // not after the relay, which a stalled reader can hold up
		result = r.supervise(ctx, process, keys, capture)
	})
	relay(process.outputs, capture, ended)
	supervising.Wait()

	var hungUp error // the command may fail on that before any signal reaches us
	if process.pty != nil {
		_, hungUp = io.WriteString(r.Terminal, capture.ScreenRepairs())
	}
	failed := result.Ending == Exited && result.Status != 0
	if failed && (result.Status == problem.StatusInterrupted || keys.justInterrupted() || hungUp != nil) {
		result = interrupt(process)
	}
	result.Output = capture
	return result, nil
}

// grace is how long a command has to obey one signal before it gets a firmer one.
const grace = 2 * time.Second

// supervise waits for the command, and ends it when it must.
func (r Runner) supervise(ctx context.Context, process *process, keys *keyboard, capture *Capture) Result {
	var status int
	exited := make(chan struct{})
	go func() {
		status = Wait(process.cmd)
		close(exited)
	}()
	var deadline <-chan time.Time
	if r.Timeout > 0 {
		deadline = time.After(r.Timeout)
	}
	for {
		select {
		case <-exited:
			return Result{Status: status}
		case <-deadline:
			if stopped := keys.suspension.take(); stopped > 0 {
				deadline = time.After(min(stopped, r.Timeout))
				continue
			}
			if r.Remind == nil {
				process.end()
				return Result{Status: problem.StatusTimedOut, Ending: TimedOut}
			}
			if !capture.IsFullScreen() { // someone working in an editor needs no reminder
				r.Remind()
			}
		case <-keys.interrupts:
			select { // the terminal has already delivered the signal
			case <-exited:
			case <-time.After(grace):
				if keys.backAtPrompt() {
					continue
				}
			}
			return interrupt(process)
		case <-ctx.Done():
			return interrupt(process)
		}
	}
}

func interrupt(process *process) Result {
	process.end()
	return Result{Status: problem.StatusInterrupted, Ending: Interrupted}
}
