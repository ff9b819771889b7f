//go:build unix

package checkpoint

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// largeTree has 10,000 files of about 4 KB in 500 folders.
func largeTree(b *testing.B) *scratch {
	s := newScratch(b, "mkdir -p {0..19}/{0..24}")
	for i := range 10_000 {
		want.NoError(b, os.WriteFile(s.in(fmt.Sprintf("%d/%d/file%d.txt", i%20, i/20%25, i)), bytes.Repeat(fmt.Appendln(nil, i), 800), 0o644))
	}
	age()
	return s
}

func (s *scratch) checkpointAndCompare() {
	c := s.begin(s.watch(), "true")
	record, err := c.Finish(s.Context(), 0)
	want.NoError(s, err)
	want.Equal(s, c.Coverage.Complete() && c.Coverage.Files >= 10_000 && record.ID == "", true)
}

// BenchmarkUnchangedTree takes turns with git status, and reports the ratio of the medians. The
// repository is kept outside the tree, so that both look at the same files.
func BenchmarkUnchangedTree(b *testing.B) {
	s := largeTree(b)
	s.bash("sleep 1; git init -q --separate-git-dir ../git; git add .; git -c gc.auto=0 -c maintenance.auto=false commit -qm all; git status")
	s.checkpointAndCompare()
	var ours, gits []time.Duration
	for b.Loop() {
		status := exec.Command(need.Program(b, "git"), "-C", s.dir, "status")
		started := time.Now()
		want.NoError(b, status.Run())
		turned := time.Now()
		s.checkpointAndCompare()
		gits, ours = append(gits, turned.Sub(started)), append(ours, time.Since(turned))
	}
	median := func(times []time.Duration) float64 {
		slices.Sort(times)
		return times[len(times)/2].Seconds() * 1000
	}
	b.ReportMetric(median(ours), "ms")
	b.ReportMetric(median(gits), "git-ms")
	b.ReportMetric(median(ours)/median(gits), "x-git")
}

func BenchmarkFirstCheckpoint(b *testing.B) {
	s := largeTree(b)
	for b.Loop() {
		s.checkpointAndCompare()
		b.StopTimer()
		want.NoError(b, os.RemoveAll(s.Folder))
		b.StartTimer()
	}
}
