//go:build linux

package e2e

import (
	"os"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// closedPipe is one whose reader has already left.
func closedPipe(t *testing.T) *os.File {
	reader, writer, err := os.Pipe()
	want.NoError(t, err)
	want.NoError(t, reader.Close())
	t.Cleanup(func() { _ = writer.Close() })
	return writer
}

// into is run with a file in place of either output that is not nil.
func (m *machine) into(stdout, stderr *os.File, args ...string) result {
	var out, errOut strings.Builder
	command := m.command(m.nacre, args...)
	command.Stdout, command.Stderr = &out, &errOut
	if stdout != nil {
		command.Stdout = stdout
	}
	if stderr != nil {
		command.Stderr = stderr
	}
	_ = command.Run()
	return result{out.String(), errOut.String(), command.ProcessState.ExitCode()}
}

func TestAReaderMayLeaveButAResultMayNotBeLost(t *testing.T) {
	m := newMachine(t, offers("ls"))
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	want.NoError(t, err)
	t.Cleanup(func() { _ = full.Close() })
	m.run("run", "touch made")
	for _, line := range []string{
		"hi", "--json hi", "do --print it", "fix --offline --print --command cd..", "check ls", "undo --list", "tool get_time", "models", "roles",
		"sessions", "sessions show last", "sessions export last", "init bash", "completion bash", "--help", "--version",
	} {
		if r := m.into(closedPipe(t), nil, strings.Fields(line)...); r != (result{}) {
			t.Errorf("%s, into a closed pipe: %+v", line, r)
		}
		if r := m.into(full, nil, strings.Fields(line)...); r.status != 1 || !strings.Contains(r.stderr, "no space left") {
			t.Errorf("%s, onto a full disk: %+v", line, r)
		}
	}
	want.Equal(t, m.into(full, nil, "undo", "--yes").status, 1)
	want.Equal(t, m.read("made"), "")
}

func TestClosedPipesChangeNoOutcome(t *testing.T) {
	m := newMachine(t, busy(503, "0.01"), says("ok"), fakellm.Reply{Status: 401}, fakellm.Reply{Text: "half", Cut: true}, offers("touch made"))
	closed := closedPipe(t)
	want.Equal(t, m.into(nil, closed, "hi"), result{stdout: "ok\n"})
	want.Equal(t, m.into(closed, closed, "hi").status, 1)
	want.Equal(t, m.into(closed, closed, "--json", "hi").status, 1)
	want.Equal(t, m.into(closed, closed, "--no-such-flag").status, 2)
	want.Equal(t, m.into(closed, closed, "do", "it").status, 3)
	m.server.Script(offers("touch made"), says("Made."))
	want.Equal(t, m.into(closed, closed, "do", "--yes", "it").status, 0)
	want.Equal(t, m.read("made"), "")
	want.Equal(t, m.into(closed, closed, "run", "rm made; exit 7").status, 7)
	want.Equal(t, m.into(closed, closed, "undo", "--yes").status, 0)
	want.Equal(t, m.read("made"), "")
	want.Equal(t, m.into(closed, closed, "sessions", "search", "--json", "absent").status, 1)
	m.server.Route("/models", fakellm.Reply{Status: 401})
	want.Equal(t, m.into(closed, closed, "doctor").status, 1)
	m.leftNothingRunning()

	need.Namespaces(t)
	want.Equal(t, m.into(closed, closed, "preview", "false").status, 1)
}

func TestAChatWhoseReaderLeftRestoresTheTerminal(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Text: strings.Repeat("a line\n", 20_000), Stall: true})
	m.skipQuestions()
	s := m.startProgram("bash", "-c", "set -o pipefail; nacre | true").atPrompt().press("count\r")
	s.exits(0)
	s.leftTidy()
	want.Contains(t, m.stored(), "count", "a line")
}
