//go:build unix

package risk

import (
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func shares(t *testing.T, name string) (percent [Risky + 1]float64) {
	commands, assess := need.Commands(t, name), newScene(t).Batch()
	for _, command := range want.Each(t, commands) {
		got := assess(command)
		want.Lacks(t, strings.Join(got.Reasons(), "; "), "the analysis failed")
		percent[got.Level] += 100 / float64(len(commands))
	}
	t.Logf("%s: %.1f%% by level", name, percent)
	return percent
}

// Each bound is within half a point of the measured share. The one on risky commands shows that the others are not
// met by overlooking things.
func TestSharesOfRealCommands(t *testing.T) {
	for name, bounds := range map[string]struct{ leastReadOnly, mostUnknown, leastRisky float64 }{
		"nl2bash": {55.5, 17, 21.7},
		"alfa":    {71.5, 5, 20.3},
	} {
		t.Run(name, func(t *testing.T) {
			got := shares(t, name)
			if got[ReadOnly] < bounds.leastReadOnly || got[Unknown] > bounds.mostUnknown || got[Risky] < bounds.leastRisky {
				t.Errorf("the shares are beyond %+v", bounds)
			}
		})
	}
}

func BenchmarkRealCommands(b *testing.B) {
	commands, s := need.Commands(b, "nl2bash"), newScene(b)
	for b.Loop() {
		assess := s.Batch()
		for _, command := range commands {
			assess(command)
		}
	}
	b.ReportMetric(float64(b.N*len(commands))/b.Elapsed().Seconds(), "commands/s")
}
