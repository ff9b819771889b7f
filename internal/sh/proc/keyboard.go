package proc

import (
	"bytes"
	"context"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/base/worker"
)

// KeyMode is how a terminal treats what is typed.
type KeyMode int

// The modes.
const (
	EchoedLines KeyMode = iota
	HiddenLines         // as for a password
	SingleKeys          // as for an editor, a pager, a REPL or ssh
)

// keyboard carries the user's keys and window size to the child's terminal.
type keyboard struct {
	process    *process
	capture    *Capture
	interrupts chan struct{}
	lastCtrlC  atomic.Pointer[time.Time] // nil if another key has been typed since
	suspension suspension
}

func (k *keyboard) connect(terminal Terminal) (disconnect func()) {
	restore, err := terminal.Raw()
	if err != nil {
		return func() {} // the terminal is gone, and the hang-up will end the command
	}
	suspend := func() {
		restore()
		terminal.Suspend()
		if again, err := terminal.Raw(); err == nil {
			restore = again
		}
		_ = k.process.pty.Resize(terminal.Size())
	}
	ctx, cancel := context.WithCancel(context.Background())
	typed := make(chan []byte, 64)
	var listeners worker.Group
	listeners.Go(func() {
		terminal.OnResize(ctx, func() { _ = k.process.pty.Resize(terminal.Size()) })
	})
	listeners.Go(func() {
		defer close(typed)
		for {
			keys := make([]byte, 4096)
			n, err := terminal.ReadKeys(ctx, keys)
			if err != nil {
				return
			}
			keys = keys[:n]
			if before, _, suspends := bytes.Cut(keys, []byte{ansi.SUB}); suspends && k.process.mode() != SingleKeys {
				keys = before
				k.suspension.during(k.process, suspend)
			}
			k.note(keys)
			select {
			case typed <- keys:
			case <-ctx.Done():
			}
		}
	})
	go func() { // apart, because it blocks for good if the child never reads a long paste
		for keys := range typed {
			_, _ = k.process.pty.Write(keys)
		}
	}()
	return func() {
		cancel()
		listeners.Wait()
		restore()
	}
}

func (k *keyboard) note(keys []byte) {
	mode := k.process.mode()
	k.capture.NoteTyped(keys, mode == HiddenLines)
	if bytes.IndexByte(keys, ansi.ETX) < 0 {
		k.lastCtrlC.Store(nil)
		return
	}
	k.lastCtrlC.Store(new(time.Now()))
	if mode != SingleKeys { // where Ctrl-C is a key like any other
		select {
		case k.interrupts <- struct{}{}:
		default:
		}
	}
}

// backAtPrompt reports whether the command took a Ctrl-C in its stride, as a REPL does when it
// abandons one statement, and the user is working in it again.
func (k *keyboard) backAtPrompt() bool { return k.process.mode() == SingleKeys }

// justInterrupted reports whether the last key was a Ctrl-C, a moment ago.
func (k *keyboard) justInterrupted() bool {
	at := k.lastCtrlC.Load()
	return at != nil && time.Since(*at) < grace
}
