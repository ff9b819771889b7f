package repo

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Names returns the full names of the refs, and the names of the remotes, in the repository that holds folder.
// The refs include HEAD, so there are none only where there is no repository.
func Names(folder string) (refs, remotes []string) {
	found, ok := Enclosing(folder)
	if !ok {
		return nil, nil
	}
	withoutIndex := map[string][]byte{"index": nil} // which may be huge, and holds no names
	refs = slices.Sorted(maps.Keys(ReadState(found.Common, withoutIndex)))
	config, _ := readFile(filepath.Join(found.Common, "config")) // what cannot be read names no remote
	for line := range strings.Lines(string(config)) {
		if rest, isRemote := strings.CutPrefix(strings.TrimSpace(line), `[remote "`); isRemote {
			name, _, _ := strings.Cut(rest, `"`)
			remotes = append(remotes, name)
		}
	}
	return refs, remotes
}
