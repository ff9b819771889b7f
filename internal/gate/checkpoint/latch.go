package checkpoint

import (
	"io/fs"
	"maps"
	"os"
	"slices"
)

// latch holds open the folders that a command has shut to their own owner, as `chmod -R 644` does, so
// that what is in them can be compared. It has the mode that each is to get back.
type latch map[string]fs.FileMode

const enterable = 0o500

func (n *node) shut() bool { return n.kind == folder && n.mode&enterable != enterable }

func (l latch) open(n *node) {
	if _, held := l[n.path]; n.shut() && !held && os.Chmod(n.path, n.mode|enterable) == nil {
		l[n.path] = n.mode
	}
}

func (l latch) close() {
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(l))) {
		_ = os.Chmod(path, l[path]) // it has just allowed the same
	}
	clear(l)
}
