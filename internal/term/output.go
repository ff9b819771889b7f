package term

import (
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	xterm "golang.org/x/term"
)

// screen is the state shared by the outputs that are terminals, since they are the same terminal.
type screen struct {
	dumb, noColor bool
	has256        bool // colours

	mu     sync.Mutex
	cursor cursor
	raw    bool    // the terminal is not turning \n into \r\n
	status *Output // where a status line is showing, if one is
	draft  Draft
}

type cursor struct{ midLine bool }

// Output is one stream of output. It is safe for concurrent use.
type Output struct {
	writer io.Writer
	file   *os.File // nil unless it is a terminal
	screen *screen

	// A terminal shares the screen's lock and cursor. A pipe has its own, so that a reader who
	// stalls holds up nothing else.
	mu     *sync.Mutex
	cursor *cursor
	err    error
}

func (s *screen) output(writer io.Writer) *Output {
	if file, ok := writer.(*os.File); ok && isTerminal(file) {
		s.dumb = s.dumb || !enableEscapes(file)
		return &Output{writer: writer, file: file, screen: s, mu: &s.mu, cursor: &s.cursor}
	}
	return &Output{writer: writer, screen: s, mu: &sync.Mutex{}, cursor: &cursor{}}
}

// IsTerminal reports whether a person is watching the output, as opposed to a file or a pipe.
func (o *Output) IsTerminal() bool { return o.file != nil }

// Capable reports whether the output is a terminal that understands escape sequences.
func (o *Output) Capable() bool { return o.IsTerminal() && !o.screen.dumb }

// Styled reports whether styles show on the output.
func (o *Output) Styled() bool { return o.Capable() && !o.screen.noColor }

// Size returns the terminal's columns and rows, or 80 by 24 if it has none.
func (o *Output) Size() (columns, rows int) {
	if o.file != nil {
		if columns, rows, err := xterm.GetSize(int(o.file.Fd())); err == nil && columns > 0 && rows > 0 {
			return columns, rows
		}
	}
	return 80, 24
}

// Err returns the first error in writing. Later writes are dropped.
func (o *Output) Err() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.err
}

// ReaderLeft reports whether the output is a pipe that was closed, as head does when it has enough.
func (o *Output) ReaderLeft() bool { return isClosedPipe(o.Err()) }

// Lost is Err, unless the reader left: the output was wanted, and did not arrive.
func (o *Output) Lost() error {
	if err := o.Err(); !isClosedPipe(err) {
		return err
	}
	return nil
}

// Print writes spans where the cursor is.
func (o *Output) Print(spans ...Span) { o.print(false, spans) }

// Line writes spans on a line of their own.
func (o *Output) Line(spans ...Span) { o.print(true, append(withOwnCommands(spans), Plain.Text("\n"))) }

// EndLine starts a new line unless the cursor is at the start of one.
func (o *Output) EndLine() { o.print(true, nil) }

func (o *Output) print(onFreshLine bool, spans []Span) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if onFreshLine && o.cursor.midLine {
		spans = append([]Span{Plain.Text("\n")}, spans...)
	}
	o.advance(spans)
	o.write(o.render(spans))
}

// advance notes where spans will leave the cursor.
func (o *Output) advance(spans []Span) {
	for _, span := range slices.Backward(spans) {
		if text := span.String(); text != "" {
			o.cursor.midLine = !strings.HasSuffix(text, "\n")
			return
		}
	}
}

func (o *Output) render(spans []Span) string {
	var out strings.Builder
	styled := o.Styled()
	for _, span := range spans {
		if text := span.String(); text != "" && span.style != Plain && styled {
			if span.style == toType {
				text = strings.ReplaceAll(text, "`", "")
			}
			span.style.enter(&out, o.screen.has256)
			out.WriteString(text)
			out.WriteString(ansi.ResetStyle)
		} else {
			out.WriteString(text)
		}
	}
	if o.IsTerminal() && o.screen.raw {
		return strings.ReplaceAll(out.String(), "\n", "\r\n")
	}
	return out.String()
}

// write sends text, after erasing whatever is in its way. The caller holds the lock.
func (o *Output) write(text string) {
	if text == "" || o.err != nil {
		return
	}
	erasure := o.makeWay()
	_, o.err = io.WriteString(o.writer, erasure+text)
}

// makeWay takes down the status line, and returns what erases the draft.
func (o *Output) makeWay() string {
	if !o.IsTerminal() {
		o.SetStatus() // what reads the pipe may print to the terminal
		return ""
	}
	o.screen.clearStatus()
	return o.screen.draft.erase()
}

// control writes one of our own escape sequences, if the output understands them.
func (o *Output) control(sequence string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.Capable() {
		o.write(sequence)
	}
}

// noteLineEnded records that an echoed Enter has put the cursor at the start of a line.
func (o *Output) noteLineEnded() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.cursor.midLine = false
}

// Unfiltered returns a writer that does not make text inert. It is for the output of a command
// that the user approved, and for nacre's own help and completion scripts.
func (o *Output) Unfiltered() io.Writer { return unfiltered{o} }

type unfiltered struct{ *Output }

func (u unfiltered) Write(p []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	// Escape sequences at the very end, such as a reset of colour, do not move the cursor along.
	if end := ansi.Strip(string(p[max(0, len(p)-64):])); end != "" {
		u.cursor.midLine = !strings.HasSuffix(strings.TrimRight(end, "\r"), "\n") && (end != "\r" || u.cursor.midLine)
	}
	if len(p) > 0 && u.err == nil {
		u.write(u.makeWay())
		if u.err == nil {
			_, u.err = u.writer.Write(p)
		}
	}
	if u.err != nil {
		return 0, u.err
	}
	return len(p), nil
}
