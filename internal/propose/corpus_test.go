package propose

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"nacre/internal/host"
	"nacre/internal/script"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// The commands in this corpus are only text here, and must never be run.
func TestRealCommandsAreNeverAltered(t *testing.T) {
	data, err := os.ReadFile(need.Shared(t, "data/commands/alfa.jsonl"))
	want.NoError(t, err)
	bash := &script.Shell{Shell: host.Shell{Name: "bash", Path: need.Program(t, "bash")}}
	for line := range bytes.Lines(data) {
		var row struct {
			Gold []string `json:"gold"`
		}
		want.NoError(t, json.Unmarshal(line, &row))
		for _, command := range row.Gold {
			whole := []string{strings.TrimSpace(command)}
			fenced, _ := extract(t.Context(), bash, "Run this:\n```bash\n"+whole[0]+"\n```")
			want.Equal(t, fenced, whole)
			if bare, _ := extract(t.Context(), bash, command); bare != nil && !slices.Equal(bare, whole) {
				t.Errorf("%q became %q", command, bare)
			}
			if blanks := bash.Blanks(command, ""); len(blanks) > 0 {
				t.Errorf("%q was found to have the blanks %v", command, blanks)
			}
		}
	}
}
