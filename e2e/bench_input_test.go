//go:build linux

package e2e

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// BenchmarkAGigabyteOfLog times the first request against grep -c, which is given the log in the same way, and asks
// Linux for nacre's peak memory once the model has searched the log. It runs three times, whatever the count.
func BenchmarkAGigabyteOfLog(b *testing.B) {
	m := machineFor(b, built(b))
	need.Program(b, "grep")
	m.env = append(m.env, "OLLAMA_HOST="+m.server.URL)
	m.server.Route("/api/show", fakellm.Reply{Raw: `{"capabilities":["completion"]}`})
	answer := fakellm.Reply{Text: "begin\n\n", Stall: true}
	for _, log := range [][2]string{{"regular", logAround(40_000)}, {"no-two-alike", serverLog(64 << 20)}} {
		writeRepeated(b, m.path("app.log"), log[1], 1<<30)
		for _, way := range [][2]string{{"file", ""}, {"pipe", ""}, {"file", "no-tools"}, {"pipe", "no-tools"}} {
			if log[0] != "regular" && way[0] == "pipe" { // it would add nothing but time
				continue
			}
			b.Run(strings.TrimSuffix(log[0]+"/"+way[0]+"/"+way[1], "/"), func(b *testing.B) {
				var (
					ours, quickest, usual []time.Duration
					peak                  float64
				)
				for range 3 {
					args, replies := []string{"what failed for the tenant"}, []fakellm.Reply{searchesZebra, answer}
					if way[1] != "" {
						args, replies = append(args, "-p", "ollama", "-m", "fake"), replies[1:]
					}
					m.server.Script(replies...)
					took, megabytes := m.firstRequest(way[0] == "pipe", args)
					ours = append(ours, took)
					peak = max(peak, megabytes)

					quickest = append(quickest, m.timeGrep(way[0] == "pipe", "ERROR"))
					usual = append(usual, m.timeGrep(way[0] == "pipe", "timeouts"))
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(ours), "nacre-ms")
				b.ReportMetric(median(ours)/median(usual), "times-grep")
				b.ReportMetric(median(ours)/median(quickest), "times-grep-at-best")
				b.ReportMetric(peak, "nacre-MB")
			})
		}
	}
}

// timeGrep looks for a word that is not there. grep is at its best if the log lacks the word's letters too.
func (m *machine) timeGrep(isPiped bool, word string) time.Duration {
	line := "grep -c " + word + " app.log"
	if isPiped {
		line = "cat app.log | grep -c " + word
	}
	started := time.Now()
	want.Equal(m.t, finish(m.command("sh", "-c", line)).stdout, "0\n")
	return time.Since(started)
}

func writeRepeated(b *testing.B, path, text string, size int) {
	file, err := os.Create(path)
	want.NoError(b, err)
	for written := 0; written < size && err == nil; written += len(text) {
		_, err = io.WriteString(file, text)
	}
	want.NoError(b, errors.Join(err, file.Sync(), file.Close()))
}

// firstRequest asks about app.log, and returns how soon the server heard, and the peak memory when the answer began.
func (m *machine) firstRequest(isPiped bool, args []string) (time.Duration, float64) {
	s := terminal{machine: m, command: m.command(m.nacre, append(args, "-f", "app.log")...)}
	before, started := m.requests(), time.Now()
	if isPiped {
		cat := m.command("cat", "app.log")
		s.command = m.command(m.nacre, args...)
		pipe, err := cat.StdoutPipe()
		want.NoError(m.t, errors.Join(err, cat.Start()))
		defer func() { _ = cat.Wait() }()
		s.command.Stdin = pipe
	}
	output, err := s.command.StdoutPipe()
	want.NoError(m.t, errors.Join(err, s.command.Start()))
	defer func() { _, _ = s.command.Process.Kill(), s.command.Wait() }()
	m.server.AwaitChats(m.t, before+1)
	took := time.Since(started)
	_, err = output.Read(make([]byte, 1))
	want.NoError(m.t, err)
	return took, s.peakMegabytes()
}
