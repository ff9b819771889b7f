//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// BenchmarkAgainstBubblewrap runs `bash -c true` by turns in both sandboxes, each with the same three
// folders overlaid, and reports the ratio of the medians.
func BenchmarkAgainstBubblewrap(b *testing.B) {
	needSandbox(b)
	trial := Trial{Argv: []string{need.Program(b, "bash"), "-c", "true"}, Limits: roomy, Env: os.Environ(), Dir: b.TempDir(), Writable: []string{b.TempDir(), b.TempDir()}}
	bwrap := need.Bubblewrap(b, trial.Dir, trial.Writable...)

	var ours, theirs []time.Duration
	timed := func(times *[]time.Duration, run func()) {
		time.Sleep(30 * time.Millisecond) // the kernel takes the last one's namespaces down in the background
		start := time.Now()
		run()
		*times = append(*times, time.Since(start))
	}
	for b.Loop() {
		timed(&ours, func() {
			report, err := trial.Run(b.Context())
			want.NoError(b, err)
			want.Equal(b, report.Conclusive, true)
		})
		timed(&theirs, func() { want.NoError(b, exec.Command(bwrap[0], bwrap[1:]...).Run()) })
	}
	median := func(times []time.Duration) float64 {
		slices.Sort(times)
		return times[len(times)/2].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "ms")
	b.ReportMetric(median(theirs), "bwrap-ms")
	b.ReportMetric(median(ours)/median(theirs), "ratio")
}
