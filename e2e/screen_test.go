//go:build unix

package e2e

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"nacre/internal/testkit/want"
)

const screenRows = 24

// screen is a terminal emulator, which is caught up with the output whenever a test looks at it.
type screen struct {
	emulator *vt.Emulator
	fed      int
}

// newEmulator returns one whose answers to queries go nowhere.
func (s *terminal) newEmulator(rows int) *vt.Emulator {
	emulator := vt.NewEmulator(s.columns, rows)
	go func() { _, _ = io.Copy(io.Discard, emulator) }()
	s.t.Cleanup(func() { _ = emulator.InputPipe().(io.Closer).Close() }) // its own Close races with that reader
	return emulator
}

func (s *terminal) emulated() *vt.Emulator {
	if s.emulator == nil {
		s.emulator = s.newEmulator(screenRows)
	}
	output := s.raw()
	_, _ = s.emulator.WriteString(output[s.fed:])
	s.fed = len(output)
	return s.emulator
}

// shown returns what the user can see and scroll back to, without spaces at the ends of lines.
func (s *terminal) shown() string {
	emulator := s.emulated()
	var lines []string
	if !emulator.IsAltScreen() {
		for _, line := range emulator.Scrollback().Lines() {
			lines = append(lines, line.String())
		}
	}
	lines = append(lines, strings.Split(emulator.String(), "\n")...)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// shows waits until each of parts is on the screen.
func (s *terminal) shows(parts ...string) *terminal {
	s.t.Helper()
	for _, part := range parts {
		eventually(s.t, func() bool { return strings.Contains(s.shown(), part) }, func() string { return "never showed " + part + " in:\n" + s.shown() })
	}
	return s
}

// endsWith waits until text is the last thing on the screen.
func (s *terminal) endsWith(text string) *terminal {
	s.t.Helper()
	eventually(s.t, func() bool { return strings.HasSuffix(s.shown(), text) }, func() string { return "never ended with " + text + " in:\n" + s.shown() })
	return s
}

func (s *terminal) resize(columns int) {
	s.emulated().Resize(columns, screenRows)
	want.NoError(s.t, pty.Setsize(s.master, &pty.Winsize{Rows: screenRows, Cols: uint16(columns)}))
}

// chat starts a chat whose first-time questions have been answered, and waits for its prompt.
func (m *machine) chat(args ...string) *terminal {
	m.t.Helper()
	m.skipQuestions()
	return m.start(args...).atPrompt()
}

func (m *machine) skipQuestions() {
	if path := filepath.Join(m.home, "state", "chat.json"); m.read(path) == "<none>" {
		want.NoError(m.t, os.MkdirAll(filepath.Dir(path), 0o700))
		m.write(path, `{"version":1,"value":{"thinking":true,"tools":false}}`)
	}
}

// atPrompt waits for an empty prompt after a blank line, which is how the chat begins each one.
func (s *terminal) atPrompt() *terminal {
	s.t.Helper()
	s.expect("\n\nyou").endsWith("›")
	s.seen = strings.LastIndex(s.text(), "\n\nyou") + len("\n\nyou") // a transcript has lines that begin as a prompt does
	return s
}

// say types a line at the chat's prompt, waits for the next prompt, and checks what came between.
func (s *terminal) say(line string, parts ...string) *terminal {
	s.t.Helper()
	return s.press(line + "\r").then(parts...)
}

// then waits for the next prompt, and checks that parts are between it and the one before.
func (s *terminal) then(parts ...string) *terminal {
	s.t.Helper()
	shown := s.atPrompt().shown()
	shown = shown[:strings.LastIndex(shown, "\nyou")]
	want.Contains(s.t, shown[max(strings.LastIndex(shown, "\n\nyou"), 0):], parts...)
	return s
}

func (s *terminal) leave() string {
	s.t.Helper()
	s.press("\x04").exits(0)
	return s.shown()
}

func pasted(text string) string {
	return "\x1b[200~" + strings.ReplaceAll(text, "\n", "\r") + "\x1b[201~"
}

const (
	up, down, right  = "\x1b[A", "\x1b[B", "\x1b[C"
	backspace, ctrlA = "\x7f", "\x01"
)
