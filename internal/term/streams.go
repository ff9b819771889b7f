// Package term owns nacre's three channels: results go to standard output, everything else to
// standard error, and questions to the controlling terminal, so that nacre can still ask when its
// input is a pipe. Text reaches them only as a Span, which is inert whoever wrote it.
package term

import (
	"io"
	"os"
	"sync"

	xterm "golang.org/x/term"

	"nacre/internal/base/problem"
)

// Streams is the process's input and output.
type Streams struct {
	In       io.Reader
	Out, Err *Output

	screen   *screen
	getenv   func(string) string
	terminal func() *Terminal
	redact   func(string) string
	reword   func(hint string) string
}

// NewStreams wraps the standard streams. Those that are not *os.File count as redirected.
func NewStreams(in io.Reader, out, errOut io.Writer, getenv func(string) string) *Streams {
	same := func(text string) string { return text }
	s := &Streams{In: in, getenv: getenv, redact: same, reword: same}
	s.screen = &screen{dumb: getenv("TERM") == "dumb", noColor: getenv("NO_COLOR") != ""}
	s.Out, s.Err = s.screen.output(out), s.screen.output(errOut)
	s.terminal = sync.OnceValue(s.openTerminal)
	return s
}

// Terminal returns the controlling terminal, or nil if there is none and so nobody to ask.
func (s *Streams) Terminal() *Terminal { return s.terminal() }

// InIsTerminal reports whether standard input is typed rather than piped.
func (s *Streams) InIsTerminal() bool {
	file, ok := s.In.(*os.File)
	return ok && isTerminal(file)
}

// RedactWith passes every later notice and error through mask.
func (s *Streams) RedactWith(mask func(string) string) { s.redact = mask }

// RewordHints passes hints through reword until stop is called. It is for a front end that has its own
// ways to do what they advise.
func (s *Streams) RewordHints(reword func(string) string) (stop func()) {
	earlier := s.reword
	s.reword = reword
	return func() { s.reword = earlier }
}

// Notice tells the user something beside the result. It may be called from any goroutine.
func (s *Streams) Notice(text string) { s.Err.Paragraph(Dim.Line("nacre: " + s.redact(text))) }

// Report prints err as one line, and then its hint.
func (s *Streams) Report(err error) {
	if problem.Silent(err) {
		return
	}
	s.Err.Paragraph(Bad.Line("nacre:"), Plain.Text(" "), Plain.Line(s.redact(err.Error())))
	if hint := problem.Hint(err); hint != "" {
		// The terminal is left to wrap it: a line break of ours would split a command that is pasted from it.
		s.Err.Line(Dim.Line("hint:"), Plain.Text(" "), Plain.Line(s.redact(s.reword(hint))))
	}
}

func isTerminal(file *os.File) bool { return xterm.IsTerminal(int(file.Fd())) }
