package report

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"nacre/internal/gate/change"
	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/world"
)

// plans is what the command so far adds to folders, which a later glob or search will find too.
type plans struct {
	indexed int // effects
	added   map[string][]world.Entry
	// unlistable holds the folders that get entries whose names are not known, and whether that goes for all
	// that is beneath them too.
	unlistable map[string]bool
}

// Entries returns what may be in a folder by now, or false if that cannot be told.
func (r *Report) Entries(folder string) ([]world.Entry, bool) {
	listed := r.World.List(folder)
	r.IndexPlans()
	if len(r.added)+len(r.unlistable) == 0 {
		return listed, true
	}
	real := world.Resolve(folder, true, r.plannedLink)
	if real != r.World.Real(folder) {
		listed = slices.Concat(listed, r.World.List(real))
	}
	for above, deep := range r.unlistable {
		if real == above || (deep && change.Within(real, above)) {
			return nil, false
		}
	}
	return slices.Concat(listed, r.added[real]), true
}

// IndexPlans brings IsPlanned up to date with the effects so far.
func (r *Report) IndexPlans() {
	for ; r.indexed < len(r.effects); r.indexed++ {
		e := r.effects[r.indexed]
		mayCreate := e.Access != Reading && e.Access != Altering && e.Access < MovingAway
		if mayCreate && strings.HasPrefix(e.path, "/") {
			for _, file := range r.resolved(e) {
				r.plan(file, e)
			}
		}
	}
}

func (r *Report) plan(file string, e effect) {
	if at := hole.Index(file, hole.All); at >= 0 {
		folder := path.Dir(file[:at] + "_")
		r.unlistable[folder] = r.unlistable[folder] || strings.Contains(file[at:], "/") || hole.Wild(file) || e.tree
		return
	}
	added := world.Entry{Name: path.Base(file)}
	switch {
	case r.placements[file].IsLink:
		added.Kind = fs.ModeSymlink
	case e.tree:
		added.Kind, r.unlistable[file] = fs.ModeDir, true
	case e.Access == MakingFolder:
		added.Kind = fs.ModeDir
	}
	for ; file != "/" && !r.World.Stat(file).Exists && !r.IsPlanned(file); file = path.Dir(file) {
		r.added[path.Dir(file)] = append(r.added[path.Dir(file)], added)
		added = world.Entry{Name: path.Base(path.Dir(file)), Kind: fs.ModeDir}
	}
}

// IsPlanned reports whether the command so far adds file, which is not there now.
func (r *Report) IsPlanned(file string) bool {
	siblings := r.added[path.Dir(file)]
	r.Spend(len(siblings) / 256)
	return slices.ContainsFunc(siblings, func(added world.Entry) bool { return added.Name == path.Base(file) })
}
