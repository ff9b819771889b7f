//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// bySize runs measure at a usual size and at ten times that, and reports both medians and their ratio.
// measure sets things up, and returns what to time.
func bySize(b *testing.B, name string, usual int, measure func(b *testing.B, size int) func() time.Duration) {
	b.Run(fmt.Sprintf("%s/%d-and-%d", name, usual, 10*usual), func(b *testing.B) {
		small, large := measure(b, usual), measure(b, 10*usual)
		var smalls, larges []time.Duration
		for b.Loop() {
			smalls, larges = append(smalls, small()), append(larges, large())
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(median(smalls), "usual-ms")
		b.ReportMetric(median(larges), "tenfold-ms")
		b.ReportMetric(median(larges)/median(smalls), "growth")
	})
}

// timed returns what times a whole run, whose output must have expected in it.
func (m *machine) timed(expected string, args ...string) func() time.Duration {
	return func() time.Duration {
		var one samples
		one.until(m.t, m.command(m.nacre, args...), "", false, expected)
		return one.wall[0]
	}
}

// serverLog is about size bytes of a log in which no two lines are alike.
func serverLog(size int) string {
	random, words := rand.New(rand.NewPCG(3, 4)), strings.Fields(sentence+"timeout cache user=ada token refresh GET /api/v2/items?page=3 naïve")
	var text strings.Builder
	for text.Len() < size {
		fmt.Fprintf(&text, "2026-03-%02d %02d:%02d:%02d INFO [worker-%d] request=%08x", 1+random.IntN(28), random.IntN(24), random.IntN(60), random.IntN(60), random.IntN(16), random.Uint32())
		for range 4 + random.IntN(8) {
			text.WriteString(" " + words[random.IntN(len(words))])
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// withSessions gives a machine that many stored sessions of that many turns, and returns what puts the last back as it was.
func withSessions(m *machine, sessions, turns int) (reset func()) {
	m.server.Script(says(section + "finis"))
	m.run("ask", question)
	folder := filepath.Join(m.home, "state", "sessions")
	last := filepath.Join(folder, strings.TrimSpace(m.read(filepath.Join(folder, "last")))+".jsonl")
	header, turn, _ := strings.Cut(m.read(last), "\n")
	whole := header + "\n"
	for i := range turns {
		whole += strings.ReplaceAll(turn, "symbolic", fmt.Sprint("kind-", i))
	}
	for i := range sessions - 1 {
		m.write(filepath.Join(folder, fmt.Sprintf("20260101-000000-%08d.jsonl", i)), strings.ReplaceAll(whole, "symlink", fmt.Sprint("topic-", i, "x")))
	}
	reset = func() { m.write(last, whole) }
	reset()
	return reset
}

func BenchmarkSessions(b *testing.B) {
	binary := built(b)
	resumed := func(m *machine, reset func()) func() time.Duration {
		return func() time.Duration {
			defer reset()
			return m.timed("finis", "ask", "-c", "more")()
		}
	}
	bySize(b, "resume-turns", 100, func(b *testing.B, turns int) func() time.Duration {
		m := machineFor(b, binary)
		return resumed(m, withSessions(m, 1, turns))
	})
	bySize(b, "further-turn", 100, func(b *testing.B, turns int) func() time.Duration {
		m := machineFor(b, binary)
		withSessions(m, 1, turns)
		m.skipQuestions()
		chat := openAt(b, m.command(m.nacre, "-c"), "Ctrl-D leaves", "finis", "›")
		return func() time.Duration { return chat.keys("more\r", "finis", "›") }
	})
	bySize(b, "continue", 500, func(b *testing.B, count int) func() time.Duration {
		m := machineFor(b, binary)
		return resumed(m, withSessions(m, count, 4))
	})
	for _, c := range [][]string{{"list", "topic-7x", "sessions"}, {"search", "topic-7x", "sessions", "search", "topic-7x"}, {"search-common", "link", "sessions", "search", "link"}} {
		bySize(b, c[0], 500, func(b *testing.B, count int) func() time.Duration {
			m := machineFor(b, binary)
			withSessions(m, count, 4)
			return m.timed(c[1], c[2:]...)
		})
	}
}

// BenchmarkPickerKey times the slowest of the keys that type a filter, move, and rub it out.
func BenchmarkPickerKey(b *testing.B) {
	binary := built(b)
	bySize(b, "models", 500, func(b *testing.B, count int) func() time.Duration {
		m := machineFor(b, binary)
		listModels(m, count)
		m.skipQuestions()
		picker := openAt(b, m.command(m.nacre, "work"), "Esc")
		return func() (slowest time.Duration) {
			for _, key := range []string{"l", "a", " ", "4", down, up, backspace, clearLine} {
				slowest = max(slowest, picker.keys(key, "Esc"))
			}
			return slowest
		}
	})
}

func BenchmarkFirstPrompt(b *testing.B) {
	m := machineFor(b, built(b))
	m.skipQuestions()
	var ours []time.Duration
	var version samples
	for b.Loop() {
		chat := openAt(b, m.command(m.nacre), "›")
		ours = append(ours, chat.start)
		chat.keys("\x04", "\n")
		version.until(b, m.command(m.nacre, "--version"), "", true, "nacre")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "nacre-ms")
	b.ReportMetric(median(ours)/median(version.wall), "in-versions")
}

// withTree fills the working folder with that many small files, a hundred to a folder.
func withTree(m *machine, files int) {
	for i := range files {
		want.NoError(m.t, os.MkdirAll(m.path(fmt.Sprint("src/", i/100)), 0o700))
		m.write(fmt.Sprintf("src/%d/%d.go", i/100, i), code+fmt.Sprint(i))
	}
}

// BenchmarkWithoutAModel times the commands that protect, and the tools, as whole processes.
func BenchmarkWithoutAModel(b *testing.B) {
	binary := built(b)
	for _, c := range [][]string{
		{"check", "risky", "check", "find . -name '*.go' -mtime -1 -delete"},
		{"preview-rm", "deleted", "preview", "rm -r src"},
	} {
		bySize(b, c[0], 1000, func(b *testing.B, files int) func() time.Duration {
			m := machineFor(b, binary)
			withTree(m, files)
			return m.timed(c[1], c[2:]...)
		})
	}
	bySize(b, "run-rm-and-undo", 1000, func(b *testing.B, files int) func() time.Duration {
		m := machineFor(b, binary)
		withTree(m, files)
		return func() time.Duration {
			return m.timed("", "run", "rm -r src")() + m.timed("", "undo", "--yes")()
		}
	})
	bySize(b, "fetch-KB", 100, func(b *testing.B, kilobytes int) func() time.Duration {
		m := machineFor(b, binary)
		m.server.Route("/page", fakellm.Reply{Header: map[string]string{"Content-Type": "text/html"}, Raw: "<article><p>" + strings.ReplaceAll(serverLog(kilobytes<<10), "\n", ".</p><p>")})
		m.configure("[web]\nallow_hosts = ['127.0.0.1']")
		return m.timed("timeout", "tool", "fetch_url", `{"url":"`+m.server.URL+`/page","focus_query":"cache timeout"}`)
	})
	b.Run("run-against-git-status", func(b *testing.B) {
		m := machineFor(b, binary)
		withTree(m, 10_000)
		m.sh("touch ~/nothing; sleep 1; git init -q --separate-git-dir ~/git; git add .; git -c user.name=a -c user.email=a@example.com -c gc.auto=0 commit -qm all; git status")
		var ours, theirs samples
		for b.Loop() {
			ours.until(b, m.command(m.nacre, "run", "sh ~/nothing"), "", false, "")
			theirs.until(b, m.command(need.Program(b, "git"), "status"), "", false, "clean")
		}
		compare(b, ours.wall, "git", theirs.wall)
	})
}

func BenchmarkPreviewAgainstBubblewrap(b *testing.B) {
	need.Namespaces(b)
	m := machineFor(b, built(b))
	bwrap := need.Bubblewrap(b, m.dir, b.TempDir(), b.TempDir())
	const tidying = 30 * time.Millisecond // the kernel takes the last one's namespaces down in the background
	var ours, theirs samples
	for b.Loop() {
		time.Sleep(tidying)
		ours.until(b, m.command(m.nacre, "preview", "true"), "", false, "")
		time.Sleep(tidying)
		theirs.until(b, m.command(bwrap[0], bwrap[1:]...), "", false, "")
	}
	compare(b, ours.wall, "bwrap", theirs.wall)
}

// BenchmarkCheckingRealCommands gives NL2Bash to one `nacre check -`, in folders of several sizes.
func BenchmarkCheckingRealCommands(b *testing.B) {
	binary, commands := built(b), need.Commands(b, "nl2bash")
	for _, files := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			m := machineFor(b, binary)
			withTree(m, files)
			var ours samples
			for range min(b.N, 3) {
				ours.until(b, m.command(m.nacre, "check", "-"), strings.Join(commands, "\n"), false, "read-only")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*float64(len(commands))/median(ours.wall), "commands/s")
		})
	}
}
