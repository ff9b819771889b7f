package need

import (
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"nacre/internal/testkit/want"
)

// Commands returns a public set of commands that people wrote. They must only ever be analysed.
func Commands(t testing.TB, set string) (commands []string) {
	data, err := os.ReadFile(Shared(t, "data/commands/"+set+".jsonl"))
	want.NoError(t, err)
	for text := range strings.Lines(string(data)) {
		var row struct {
			Command string   `json:"command"`
			Gold    []string `json:"gold"`
		}
		want.NoError(t, json.Unmarshal([]byte(text), &row))
		commands = append(commands, row.Gold...)
		if row.Command != "" {
			commands = append(commands, row.Command)
		}
	}
	return commands
}
