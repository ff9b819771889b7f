//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"nacre/internal/base/store"
)

// goTools spares Go's tools the supervisor's look at what they read. They open thousands of files in each run,
// from several threads, and that would take longer than all the rest of a warm test.
//
// A filter can tell a program with a fixed address by where it makes its calls, and the tools are those that
// open Go's cache. They are watched until a command has succeeded with nothing refused, which also warms the cache
// for it, and again once it fails. Landlock governs their reads either way, and their writes are always passed on.
type goTools struct {
	memo store.Memo[[]uint32]
	// unwatched holds the addresses that this run's filter lets read.
	unwatched []uint32

	mu   sync.Mutex
	seen []uint32
}

// mostGoTools is room for go, compile, link and vet, in two versions.
const mostGoTools = 8

// recallGoTools returns what is known for one command line with the project's present dependencies.
func (r *Run) recallGoTools(argv []string) *goTools {
	sums, _ := os.ReadFile(filepath.Join(r.rules.Writable[0], "go.sum")) // a module need have none
	name := sha256.Sum256(fmt.Appendf(sums, "%q %q", r.rules.Places.Dir, argv))
	path := fmt.Sprintf("%s.go/%x.json", r.caches.folder, name[:8]) // out of the command's reach
	tools := &goTools{memo: store.Memo[[]uint32]{Path: path, Version: 1, ReadOnly: r.caches.folder == r.caches.temp}}
	if known, found := tools.memo.Load(); found && r.ability.Supervised && r.hasPlainGoSettings() {
		tools.unwatched = known[:min(len(known), mostGoTools)]
	}
	return tools
}

// hasPlainGoSettings reports whether the tools may read the user's settings as they are.
func (r *Run) hasPlainGoSettings() bool {
	path := r.tools.goSettingsFile()
	whole, _ := os.ReadFile(path) // most people have none
	kept, _ := settings{holdsSecret: r.rules.HoldsSecret}.read(path)
	return bytes.Equal(whole, kept)
}

// note takes the address of a call that opens something in Go's cache.
func (g *goTools) note(address uint64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if address <= math.MaxUint32 && len(g.seen) < mostGoTools && !slices.Contains(g.seen, uint32(address)) {
		g.seen = append(g.seen, uint32(address))
	}
}

func (g *goTools) remember(wentWell bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case !wentWell && g.unwatched != nil:
		_ = os.Remove(g.memo.Path) // another run may have done so
	case wentWell && g.seen != nil:
		g.memo.Keep(slices.Concat(g.seen, g.unwatched))
	}
}
