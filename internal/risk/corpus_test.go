//go:build unix

package risk

import (
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// corpus returns commands that people wrote. They are only ever analysed.
func corpus(t testing.TB, name string) (commands []string) {
	data, err := os.ReadFile(need.Shared(t, "data/commands/"+name+".jsonl"))
	want.NoError(t, err)
	for text := range strings.Lines(string(data)) {
		var row struct {
			Command string   `json:"command"`
			Gold    []string `json:"gold"`
		}
		want.NoError(t, json.Unmarshal([]byte(text), &row))
		if commands = append(commands, row.Gold...); row.Command != "" {
			commands = append(commands, row.Command)
		}
	}
	return commands
}

func shares(t *testing.T, name string) (percent [Risky + 1]float64) {
	commands, assess := corpus(t, name), newScene(t).Batch()
	for _, command := range commands {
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
	commands, s := corpus(b, "nl2bash"), newScene(b)
	for b.Loop() {
		assess := s.Batch()
		for _, command := range commands {
			assess(command)
		}
	}
	b.ReportMetric(float64(b.N*len(commands))/b.Elapsed().Seconds(), "commands/s")
}
