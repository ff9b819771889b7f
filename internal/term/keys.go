package term

import (
	"context"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/problem"
)

// key is a key press: the text that it types, or else one of the constants.
type key string

const (
	keyEnter     key = "\r"
	keyTab       key = "\t"
	keyEscape    key = "\x1b"
	keyBackspace key = "\x7f"
	keyEraseWord key = "\x17"
	keyEraseLine key = "\x15"
	keyEnd       key = "\x1b[F"
	keyHome      key = "\x1b[H"
	keyUp        key = "\x1b[A"
	keyDown      key = "\x1b[B"
	keyRight     key = "\x1b[C"
	keyLeft      key = "\x1b[D"
	keyPageUp    key = "\x1b[5~"
	keyPageDown  key = "\x1b[6~"
)

// normalKey gives one name to what terminals send in different ways.
func normalKey(sent string) key {
	if final, application := strings.CutPrefix(sent, "\x1bO"); application {
		sent = "\x1b[" + final
	}
	switch sent {
	case "\n", "\x1b[M":
		return keyEnter
	case "\b":
		return keyBackspace
	case "\x04", "\x1b\x1b": // Ctrl-D, and Esc twice
		return keyEscape
	case "\x10": // Ctrl-P
		return keyUp
	case "\x0e": // Ctrl-N
		return keyDown
	case "\x1b[1~", "\x1b[7~":
		return keyHome
	case "\x1b[4~", "\x1b[8~":
		return keyEnd
	}
	return key(sent)
}

func (k key) isText() bool { return k != "" && k[0] >= ' ' && k != keyBackspace }

// escapeWait is how long the rest of a sequence may take to follow its first byte over a slow link,
// before that byte is taken for the Esc key. It is readline's default.
const escapeWait = 500 * time.Millisecond

// readKey takes a byte at a time, so that what is typed after the last key wanted is left for the
// next reader. A paste comes as one key.
func (t *Terminal) readKey(ctx context.Context) (key, error) {
	var sent []byte
	for !wholeKey(sent) {
		patience, cancel := ctx, func() {}
		if string(sent) == string(keyEscape) {
			patience, cancel = context.WithTimeout(ctx, escapeWait)
		}
		var next [1]byte
		n, err := t.ReadKeys(patience, next[:])
		timedOut := patience.Err() != nil && ctx.Err() == nil
		cancel()
		if err != nil && timedOut {
			break
		} else if err != nil {
			return "", err
		}
		sent = append(sent, next[:n]...)
		if next[0] == ansi.ETX {
			return "", problem.Exit(problem.StatusInterrupted)
		}
	}
	if pasted, isPaste := strings.CutPrefix(string(sent), ansi.BracketedPasteStart); isPaste {
		return key(Plain.Line(strings.TrimSuffix(pasted, ansi.BracketedPasteEnd)).String()), nil
	}
	return normalKey(string(sent)), nil
}

func wholeKey(sent []byte) bool {
	start, end := ansi.BracketedPasteStart, ansi.BracketedPasteEnd
	switch {
	case len(sent) == 0 || sent[0] != ansi.ESC:
		return utf8.FullRune(sent)
	case len(sent) >= len(start) && string(sent[:len(start)]) == start:
		return string(sent[len(sent)-len(end):]) == end
	case len(sent) > 1 && (sent[1] == '[' || sent[1] == 'O'):
		return len(sent) > 2 && sent[len(sent)-1] >= '@'
	}
	return len(sent) > 1
}

// widget is something on the screen that keys change.
type widget interface {
	// frame returns what draws it afresh, escape sequences included.
	frame(out *Output, columns, rows int) string
	press(key) (done bool)
}

// interact runs w until it is done, between two escape sequences. However it ends, the terminal is
// left as it was. Keys typed before w appeared are dropped.
func (t *Terminal) interact(ctx context.Context, w widget, enter, leave string) error {
	t.EndLine()
	t.discardInput(ctx)
	restore, err := t.Raw()
	if err != nil {
		return err
	}
	defer restore()
	t.control(enter + ansi.HideCursor + ansi.SetModeBracketedPaste)
	defer t.control(ansi.ResetModeBracketedPaste + leave + ansi.ShowCursor)

	var mu sync.Mutex
	draw := func() {
		mu.Lock()
		defer mu.Unlock()
		columns, rows := t.Size()
		t.control(w.frame(t.Output, columns, rows))
	}
	var watching sync.WaitGroup
	defer watching.Wait()
	watchCtx, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	watching.Go(func() { t.OnResize(watchCtx, draw) })

	for done := false; !done; {
		draw()
		pressed, err := t.readKey(ctx)
		if err != nil {
			return err
		}
		mu.Lock()
		done = w.press(pressed)
		mu.Unlock()
	}
	return nil
}
