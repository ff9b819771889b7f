package undo

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nacre/internal/change"
)

// scanner takes the snapshot before a command.
type scanner struct {
	walker
	// refused holds the gaps that have no node.
	refused []Gap
}

// scan stats what is in reach: the targets, then the watched folders, then what those hold that can
// be made again. It takes at most half of the time, to leave some for saving.
func (s Store) scan(ctx context.Context, r *reach, started time.Time) (*snapshot, []Gap) {
	ctx, cancel := context.WithDeadline(ctx, started.Add(s.Budget.Time/2))
	defer cancel()
	sc := scanner{walker: walker{ctx: ctx, found: newSnapshot(0), reach: r, budget: s.Budget}}
	var trees, single, watched []*node
	for _, target := range r.Targets {
		n := sc.root(target.Path)
		if n == nil {
			continue
		}
		sc.parents(target.Path)
		if n.kind == folder && target.Tree {
			trees = append(trees, n)
		} else if n.kind == folder {
			single = append(single, n)
		}
	}
	sc.trees(trees)
	for _, n := range single { // where all that it holds is named too, removing it is known to lose nothing
		if !n.listed {
			l := sc.list(n.path, len(r.Targets))
			n.listed = l.gap == "" && !slices.ContainsFunc(l.entries, func(entry node) bool { return sc.found.at[entry.path] == nil })
		}
	}
	for _, path := range r.Watch {
		if n := sc.root(path); n != nil && n.kind == folder {
			watched = append(watched, n)
		}
	}
	sc.trees(watched)
	for _, path := range r.Shallow {
		if n := sc.root(path); n != nil && n.kind == folder {
			sc.walk([]*node{n}, func(*node) bool { return false })
		}
	}
	return sc.found, sc.refused
}

// root adds the node for a path in the scope, or a gap and returns nil.
func (sc *scanner) root(path string) *node {
	reason := gapUnreadable
	if sc.reach.excludes(path) {
		reason = gapOwn
	} else if change.Within(path, "/proc") || change.Within(path, "/sys") {
		reason = gapSpecial
	} else if n, err := look(path); err == nil {
		added := sc.found.add(&n)
		if added == &n && (n.kind == regular || n.kind == symlink) {
			sc.files++
		}
		return added
	}
	sc.refused = append(sc.refused, Gap{Path: path, Reason: reason})
	return nil
}

// parents adds what is above path, as far as the first folder that exists.
func (sc *scanner) parents(path string) {
	if parent := filepath.Dir(path); sc.found.at[parent] == nil {
		if n, err := look(parent); err == nil && sc.found.add(&n).kind == absent {
			sc.parents(parent)
		}
	}
}

func (sc *scanner) trees(roots []*node) {
	var queue, last []*node
	for _, root := range roots {
		switch {
		case root.path == sc.reach.home && filepath.Dir(root.path) != root.path:
			sc.refused = append(sc.refused, Gap{Path: root.path, Reason: gapHome})
			sc.walk([]*node{root}, func(n *node) bool { n.gap = gapUnderHome; return false })
		case sc.reach.tooWide(root.path):
			root.gap = gapTooWide
		default:
			queue = append(queue, root)
		}
	}
	sc.walk(queue, func(n *node) bool {
		if isDerived(filepath.Base(n.path)) {
			last = append(last, n)
			return false
		}
		return true
	})
	sc.walk(last, func(*node) bool { return true })
}

// isDerived reports whether folders of this name tend to be large and to be made by a tool.
func isDerived(name string) bool {
	switch name {
	case "node_modules", ".venv", "venv", "target", "build", "dist", "vendor", "__pycache__", ".tox", ".gradle", ".next", ".terraform", "Pods":
		return true
	}
	return strings.HasPrefix(name, ".") && strings.HasSuffix(name, "cache")
}

// createdAllowance is how many times the file limit a command may add and have all of it recorded.
const createdAllowance = 10

// rescan takes the snapshot after a command. It visits what before holds, and the folders that are
// certainly new.
func (s Store) rescan(ctx context.Context, r *reach, before *snapshot) (*snapshot, error) {
	budget := s.Budget
	budget.Files = len(before.nodes) + createdAllowance*max(budget.Files, 1000)
	w := walker{ctx: ctx, found: newSnapshot(len(before.nodes)), reach: r, budget: budget}
	held := latch{}
	defer held.close()
	enter := func(n *node) bool {
		was := before.find(n.path)
		if was != nil && !was.shut() {
			held.open(n)
		}
		return was != nil && (was.kind != folder || was.listed)
	}
	var visit func(was *node)
	visit = func(was *node) {
		if w.found.at[was.path] != nil {
			return
		}
		for path := was.path; path != filepath.Dir(path); path = filepath.Dir(path) {
			if above := before.at[filepath.Dir(path)]; above != nil {
				visit(above) // first, lest it has become a link or been shut
				break
			}
		}
		if w.found.find(was.path) != nil {
			return
		}
		if n, err := look(was.path); err == nil && w.found.add(&n).kind == folder && enter(&n) {
			w.walk([]*node{&n}, enter)
		}
	}
	for _, was := range before.nodes {
		visit(was)
	}
	return w.found, ctx.Err()
}
