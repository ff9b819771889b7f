//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// BenchmarkAgainstAichat runs the built nacre and aichat by turns against one scripted server, and
// reports their medians and how many times faster nacre is.
func BenchmarkAgainstAichat(b *testing.B) {
	aichat, binary := need.Program(b, "aichat"), filepath.Join(b.TempDir(), "nacre")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, ".")
	build.Dir, build.Env = need.Root(), append(build.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}

	const sentence = "A symbolic link is a file that holds the path of another file. "
	for _, c := range []struct {
		name, answer, input string
		onTerminal          bool
	}{
		{name: "short/terminal", answer: strings.Repeat(sentence, 3), onTerminal: true},
		{name: "short/piped", answer: strings.Repeat(sentence, 3)},
		{name: "64KB-answer/piped", answer: strings.Repeat(sentence, 1040)},
		{name: "10MB-input/piped", input: strings.Repeat(sentence+"\n", 160_000)},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := machineFor(b, binary, says(c.answer+"finis"))
			m.write(filepath.Join(m.home, "config.yaml"), fmt.Sprintf(
				"model: work:fake\nclients:\n- type: openai-compatible\n  name: work\n  api_base: %s/v1\n  api_key: %s\n", m.server.URL, heldKey))
			m.env = append(m.env, "AICHAT_CONFIG_DIR="+m.home)
			var ours, theirs samples
			for b.Loop() {
				ours.take(b, m.command(m.nacre, "what is a symlink"), c.input, c.onTerminal)
				theirs.take(b, m.command(aichat, "what is a symlink"), c.input, c.onTerminal)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours.wall), "nacre-ms")
			b.ReportMetric(median(theirs.wall), "aichat-ms")
			b.ReportMetric(median(theirs.wall)/median(ours.wall), "x-wall")
			b.ReportMetric(median(theirs.cpu)/median(ours.cpu), "x-cpu")
		})
	}
}

type samples struct{ wall, cpu []time.Duration }

// take times one run, which counts only if it printed the whole answer.
func (s *samples) take(b *testing.B, command *exec.Cmd, input string, onTerminal bool) {
	var output bytes.Buffer
	started := time.Now()
	if onTerminal {
		command.SysProcAttr = nil
		master, err := pty.StartWithSize(command, &pty.Winsize{Rows: 40, Cols: 100})
		want.NoError(b, err)
		_, _ = io.Copy(io.MultiWriter(&output, queryAnswerer{master}), master)
		want.NoError(b, command.Wait())
		_ = master.Close()
	} else {
		if command.Stdout = &output; input != "" {
			command.Stdin = strings.NewReader(input)
		}
		want.NoError(b, command.Run())
	}
	s.wall = append(s.wall, time.Since(started))
	s.cpu = append(s.cpu, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
	want.Contains(b, output.String(), "finis")
}

// queryAnswerer replies at once to the queries that aichat makes, as a local terminal would.
type queryAnswerer struct{ keyboard io.Writer }

func (q queryAnswerer) Write(output []byte) (int, error) {
	for _, exchange := range [][2]string{{"\x1b]10;?", "\x1b]10;rgb:ffff/ffff/ffff\a"}, {"\x1b]11;?", "\x1b]11;rgb:0000/0000/0000\a"}, {"\x1b[c", "\x1b[?62c"}, {"\x1b[6n", "\x1b[40;1R"}} {
		for range bytes.Count(output, []byte(exchange[0])) {
			_, _ = io.WriteString(q.keyboard, exchange[1])
		}
	}
	return len(output), nil
}

func median(durations []time.Duration) float64 {
	return float64(slices.Sorted(slices.Values(durations))[len(durations)/2]) / float64(time.Millisecond)
}
