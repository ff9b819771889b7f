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

func TestMostRealCommandsGetALevel(t *testing.T) {
	want.Equal(t, shares(t, "nl2bash")[Unknown] <= 25, true)
}

func TestItDoesNotCryWolf(t *testing.T) {
	want.Equal(t, shares(t, "alfa")[ReadOnly] >= 60, true)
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
