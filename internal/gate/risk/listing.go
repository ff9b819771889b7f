package risk

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"nacre/internal/gate/change"
)

// entry is a name in a folder.
type entry struct {
	name string
	kind fs.FileMode
}

// plans is what the command so far adds to folders, which a later glob or search will find too.
type plans struct {
	indexed int // effects
	added   map[string][]entry
	// murky holds the folders that get entries whose names are not known, and whether that goes for all
	// that is beneath them too.
	murky map[string]bool
}

// entries returns what may be in a folder by now, or false if that cannot be told.
func (w *walker) entries(folder string) ([]entry, bool) {
	listed := w.world.list(folder)
	if w.indexPlans(); len(w.added)+len(w.murky) == 0 {
		return listed, true
	}
	real := resolve(folder, true, w.plannedLink)
	if real != w.world.real(folder) {
		listed = slices.Concat(listed, w.world.list(real))
	}
	for above, deep := range w.murky {
		if real == above || deep && change.Within(real, above) {
			return nil, false
		}
	}
	return slices.Concat(listed, w.added[real]), true
}

func (w *walker) indexPlans() {
	for ; w.indexed < len(w.effects); w.indexed++ {
		if e := w.effects[w.indexed]; e.access != reads && e.access != alters && e.access < movesAway && strings.HasPrefix(e.path, "/") {
			for _, file := range w.resolved(e) {
				w.plan(file, e)
			}
		}
	}
}

func (w *walker) plan(file string, e effect) {
	if at := holeAt(file, holes); at >= 0 {
		folder := path.Dir(file[:at] + "_")
		w.murky[folder] = w.murky[folder] || strings.Contains(file[at:], "/") || wild(file) || e.tree
		return
	}
	added := entry{name: path.Base(file)}
	switch {
	case w.placements[file].isLink:
		added.kind = fs.ModeSymlink
	case e.tree:
		added.kind, w.murky[file] = fs.ModeDir, true
	case e.access == makesFolder:
		added.kind = fs.ModeDir
	}
	for ; file != "/" && !w.world.stat(file).exists && !w.isPlanned(file); file = path.Dir(file) {
		w.added[path.Dir(file)] = append(w.added[path.Dir(file)], added)
		added = entry{path.Base(path.Dir(file)), fs.ModeDir}
	}
}

func (w *walker) isPlanned(file string) bool {
	siblings := w.added[path.Dir(file)]
	w.steps += len(siblings) / 256
	return slices.ContainsFunc(siblings, func(added entry) bool { return added.name == path.Base(file) })
}
