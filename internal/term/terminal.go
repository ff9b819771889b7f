package term

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	xterm "golang.org/x/term"

	"nacre/internal/base/problem"
)

// Terminal is the controlling terminal, where questions are asked and a running command is typed to.
type Terminal struct {
	*Output
	in      *os.File
	streams *Streams
	typed   []byte // read, and not yet taken as keys
	loan    *Loan
	unhush  func() // nil unless it is hushed

	lastLetter time.Time // as in a selector
}

func (s *Streams) openTerminal() *Terminal {
	in, out, err := openConsole()
	if err != nil || !isTerminal(in) {
		return nil
	}
	return &Terminal{Output: s.screen.output(out), in: in, streams: s}
}

// Write passes a running command's output through unfiltered.
func (t *Terminal) Write(p []byte) (int, error) { return t.Unfiltered().Write(p) }

// ReadKeys waits for input until ctx ends. Once it has returned, nothing is left reading.
func (t *Terminal) ReadKeys(ctx context.Context, p []byte) (int, error) {
	n, err := readUntil(ctx, t.in, p)
	if n == 0 && ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	if t.loan != nil && n > 0 {
		n = copy(p, WithoutReports(p[:n]))
		if n == 0 {
			return t.ReadKeys(ctx, p)
		}
	}
	return n, t.orHungUp(err)
}

const errHungUp = problem.Exit(128 + int(syscall.SIGHUP))

// orHungUp keeps a terminal that has gone from passing for Ctrl-D, and so for an answer. The signal
// that says so may come late, or never.
func (t *Terminal) orHungUp(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, syscall.EIO) || !isTerminal(t.in) {
		return errHungUp
	}
	return err
}

// Raw delivers each key at once, unechoed and uninterpreted, until restore is called.
func (t *Terminal) Raw() (restore func(), err error) {
	fd := int(t.in.Fd())
	state, err := xterm.MakeRaw(fd)
	if err != nil {
		return nil, t.orHungUp(err)
	}
	// The program that our output is piped to may be writing here as well.
	shared := !t.streams.Out.IsTerminal() || !t.streams.Err.IsTerminal()
	if shared {
		keepNewlines(fd)
	}
	t.setRaw(!shared)
	return func() {
		_ = xterm.Restore(fd, state)
		t.setRaw(false)
	}, nil
}

// Suspend stops nacre as Ctrl-Z would, and returns when it is continued.
func (t *Terminal) Suspend() { suspend() }

// Hush keeps what is typed off the screen until restore is called, and leaves it for the next
// Prompt. Ctrl-C works as usual.
func (t *Terminal) Hush() (restore func()) {
	fd := int(t.in.Fd())
	state, err := xterm.GetState(fd)
	if err != nil || !t.Capable() {
		return func() {}
	}
	stopEcho(fd)
	t.control(ansi.SetModeBracketedPaste)
	t.unhush = func() {
		t.control(ansi.ResetModeBracketedPaste)
		_ = xterm.Restore(fd, state)
		t.unhush = nil
	}
	return t.unhush
}

// FromShell readies the terminal for questions while a shell's hook waits, until restore is called. It reads
// whole lines, whatever the line editor has made of it. Ctrl-C interrupts the question but raises no signal,
// which would send the shell back to its prompt while nacre was still reading.
func (t *Terminal) FromShell() (restore func()) {
	fd := int(t.in.Fd())
	state, err := xterm.GetState(fd)
	if err != nil {
		return func() {}
	}
	Cook(t.in)
	endLinesAtCtrlC(fd)
	return func() { _ = xterm.Restore(fd, state) }
}

// NoteLineStart says that another program has put the cursor at the start of an empty line.
func (t *Terminal) NoteLineStart() { t.noteLineEnded() }

// NoteMidLine says that another program has left the cursor in a line.
func (t *Terminal) NoteMidLine() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cursor.midLine = true
}

// IsMidLine reports whether the cursor is in a line, as far as nacre knows.
func (t *Terminal) IsMidLine() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.cursor.midLine
}

func (t *Terminal) setRaw(raw bool) {
	t.screen.mu.Lock()
	defer t.screen.mu.Unlock()
	t.screen.raw = raw
}

// CopyModes gives another terminal this one's settings, such as its erase key.
func (t *Terminal) CopyModes(other *os.File) {
	if state, err := xterm.GetState(int(t.in.Fd())); err == nil {
		_ = xterm.Restore(int(other.Fd()), state)
	}
}
