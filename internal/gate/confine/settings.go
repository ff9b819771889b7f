//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"nacre/internal/base/lazy"
)

// settings gives a command the user's files of settings without their secrets.
type settings struct {
	// files holds their paths, with links followed.
	files       func() map[string]bool
	holdsSecret func(line string) bool
}

func newSettings(tools toolchains, holdsSecret func(string) bool) settings {
	return settings{holdsSecret: holdsSecret, files: sync.OnceValue(func() map[string]bool {
		files := map[string]bool{}
		for _, path := range tools.settingsFiles() {
			if real, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(real) {
				files[real] = true
			}
		}
		return files
	})}
}

// credentialLine matches a setting that is named for a secret, and an address with a user in it. A build can
// do without more such lines than a model can, so this is wider than the masker.
var credentialLine = lazy.Regexp(
	`(?i)^[^=]*(token|auth([^o]|$)|authoriz|passw|secret|extraheader)[^=]*[=:]|https?://[^/\s]*@`)

// read returns the lines of one of the files that hold no secret.
func (s settings) read(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	var kept []byte
	for line := range strings.Lines(string(text)) {
		isSecret := credentialLine().MatchString(line) || s.holdsSecret(line)
		switch {
		case !isSecret:
			kept = append(kept, line...)
		case strings.HasPrefix(line, "["): // its settings must not fall into the section before
			kept = append(kept, "[withheld]\n"...)
		}
	}
	return kept, err
}
