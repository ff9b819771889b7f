//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	xterm "golang.org/x/term"

	"nacre/internal/testkit/want"
)

// terminal is a process on a pseudo-terminal, which by default answers no queries.
type terminal struct {
	*machine
	command       *exec.Cmd
	master, slave *os.File
	modes         *xterm.State
	drained       chan struct{}

	mu     sync.Mutex
	output []byte
	seen   int // how much of the plain text earlier expectations have used up
	screen
}

func (m *machine) start(args ...string) *terminal { return m.startProgram(m.nacre, args...) }

// startLine runs a line of shell source, for a pipe or a redirection.
func (m *machine) startLine(line string) *terminal { return m.startProgram("sh", "-c", line) }

func (m *machine) startProgram(program string, args ...string) *terminal {
	master, slave, err := pty.Open()
	want.NoError(m.t, err)
	want.NoError(m.t, pty.Setsize(master, &pty.Winsize{Rows: screenRows, Cols: uint16(m.columns)}))
	s := &terminal{machine: m, command: m.command(program, args...), master: master, slave: slave, drained: make(chan struct{})}
	s.modes, err = xterm.GetState(int(slave.Fd()))
	want.NoError(m.t, err)
	s.command.Stdin, s.command.Stdout, s.command.Stderr, s.command.SysProcAttr.Setctty = slave, slave, slave, true
	want.NoError(m.t, s.command.Start())
	m.t.Cleanup(func() { _, _ = slave.Close(), master.Close() })
	go func() {
		defer close(s.drained)
		for buffer := make([]byte, 32<<10); ; {
			n, err := master.Read(buffer)
			s.mu.Lock()
			s.output = append(s.output, buffer[:n]...)
			s.mu.Unlock()
			if m.answersQueries {
				_, _ = queryAnswerer{master}.Write(buffer[:n])
			}
			if err != nil {
				return
			}
		}
	}()
	return s
}

func (s *terminal) raw() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.output)
}

// text is all that was written, without escape sequences or carriage returns.
func (s *terminal) text() string { return strings.ReplaceAll(ansi.Strip(s.raw()), "\r", "") }

// expect waits for each of parts in turn, after whatever was expected before.
func (s *terminal) expect(parts ...string) *terminal {
	s.t.Helper()
	for _, part := range parts {
		eventually(s.t, func() bool {
			at := strings.Index(s.text()[s.seen:], part)
			if at >= 0 {
				s.seen += at + len(part)
			}
			return at >= 0
		}, func() string { return "never saw " + part + " in:\n" + s.text() })
	}
	return s
}

func (s *terminal) press(keys string) *terminal {
	_, err := s.master.WriteString(keys)
	want.NoError(s.t, err)
	return s
}

// answer waits for a prompt that begins with question, and types a line at it.
func (s *terminal) answer(question, line string) *terminal {
	s.t.Helper()
	return s.expect(question, "› ").press(line + "\r")
}

// exits waits for the end, checks the status and that the terminal is as it was, and returns the text.
func (s *terminal) exits(status int) string {
	s.t.Helper()
	_ = s.command.Wait()
	if modes, err := xterm.GetState(int(s.slave.Fd())); err == nil {
		want.Equal(s.t, modes, s.modes)
	}
	_ = s.slave.Close()
	<-s.drained
	if got := s.command.ProcessState.ExitCode(); got != status {
		s.t.Errorf("exit status %d, want %d, after:\n%s", got, status, s.text())
	}
	return s.text()
}

// peakMegabytes asks Linux. The figure that comes with an exit status would include this process's own memory.
func (s *terminal) peakMegabytes() float64 {
	_, peak, _ := strings.Cut(s.read(fmt.Sprintf("/proc/%d/status", s.command.Process.Pid)), "VmHWM:")
	var kilobytes float64
	_, err := fmt.Sscan(peak, &kilobytes)
	want.NoError(s.t, err)
	return kilobytes / 1024
}

const (
	ctrlC     = "\x03"
	clearLine = "\x15"
)

// queryAnswerer replies at once to the queries that aichat and fish make, as a local terminal would.
type queryAnswerer struct{ keyboard io.Writer }

var (
	anyQuery     = regexp.MustCompile(`\x1b(\]1[01];\?|\[0?c|\[6n)`)
	queryAnswers = map[string]string{
		"\x1b]10;?": "\x1b]10;rgb:ffff/ffff/ffff\a", "\x1b]11;?": "\x1b]11;rgb:0000/0000/0000\a", "\x1b[c": "\x1b[?62c", "\x1b[0c": "\x1b[?62c", "\x1b[6n": "\x1b[40;1R",
	}
)

func (q queryAnswerer) Write(output []byte) (int, error) {
	for _, query := range anyQuery.FindAll(output, -1) {
		_, _ = io.WriteString(q.keyboard, queryAnswers[string(query)])
	}
	return len(output), nil
}

// onTerminal starts command on a terminal whose output the caller must read.
func onTerminal(t testing.TB, command *exec.Cmd) *os.File {
	command.SysProcAttr = nil
	master, err := pty.StartWithSize(command, &pty.Winsize{Rows: 40, Cols: 100})
	want.NoError(t, err)
	t.Cleanup(func() { _ = master.Close() })
	return master
}

// awaitText reads a terminal until each of parts has appeared in turn, and keeps nothing.
func awaitText(t testing.TB, master *os.File, parts ...string) {
	for seen, buffer := []byte{}, make([]byte, 32<<10); len(parts) > 0; {
		text := parts[0]
		if _, after, found := bytes.Cut(seen, []byte(text)); found {
			seen, parts = after, parts[1:]
			continue
		}
		n, err := master.Read(buffer)
		if err != nil {
			t.Fatalf("never saw %s, but %q", text, seen)
		}
		_, _ = queryAnswerer{master}.Write(buffer[:n])
		seen = append(seen[:copy(seen, seen[max(len(seen)-len(text), 0):])], buffer[:n]...)
	}
}
