package term

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/base/worker"
	"nacre/internal/term/key"
)

// escapeWait is how long the rest of a sequence may take to follow its first byte over a slow link,
// before that byte is taken for the Esc key. It is readline's default.
const escapeWait = 500 * time.Millisecond

// The second bytes of escape sequences. In vi, O after Esc is more likely the command.
const allIntroducers, viIntroducers = "[O", "["

// readKey keeps what it has read beyond the key for the next call. An Esc that arrives by itself is
// the start of a sequence only if one of introducers follows it in time.
func (t *Terminal) readKey(ctx context.Context, introducers string) (key.Key, error) {
	for {
		if pressed, length := key.Next(t.typed); length > 0 {
			t.typed = t.typed[length:]
			return pressed, nil
		}
		readCtx, cancel := ctx, func() {}
		afterEscape := key.Key(t.typed) == key.Escape
		if afterEscape || key.Key(t.typed) == key.Escape+"O" {
			readCtx, cancel = context.WithTimeout(ctx, escapeWait)
		}
		var more [4096]byte
		n, err := t.ReadKeys(readCtx, more[:])
		timedOut := err != nil && readCtx.Err() != nil && ctx.Err() == nil
		cancel()
		t.typed = append(t.typed, more[:n]...)
		switch {
		case timedOut, afterEscape && n > 0 && strings.IndexByte(introducers, more[0]) < 0:
			t.typed = t.typed[len(key.Escape):]
			return key.Escape, nil
		case errors.Is(err, io.EOF): // on a raw terminal, that is not Ctrl-D
			return "", errHungUp
		case err != nil:
			return "", err
		}
	}
}

// widget is something on the screen that keys change.
type widget interface {
	// frame returns what brings it up to date on the screen, escape sequences included.
	frame(out *Output, columns, rows int) string
	press(key.Key) (done bool, err error)
}

// interact runs w until it is done, and then writes what leave returns. However it ends, the
// terminal's modes are left as they were.
func (t *Terminal) interact(ctx context.Context, w widget, introducers, enter string, leave func() string) error {
	restore, err := t.Raw()
	if err != nil {
		return err
	}
	defer restore()
	t.control(enter + ansi.SetModeBracketedPaste)
	defer func() { t.control(leave() + ansi.ResetModeBracketedPaste) }()

	var (
		mu        sync.Mutex
		drawnSize [2]int
	)
	draw := func(onlyIfResized bool) {
		mu.Lock()
		defer mu.Unlock()
		if columns, rows := t.Size(); !onlyIfResized || drawnSize != [2]int{columns, rows} {
			drawnSize = [2]int{columns, rows}
			t.control(w.frame(t.Output, columns, rows))
		}
	}
	draw(false)
	var watching worker.Group
	defer watching.Wait()
	watchCtx, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	watching.Go(func() { t.OnResize(watchCtx, func() { draw(true) }) })

	for done := false; !done && err == nil; {
		var pressed key.Key
		if pressed, err = t.readKey(ctx, introducers); err == nil {
			mu.Lock()
			done, err = w.press(pressed)
			mu.Unlock()
		}
		if _, waiting := key.Next(t.typed); waiting == 0 && !done && err == nil { // a burst of keys is drawn once
			draw(false)
		}
	}
	return err
}

// question is interact for a widget that asks something: it has no cursor, and keys typed before it
// appeared are dropped.
func (t *Terminal) question(ctx context.Context, w widget, enter, leave string) error {
	t.EndLine()
	t.discardTyped(ctx)
	lastFrame := func() string { return leave + ansi.ShowCursor }
	return t.interact(ctx, w, allIntroducers, enter+ansi.HideCursor, lastFrame)
}

// discardTyped keeps what has been typed so far from answering a question. A loan holds it for the shell.
func (t *Terminal) discardTyped(ctx context.Context) {
	if t.loan == nil {
		t.typed = nil
		t.drainInput(ctx, false)
		return
	}
	t.loan.Typed = append(t.loan.Typed, t.typed...)
	t.typed = nil
	arriving := len(t.loan.Typed) > 0 && !t.loan.Unasked
	t.loan.Typed = append(t.loan.Typed, WithoutReports(t.drainInput(ctx, arriving))...)
}
