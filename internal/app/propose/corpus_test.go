package propose

import (
	"slices"
	"strings"
	"testing"

	"nacre/internal/sh/host"
	"nacre/internal/sh/script"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// The commands in this corpus are only text here, and must never be run.
func TestRealCommandsAreNeverAltered(t *testing.T) {
	commands := need.Commands(t, "alfa")
	bash := &script.Shell{Shell: host.Shell{Name: "bash", Path: need.Program(t, "bash")}}
	for _, command := range want.Each(t, commands) {
		whole := []string{strings.TrimSpace(command)}
		fenced, _ := extract(t.Context(), bash, "Run this:\n```bash\n"+whole[0]+"\n```")
		want.Equal(t, fenced.Commands, whole)
		if bare, _ := extract(t.Context(), bash, command); bare.Commands != nil && !slices.Equal(bare.Commands, whole) {
			t.Errorf("%q became %q", command, bare.Commands)
		}
		if blanks := bash.Blanks(command, ""); len(blanks) > 0 {
			t.Errorf("%q was found to have the blanks %v", command, blanks)
		}
	}
}
