//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/change"
)

// This file knows what common programs do on the side. Refusing that spoils nothing, so to report it would
// only send the user off to run a command free that has already worked.

// program returns the name of the caller's executable, or "".
func (r *request) program() string {
	path, _ := os.Readlink(r.ProcPath("exe")) // the caller may have ended
	return path[strings.LastIndexByte(path, '/')+1:]
}

// isGoNote reports whether Go wants path as a new entry among its downloads. Each build of a program notes
// the version of its own module there, and complains if it cannot. A real download then goes on to want the
// network, which is the refusal to report.
func (r *request) isGoNote(path string) bool {
	if !change.Within(path, r.goDownloads) && !change.Within(r.goDownloads, path) {
		return false
	}
	return r.layout.zoneOf(path) < scratch && unix.Access(path, unix.F_OK) != nil && r.program() == "go"
}

// isLookingUpwards reports whether a bundler is listing a folder above the project, as it does with each
// of them in search of packages.
func (r *request) isLookingUpwards(path string) bool {
	return change.Within(r.rules.Places.Dir, path) && slices.Contains([]string{"esbuild", "bun"}, r.program())
}

// histories are how the names begin in which editors, pagers and interpreters remember a session. Each also
// has drafts, with longer names.
const (
	historiesInHome  = `.viminf .lesshs .python_history .node_repl_history .sqlite_history .irb_history .wget-hsts`
	historiesInData  = "nano lesshs"
	historiesInState = "lesshs nvim"
)

// isHistory reports whether path is where a program remembers its last session.
func (t toolchains) isHistory(path string) bool {
	state := t.at("XDG_STATE_HOME", t.home, ".local/state")
	starts := slices.Concat(beneath(t.home, historiesInHome), beneath(t.dataHome(), historiesInData),
		beneath(state, historiesInState), []string{filepath.Join(t.home, ".vim/.netrwhist")})
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(path, start) })
}
