// Package term owns nacre's three channels: results go to standard output, everything else to
// standard error, and questions to the controlling terminal, so that nacre can still ask when its
// input is a pipe. Text reaches them only as a Span, which is inert whoever wrote it.
package term

import (
	"io"
	"os"
	"runtime"
	"strings"
	"sync"

	xterm "golang.org/x/term"

	"nacre/internal/base/hint"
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
	wording  hint.Wording
}

// NewStreams wraps the standard streams. Those that are not *os.File count as redirected.
func NewStreams(in io.Reader, out, errOut io.Writer, getenv func(string) string) *Streams {
	same := func(text string) string { return text }
	s := &Streams{In: in, getenv: getenv, redact: same, wording: hint.Action.OnCommandLine}
	s.screen = &screen{dumb: getenv("TERM") == "dumb", noColor: getenv("NO_COLOR") != ""}
	s.screen.has256 = strings.Contains(getenv("TERM"), "256") || getenv("COLORTERM") != "" || runtime.GOOS == "windows"
	s.Out, s.Err = s.screen.output(out), s.screen.output(errOut)
	s.terminal = sync.OnceValue(s.openTerminal)
	return s
}

// Terminal returns the controlling terminal, or nil if there is none and so nobody to ask.
func (s *Streams) Terminal() *Terminal { return s.terminal() }

// ReportToTerminal sends all that is not a result to the controlling terminal, if there is one.
func (s *Streams) ReportToTerminal() {
	if terminal := s.Terminal(); terminal != nil {
		s.Err = terminal.Output
	}
}

// Silence drops all that is not a result from now on, and leaves a status line as it is, since the terminal
// has become another program's.
func (s *Streams) Silence() {
	s.Err.mu.Lock()
	defer s.Err.mu.Unlock()
	s.Err.writer = io.Discard
}

// InIsTerminal reports whether standard input is typed rather than piped.
func (s *Streams) InIsTerminal() bool {
	file, ok := s.In.(*os.File)
	return ok && isTerminal(file)
}

// RedactWith passes every later notice and error through mask.
func (s *Streams) RedactWith(mask func(string) string) { s.redact = mask }

// UseWording has a front end word the actions that hints name, until stop is called.
func (s *Streams) UseWording(wording hint.Wording) (stop func()) {
	earlier := s.wording
	s.wording = wording
	return func() { s.wording = earlier }
}

// Word returns advice in the wording of the front end that is running.
func (s *Streams) Word(advice hint.Hint) string { return advice.In(s.wording) }

// Notice tells the user something beside the result. It may be called from any goroutine.
func (s *Streams) Notice(text string) {
	s.Err.Paragraph(advice(Dim.Line("nacre: "+s.redact(text)), "")...)
}

// Report prints err as one line, and then its hint.
func (s *Streams) Report(err error) {
	if problem.Silent(err) {
		return
	}
	s.Err.Paragraph(Bad.Line("nacre:"), Plain.Text(" "), Plain.Line(s.redact(err.Error())))
	if next := s.Word(problem.Hint(err)); next != "" {
		s.Err.hint(advice(Plain.Line(s.redact(next)), ""))
	}
}

func isTerminal(file *os.File) bool { return xterm.IsTerminal(int(file.Fd())) }
