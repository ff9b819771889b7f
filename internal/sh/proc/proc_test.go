//go:build unix

package proc

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"nacre/internal/testkit/want"
)

func unmasked(text string) string { return text }

func runScript(t *testing.T, runner Runner, source string) Result {
	if runner.Stdout == nil {
		runner.Stdout, runner.Stderr = io.Discard, io.Discard
	}
	result, err := runner.Run(t.Context(), []string{"sh", "-c", source})
	want.NoError(t, err)
	return result
}

func TestStreamsAndStatus(t *testing.T) {
	var stdout, stderr bytes.Buffer
	result := runScript(t, Runner{Stdout: &stdout, Stderr: &stderr}, "cat; echo out; echo err >&2; exit 42")
	want.Equal(t, [3]string{stdout.String(), stderr.String(), strconv.Itoa(result.Status)}, [3]string{"out\n", "err\n", "42"})
	want.Contains(t, result.Output.Excerpt(100, unmasked), "out", "err")
	want.Equal(t, runScript(t, Runner{}, "kill -9 $$").Status, 137)
}

func TestABackgroundJobDoesNotHoldTheCommandUp(t *testing.T) {
	var stdout bytes.Buffer
	runScript(t, Runner{Stdout: &stdout, Stderr: io.Discard}, "sleep 600 & echo $!")
	job, err := strconv.Atoi(strings.TrimSpace(stdout.String()))
	want.NoError(t, err)
	want.NoError(t, syscall.Kill(job, syscall.SIGKILL)) // so it was still running
}

type slowWriter struct{ written int }

func (w *slowWriter) Write(p []byte) (int, error) {
	time.Sleep(150 * time.Millisecond)
	w.written += len(p)
	return len(p), nil
}

func TestASlowReaderLosesNothing(t *testing.T) {
	var slow slowWriter
	runScript(t, Runner{Stdout: &slow, Stderr: io.Discard}, "head -c 120000 /dev/zero")
	want.Equal(t, slow.written, 120000)
}

func TestAReminderStopsNothing(t *testing.T) {
	flag := t.TempDir() + "/reminded"
	remind := func() { want.NoError(t, syscall.Mkdir(flag, 0o700)) }
	result := runScript(t, Runner{Timeout: time.Millisecond, Remind: remind}, "until [ -e "+flag+" ]; do sleep 0.01; done")
	want.Equal(t, result.Status, 0)
}

func TestExcerpt(t *testing.T) {
	captured := func(typed string, chunks ...string) *Capture {
		var c Capture
		c.NoteTyped([]byte(typed), false)
		for _, chunk := range chunks {
			c.Add([]byte(chunk))
		}
		return &c
	}
	want.Equal(t, captured("", "\x1b[3", "1mred\x1b[m\r\n 10%\r100%\r\nab\bc\x07").Excerpt(99, unmasked), "red\n100%\nac")
	want.Equal(t, captured("y\rhunterX\x7f2\r", "Sure? y\r\nPassword: hunterX\b \b2\r\n").Excerpt(99, unmasked), "Sure? y\nPassword: [typed by the user]")
	want.Equal(t, captured("", "héllo wörld").Excerpt(6, unmasked), "hé\n[... about 5 characters omitted ...]\nörld")

	mask := strings.NewReplacer("sk-a-long-secret", "*").Replace
	want.Equal(t, captured("long\r", "sk-a-long-secret").Excerpt(99, mask), "*")
	for _, lines := range want.Each(t, []int{1e3, 3e5}) {
		chunks := []string{"first\n"}
		for range lines {
			chunks = append(chunks, "a sk-a-long-secret\n")
		}
		c := captured("", append(chunks, "last\n")...)
		for _, limit := range want.Each(t, []int{100, 1e6}) {
			excerpt := c.Excerpt(limit, mask)
			want.Contains(t, excerpt, "first", "last")
			want.Lacks(t, excerpt, "sk", "secret")
			want.Equal(t, strings.Contains(excerpt, "omitted"), lines > 1e3 || limit == 100)
		}
		if held := len(c.head) + len(c.tail); held > 3*kept {
			t.Errorf("%d bytes are held", held)
		}
	}
}
