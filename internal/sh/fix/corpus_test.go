package fix

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// The commands of the corpus are only ever text.
func TestCorpus(t *testing.T) {
	data, err := os.ReadFile(need.Shared(t, filepath.Join("data", "fixes", "fixes.jsonl")))
	want.NoError(t, err)
	empty := t.TempDir()
	total, right, wrong := 0, 0, 0
	for line := range strings.Lines(string(data)) {
		var c struct {
			Command, Output string
			Fixed           []string
		}
		want.NoError(t, json.Unmarshal([]byte(line), &c))
		found, ok := Suggest(Failure{Command: c.Command, Output: c.Output, Status: -1, Shell: "bash", Dir: empty, Home: empty, Path: os.Getenv("PATH")})
		switch {
		case slices.Contains(c.Fixed, found.Command):
			right++
		case ok:
			wrong++
			t.Logf("case %d wrong: %q became %q, not %q", total, c.Command, found.Command, c.Fixed[0])
		default:
			t.Logf("case %d silent: %q, not %q", total, c.Command, c.Fixed[0])
		}
		total++
	}
	t.Logf("%d right and %d wrong of %d", right, wrong, total)
	// These are just short of the figures in docs/performance.md, which vary by one with the programs on the PATH.
	const leastRight, mostWrong = 158, 2
	if right < leastRight || wrong > mostWrong {
		t.Errorf("want at least %d right, and at most %d wrong", leastRight, mostWrong)
	}
}
