// Package live runs the user's own interactive shell on a pseudo-terminal. It relays keys and output
// untouched, learns from hooks in the shell how each command went, and lets its caller use the terminal
// and the shell while that waits for its next prompt.
package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/sh/host"
	"nacre/internal/sh/proc"
	"nacre/internal/term"
)

// Session is a running shell. Its methods are for one goroutine.
type Session struct {
	// Token must be kept from anything that could send it back.
	Token string

	started       host.Shell
	terminal      *term.Terminal
	command       *exec.Cmd
	folder        string
	master, slave *os.File
	follower      *follower
	keyboard      keyboard
	requests      *os.File
	replies       *replies

	// terminalDir is the folder that the terminal takes the shell to be in, or "" if it cannot be told.
	terminalDir string

	// showing is locked while output goes to the screen, and from a call for help until it is answered.
	showing    sync.Mutex
	lentInside *Inside
	toType     []byte
	stirred    chan struct{}

	turns           chan Turn
	exited, drained chan struct{}
	status          int

	waiting  string // the ID for requests, while the shell serves them
	loan     *term.Loan
	giveBack func() // ends the terminal's present mode
	stop     func()
}

// Start starts the shell. The caller must Close it.
func Start(options Options) (*Session, error) {
	s := &Session{
		started: options.Workspace.Shell, terminal: options.Terminal,
		turns: make(chan Turn, 16), exited: make(chan struct{}), drained: make(chan struct{}),
		stirred: make(chan struct{}, 1),
	}
	var (
		err     error
		replies *os.File
	)
	if s.folder, s.Token, err = options.prepare(); err == nil {
		s.requests, err = openPipe(filepath.Join(s.folder, "requests"))
	}
	if err == nil {
		replies, err = openPipe(filepath.Join(s.folder, "replies"))
	}
	s.command = options.command(s.folder)
	if err == nil {
		s.master, s.slave, err = launch(s.command, s.terminal)
	}
	if err != nil {
		_ = os.RemoveAll(s.folder)
		return nil, fmt.Errorf("starting %s: %w", s.started.Name, err)
	}
	if options.Workspace.Getenv("TERM") != "dumb" {
		s.terminalDir, _ = filepath.Abs(options.Workspace.Dir) // it fails only if the folder has gone
	}
	options.prepareRest(s.folder, s.Token)
	s.replies = readReplies(replies, s.Token)
	s.follower = &follower{name: s.started.Name}
	s.keyboard.start(s, []byte(options.FixKey))
	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	go s.terminal.OnResize(ctx, func() { resize(s.master, s.terminal) })
	go s.relay(ctx, s.terminal)
	if room := titleRoom(); room != nil && options.Workspace.Getenv("TMUX") != "" {
		go s.mirrorForeground(ctx, room)
	}
	go func() {
		s.status = proc.Wait(s.command)
		close(s.exited)
	}()
	s.connect()
	return s, nil
}

// Name returns the shell's name, which changes if the user execs another.
func (s *Session) Name() string {
	name, _ := s.follower.shell()
	return name
}

// ErrExited reports that the shell has ended.
var ErrExited = errors.New("the shell has exited")

// Next lets the user work until a line has finished. If Waits is then true, the shell holds its prompt
// back until the next call.
func (s *Session) Next(ctx context.Context) (Turn, error) {
	if s.lentInside != nil {
		s.returnInside()
	}
	if s.loan != nil {
		s.giveBack()
		if len(s.loan.Typed) > 0 {
			s.keyboard.replay(s.loan.Typed)
		}
		s.connect()
	}
	s.release()
	return s.await(ctx)
}

func (s *Session) await(ctx context.Context) (Turn, error) {
	select {
	case turn := <-s.turns:
		if turn.kind == markWaiting || turn.kind == markCarry {
			s.waiting = turn.id
		}
		if turn.Dir != "" {
			_ = os.Chdir(turn.Dir) // for tmux and terminals that look at their own process to find the folder
		}
		if turn.Inside != nil {
			s.lendInside(turn.Inside)
		}
		return turn, nil
	case <-s.exited:
		return Turn{}, ErrExited
	case <-ctx.Done():
		return Turn{}, context.Cause(ctx)
	}
}

// Waits reports whether the shell is holding its prompt back, which Borrow, RunApproved and the queries need.
func (s *Session) Waits() bool { return s.waiting != "" }

// Borrow takes the terminal for a dialogue, until the next call of Next. The loan begins with what was
// typed ahead, and the shell gets what it ends with.
func (s *Session) Borrow() *term.Loan {
	if s.loan == nil {
		s.borrow(&term.Loan{})
	}
	return s.loan
}

func (s *Session) borrow(loan *term.Loan) {
	loan.Typed = append(loan.Typed, term.WithoutReports(s.keyboard.pause())...)
	s.giveBack()
	s.loan = loan
	s.giveBack = s.terminal.Borrow(loan)
	if s.follower.isAtLineStart() {
		s.terminal.NoteLineStart()
	}
}

func (s *Session) connect() {
	s.loan = nil
	var err error
	if s.giveBack, err = s.terminal.Raw(); err != nil {
		s.giveBack = func() {} // the terminal is gone, and the hang-up will end the session
	}
	s.keyboard.resume()
}

// Interrupt passes on a SIGINT that nacre was sent.
func (s *Session) Interrupt() { s.keyboard.send([]byte{ctrlC}) }

// Close hangs up on the shell if it is still running, and restores the terminal. The error has the
// shell's exit status.
func (s *Session) Close() error {
	const patience = 2 * time.Second
	s.release()
	if s.lentInside != nil {
		s.showing.Unlock()
	}
	for _, signal := range []os.Signal{syscall.SIGHUP, os.Kill} {
		_ = s.command.Process.Signal(signal) // it fails if the shell has exited
		select {
		case <-s.exited:
		case <-time.After(patience):
		}
	}
	go s.keyboard.stop() // it may be stuck behind a paste that nothing will read
	s.stop()
	_ = s.slave.Close()
	select {
	case <-s.drained:
	case <-time.After(patience / 10): // a job that was left running has the terminal open
	}
	_, _ = io.WriteString(s.terminal, s.follower.repairs())
	s.giveBack()
	_ = os.RemoveAll(s.folder)

	if _, version := s.follower.shell(); version != "" {
		return problem.Usage("bash "+version+" is too old for the assisted shell, which needs 5.1 or later",
			"install a newer bash, or run `nacre shell zsh`; `nacre init bash` works with this one")
	}
	<-s.exited
	if s.status == 0 {
		return nil
	}
	return problem.Exit(s.status)
}
