//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	xterm "golang.org/x/term"

	"nacre/internal/testkit/want"
)

// terminal is a process on a pseudo-terminal that answers no queries.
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

const (
	ctrlC     = "\x03"
	clearLine = "\x15"
)
