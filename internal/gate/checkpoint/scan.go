package checkpoint

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"nacre/internal/gate/change"
)

// scanner takes the snapshot before a command.
type scanner struct {
	walker
	volumes
	spelling spelling
	// refused holds the gaps that have no node.
	refused []Gap
	// trackers holds the repositories by their work trees, and gitFolders the folders that are git's own.
	trackers   map[string]*tracker
	gitFolders []string
	// siblings holds the entries of folders that were listed only to find hard links.
	siblings map[string][]*node
}

// scan stats what is in reach: the targets, and then the watched folders in the order of their ranks.
// If the time is limited it takes at most half, to leave some for saving.
func (s Store) scan(ctx context.Context, r *reach, started time.Time) *scanner {
	ctx, cancel := s.Budget.within(ctx, started, 0.5)
	defer cancel()
	s.Progress.begin("looking at", 0)
	sc := &scanner{volumes: s.volumes(), spelling: spelling{}, trackers: map[string]*tracker{}}
	sc.siblings = map[string][]*node{}
	sc.walker = walker{
		ctx: ctx, found: newSnapshot(0), reach: r, budget: s.Budget, progress: s.Progress, rankEntries: sc.rankEntries,
	}
	if store := r.excluded[0]; sc.dooms(store) {
		sc.refused = append(sc.refused, Gap{Path: store, Reason: gapStore})
		return sc
	}
	sc.targets()
	sc.watched()
	for _, path := range r.Shallow {
		if n := sc.root(path); n != nil && n.kind == folder {
			sc.walk([]*node{n}, func(*node) bool { return false })
		}
	}
	return sc
}

// dooms reports whether the command is known to delete or move a folder that holds path.
func (sc *scanner) dooms(path string) bool {
	target, _ := sc.reach.targeted(path)
	return target.Fate != change.Written
}

func (sc *scanner) targets() {
	var trees, single []*node
	for _, target := range sc.reach.Targets {
		n := sc.root(target.Path)
		if n == nil {
			continue
		}
		sc.parents(target.Path)
		switch {
		case n.kind == folder && target.Tree:
			trees = append(trees, n)
		case n.kind == folder:
			single = append(single, n)
		case n.kind == regular:
			sc.restOfDatabase(n)
			sc.otherNames(n)
		}
	}
	sc.trees(trees)
	for _, n := range single { // where all that it holds is named too, removing it is known to lose nothing
		if !n.listed {
			l := sc.list(n.path, len(sc.reach.Targets))
			isUnnamed := func(entry *node) bool { return sc.found.at[entry.path] == nil }
			n.listed = l.gap == "" && !slices.ContainsFunc(l.entries, isUnnamed)
		}
	}
	for _, own := range sc.reach.excluded {
		if _, err := lstat(own); err == nil && sc.dooms(own) {
			sc.refused = append(sc.refused, Gap{Path: own, Reason: gapOwn})
		}
	}
}

// restOfDatabase adds the files that belong with n, if it may be part of a database.
func (sc *scanner) restOfDatabase(n *node) {
	if main, isSideFile := mainFileOf(n.path); isSideFile || n.mayBeDatabase() {
		for _, path := range databaseFiles(main) {
			sc.root(path)
		}
	}
}

// otherNames adds the other names that n has in its own folder, so that it can be tied to them again.
func (sc *scanner) otherNames(n *node) {
	const mostEntries = 2000
	if n.names < 2 {
		return
	}
	parent := parentOf(n.path)
	if _, listed := sc.siblings[parent]; !listed {
		sc.siblings[parent] = sc.list(parent, mostEntries).entries
	}
	for _, sibling := range sc.siblings[parent] {
		if sibling.inode == n.inode {
			sc.root(sibling.path)
		}
	}
}

func (sc *scanner) watched() {
	var roots []*node
	for _, path := range sc.reach.Watch {
		if n := sc.root(path); n != nil && n.kind == folder {
			sc.rankWatched(n)
			roots = append(roots, n)
		}
	}
	sc.trees(roots)
	for _, t := range sc.lenders() {
		if n := sc.root(t.Objects()); n != nil && n.kind == folder {
			n.rank = rankObjects
			sc.trees([]*node{n})
		}
	}
}

// lenders returns the repositories whose objects stand in for copies of files.
func (sc *scanner) lenders() (lenders []*tracker) {
	for _, workTree := range slices.Sorted(maps.Keys(sc.trackers)) {
		if t := sc.trackers[workTree]; t.lent {
			lenders = append(lenders, t)
		}
	}
	return lenders
}

// root adds the node for a path in the scope, or a gap and returns nil.
func (sc *scanner) root(path string) *node {
	if known := sc.found.at[path]; known != nil {
		return known
	}
	n, err := sc.spelling.look(path)
	var reason string
	switch {
	case sc.reach.excludes(path):
		reason = gapOwn
	case change.Within(path, "/proc", "/sys"):
		reason = gapSpecial
	case err != nil:
		reason = gapUnreadable
	default:
		sc.rankTarget(&n)
		if (n.kind == regular || n.kind == symlink) && n.rank.isCounted() {
			sc.files++
		}
		return sc.found.add(&n)
	}
	sc.refused = append(sc.refused, Gap{Path: path, Reason: reason})
	return nil
}

// parents adds what is above path, as far as the first folder that exists.
func (sc *scanner) parents(path string) {
	parent := filepath.Dir(path)
	if sc.found.at[parent] != nil {
		return
	}
	n, err := look(parent)
	if err != nil {
		return
	}
	sc.rankTarget(&n)
	sc.found.add(&n)
	if n.kind == absent {
		sc.parents(parent)
	}
}

// skips reports whether n is bulk that the command leaves alone, and that the user should not wait for.
func (sc *scanner) skips(n *node) bool {
	isBulk := sc.reach.Hurried && (n.rank == rankDerived || n.size > cheapBytes)
	return (isBulk || sc.reach.Ignored[n.path]) && sc.isOutOfHarm(n)
}

// trees lists all that is beneath roots, one rank after another.
func (sc *scanner) trees(roots []*node) {
	var waiting [ranks][]*node
	postpone := func(n *node) bool {
		if sc.skips(n) {
			n.gap = gapUnscanned
		} else if !sc.reach.spares(n.path) {
			waiting[n.rank] = append(waiting[n.rank], n)
		}
		return false
	}
	for _, root := range roots {
		switch {
		case root.path == sc.reach.home && filepath.Dir(root.path) != root.path:
			sc.refused = append(sc.refused, Gap{Path: root.path, Reason: gapHome})
			sc.walk([]*node{root}, func(n *node) bool {
				n.gap = gapUnderHome
				return false
			})
		case sc.reach.tooWide(root.path):
			root.gap = gapTooWide
		default:
			postpone(root)
		}
	}
	for {
		next := slices.IndexFunc(waiting[:], func(queue []*node) bool { return len(queue) > 0 })
		if next < 0 {
			return
		}
		queue := waiting[next]
		waiting[next] = nil
		sc.walk(queue, postpone)
	}
}
