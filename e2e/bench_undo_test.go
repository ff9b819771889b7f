//go:build unix

package e2e

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"nacre/internal/testkit/want"
)

// sourceFile is from one line to about 4 KB long.
func sourceFile(i int) string { return strings.Repeat(numbered(i), 1+i%200) }

// BenchmarkProtectedRemoval deletes a fresh tree with and without nacre, by turns.
func BenchmarkProtectedRemoval(b *testing.B) {
	binary := built(b)
	for _, files := range []int{2_500, 25_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			m := machineFor(b, binary)
			remove := func(program string, args ...string) time.Duration {
				makeFiles(b, m.path("node_modules"), files, sourceFile)
				syscall.Sync() // as it would long have been
				started := time.Now()
				want.NoError(b, m.command(program, args...).Run())
				return time.Since(started)
			}
			var ours, plain []time.Duration
			for b.Loop() {
				plain = append(plain, remove("rm", "-rf", "node_modules"))
				ours = append(ours, remove(m.nacre, "run", "rm", "-rf", "node_modules"))
				want.Equal(b, m.run("undo", "--forget", "--yes").status, 0)
			}
			b.ReportMetric(median(ours), "ms")
			b.ReportMetric(median(plain), "rm-ms")
			b.ReportMetric(median(ours)/median(plain), "x-rm")
		})
	}
}

// peakMemory runs nacre to a good end, and returns how long it took and the most megabytes that it or
// one of its children had.
func (m *machine) peakMemory(args ...string) (time.Duration, float64) {
	// On Linux a child's peak starts from its parent's, which earlier benchmarks have raised.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	command := m.command(m.nacre, args...)
	started := time.Now()
	if got := finish(command); got.status != 0 {
		m.t.Fatalf("%v: %+v", args, got)
	}
	peak := float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts in bytes
		peak /= 1024
	}
	return time.Since(started), peak
}

// BenchmarkUndoInALargeRepository runs and undoes each command once, whatever the count of iterations,
// and fails unless the tree is then as it was.
func BenchmarkUndoInALargeRepository(b *testing.B) {
	m := machineFor(b, built(b))
	m.useGit()
	m.patience = 10 * time.Minute // for git to add the files
	makeFiles(b, m.path("src"), 200_000, sourceFile)
	m.sh("git init -q; echo node_modules > .gitignore; git add .")
	m.sh("git commit -qm all; git repack -adq --window=0; echo edit >> src/package-99/lib-1999/module-199999.js")
	makeFiles(b, m.path("node_modules"), 25_000, sourceFile)
	before := m.sh(treeListing)
	for _, command := range []string{"git reset -q --hard", "git clean -fdxq", "rm -rf node_modules", "rm -rf src"} {
		ran, ranPeak := m.peakMemory("run", command)
		undid, undidPeak := m.peakMemory("undo", "--yes")
		want.Equal(b, m.sh(treeListing), before)
		b.Run(command, func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ran.Seconds(), "run-s")
			b.ReportMetric(undid.Seconds(), "undo-s")
			b.ReportMetric(ranPeak, "run-MB")
			b.ReportMetric(undidPeak, "undo-MB")
		})
	}
}
