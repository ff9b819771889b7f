//go:build unix

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// newRace sets nacre and aichat up for one scripted server.
func newRace(b *testing.B, binary string, replies ...fakellm.Reply) (m *machine, aichat string) {
	m = machineFor(b, binary, replies...)
	m.write(m.configPath(), m.read(m.configPath())+"context_window = 100000000\n") // so that both send all of the input
	m.write(filepath.Join(m.home, "config.yaml"), fmt.Sprintf(
		"model: work:fake\nclients:\n- type: openai-compatible\n  name: work\n  api_base: %s/v1\n  api_key: %s\n", m.server.URL, heldKey))
	m.env = append(m.env, "AICHAT_CONFIG_DIR="+m.home)
	return m, need.Program(b, "aichat")
}

func built(b *testing.B) string {
	binary := filepath.Join(b.TempDir(), "nacre")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, ".")
	build.Dir, build.Env = need.Root(), append(build.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return binary
}

const (
	question = "what is a symlink"
	sentence = "A symbolic link is a file that holds the path of another file. "
	code     = "def resolve(path, depth=0):  # follow links\n    return path if depth > 40 else resolve(read(path, \"utf-8\"), depth + 1)\n"
	section  = "## Links\n\n" + sentence + "It can be **relative**, as in `../a`, and costs $n^2$ lookups.\n\n- one *short* item\n  - 嵌套的项目 with a [link](https://example.com)\n\n" +
		"| Kind | Crosses devices |\n|---|---|\n| hard | no |\n| symbolic | yes |\n\n```python\n" + code + "```\n\n"
)

// shapes are long answers of about size bytes.
func shapes(size int) [][2]string {
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	return [][2]string{{"mixed", fill(section)}, {"code", "```python\n" + fill(code) + "```\n"}, {"paragraph", fill(sentence)}}
}

// BenchmarkAgainstAichat runs nacre and aichat by turns, and reports their medians and how many times
// faster nacre is.
func BenchmarkAgainstAichat(b *testing.B) {
	type work struct {
		name, answer, input string
		onTerminal          bool
	}
	works := []work{
		{name: "short/terminal", answer: strings.Repeat(sentence, 3), onTerminal: true},
		{name: "short/piped", answer: strings.Repeat(sentence, 3)},
		{name: "64KB-answer/piped", answer: strings.Repeat(sentence, 1040)},
		{name: "10MB-input/piped", input: serverLog(10 << 20)},
		{name: "1MB-input/piped", input: serverLog(1 << 20)},
		{name: "640KB-answer/piped", answer: strings.Repeat(sentence, 10400)},
	}
	for _, shape := range shapes(64 << 10) {
		works = append(works, work{name: "64KB-" + shape[0] + "/terminal", answer: shape[1], onTerminal: true})
	}
	binary := built(b)
	for _, c := range works {
		b.Run(c.name, func(b *testing.B) {
			m, aichat := newRace(b, binary, says(c.answer+"finis"))
			var ours, theirs, floor samples
			for b.Loop() {
				floor.until(b, m.command(need.Program(b, "curl"), "-sN", "--data-binary", "@-", "-H", "Expect:", m.server.URL+"/v1/chat/completions"), c.input+question, false, "[DONE]")
				ours.take(b, m.command(m.nacre, question), c.input, c.onTerminal)
				theirs.take(b, m.command(aichat, question), c.input, c.onTerminal)
			}
			compare(b, ours.wall, "aichat", theirs.wall)
			b.ReportMetric(median(floor.wall), "curl-ms")
			b.ReportMetric(median(ours.cpu), "nacre-cpu-ms")
			b.ReportMetric(median(theirs.cpu)/median(ours.cpu), "x-cpu")
		})
	}
}

// BenchmarkTenTimesTheAnswer reports how much more CPU 640 KB takes on a terminal than 64 KB.
func BenchmarkTenTimesTheAnswer(b *testing.B) {
	binary := built(b)
	for i, shape := range shapes(64 << 10) {
		b.Run(shape[0], func(b *testing.B) {
			usual, long := machineFor(b, binary, says(shape[1]+"finis")), machineFor(b, binary, says(shapes(640 << 10)[i][1]+"finis"))
			var small, large samples
			for b.Loop() {
				small.take(b, usual.command(usual.nacre, question), "", true)
				large.take(b, long.command(long.nacre, question), "", true)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(large.cpu)/median(small.cpu), "x-cpu")
			s := long.chat().press(question+"\r").expect("finis", "tokens in")
			b.ReportMetric(s.peakMegabytes(), "peak-MB")
			s.press("exit\r").exits(0)
		})
	}
}

// BenchmarkMemoryForPipedInput asks Linux for each one's peak, once it is showing the answer to 10 MB.
func BenchmarkMemoryForPipedInput(b *testing.B) {
	m, aichat := newRace(b, built(b), fakellm.Reply{Text: "begin\n\n", Stall: true})
	input := serverLog(10 << 20)
	peak := func(program string) float64 {
		s := terminal{machine: m, command: m.command(program, question)}
		s.command.Stdin = strings.NewReader(input)
		output, err := s.command.StdoutPipe()
		want.NoError(b, errors.Join(err, s.command.Start()))
		defer func() { _, _ = s.command.Process.Kill(), s.command.Wait() }()
		_, err = output.Read(make([]byte, 1))
		want.NoError(b, err)
		return s.peakMegabytes()
	}
	var ours, theirs float64
	for b.Loop() {
		ours, theirs = max(ours, peak(m.nacre)), max(theirs, peak(aichat))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours, "nacre-MB")
	b.ReportMetric(theirs, "aichat-MB")
	b.ReportMetric(theirs/ours, "x")
}

// BenchmarkChunkToScreen sends part of a word every 30 to 70 ms, and times each from the server to
// the terminal.
func BenchmarkChunkToScreen(b *testing.B) {
	binary, random := built(b), rand.New(rand.NewPCG(1, 2))
	measure := func(ours bool) (delays []time.Duration) {
		more := make(chan string)
		m, program := newRace(b, binary, fakellm.Reply{Text: "begin", More: more})
		if ours {
			program = m.nacre
		}
		command := m.command(program, question)
		master := onTerminal(b, command)
		awaitText(b, master, "begin")
		for i := range 40 {
			time.Sleep(time.Duration(30+random.IntN(40)) * time.Millisecond)
			word, sent := fmt.Sprintf("w%02d", i), time.Now()
			more <- " " + word
			awaitText(b, master, word)
			delays = append(delays, time.Since(sent))
		}
		close(more)
		_, _ = io.Copy(queryAnswerer{master}, master)
		want.NoError(b, command.Wait())
		return delays
	}
	var ours, theirs []time.Duration
	for range min(b.N, 3) {
		ours, theirs = append(ours, measure(true)...), append(theirs, measure(false)...)
	}
	compare(b, ours, "aichat", theirs)
}

// compare reports both medians, and how many times faster nacre is.
func compare(b *testing.B, ours []time.Duration, peer string, theirs []time.Duration) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "nacre-ms")
	b.ReportMetric(median(theirs), peer+"-ms")
	b.ReportMetric(median(theirs)/median(ours), "x")
}

type samples struct{ wall, cpu []time.Duration }

// take times one run, which counts only if it printed the whole answer.
func (s *samples) take(b *testing.B, command *exec.Cmd, input string, watched bool) {
	s.until(b, command, input, watched, "finis")
}

func (s *samples) until(b testing.TB, command *exec.Cmd, input string, watched bool, expected string) {
	var output bytes.Buffer
	started := time.Now()
	if watched {
		master := onTerminal(b, command)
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
	want.Contains(b, output.String(), expected)
}

func median(durations []time.Duration) float64 {
	return float64(slices.Sorted(slices.Values(durations))[len(durations)/2]) / float64(time.Millisecond)
}

// driven is a program on a terminal that nothing else reads.
type driven struct {
	b      *testing.B
	master *os.File
	start  time.Duration
}

// openAt starts command, and waits for each of parts.
func openAt(b *testing.B, command *exec.Cmd, parts ...string) driven {
	started := time.Now()
	master := onTerminal(b, command)
	b.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGHUP)
		_ = master.Close()
		_ = command.Wait()
	})
	awaitText(b, master, parts...)
	return driven{b, master, time.Since(started)}
}

// keys types them, and returns how long it is until each of parts has appeared.
func (d driven) keys(keys string, parts ...string) time.Duration {
	started := time.Now()
	_, err := d.master.WriteString(keys)
	want.NoError(d.b, err)
	awaitText(d.b, d.master, parts...)
	return time.Since(started)
}
