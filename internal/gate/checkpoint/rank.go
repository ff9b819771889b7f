package checkpoint

import (
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
)

// rank says how badly a file would be missed. When not everything fits, the lower ranks come first.
type rank uint8

const (
	// rankNamed is for the targets, and for every node whose rank does not matter.
	rankNamed rank = iota
	// rankDoomed is for what the command is known to delete or move.
	rankDoomed
	// rankWork is for a tracked file that has been edited, a folder with tracked files, and git's own state.
	rankWork
	rankOther
	rankObjects
	rankDerived
	// rankCommitted is for a tracked file that seems to be as git has it.
	rankCommitted
	ranks
)

// isUnlimited reports whether such a file is listed however many others have been.
func (r rank) isUnlimited() bool { return r == rankWork || !r.isCounted() }

// isCounted reports whether such a file counts towards the limit on their number.
func (r rank) isCounted() bool { return r != rankDoomed && r != rankObjects && r != rankCommitted }

// tracker is a repository whose work tree is being scanned.
type tracker struct {
	repo.Repository
	index repo.Index
	// lends says that its objects are safe from the command, so that its files need no copy.
	lends bool
	// lent says that some file relies on that.
	lent bool
}

// nameOf returns the name in the index of a path in the work tree.
func (t *tracker) nameOf(path string) string {
	return strings.TrimPrefix(filepath.ToSlash(path[len(t.WorkTree):]), "/")
}

// trackedIn returns the part of the index that is beneath a folder of the work tree.
func (t *tracker) trackedIn(folder string) repo.Index {
	if folder == t.WorkTree {
		return t.index
	}
	return t.index.Under(t.nameOf(folder) + "/")
}

// track notes a repository, unless it has been noted.
func (sc *scanner) track(found repo.Repository) {
	if sc.trackers[found.WorkTree] != nil {
		return
	}
	t := &tracker{Repository: found}
	t.index, _ = found.ReadIndex() // without one, nothing counts as tracked
	objects := found.Objects()
	isSafe := sc.reach.spares(objects) || change.Within(objects, sc.reach.Watch...)
	// Objects that are outside the scope are saved too, but only where links can do that, and it saves work.
	isSafe = isSafe || (sc.canLink(objects) && !sc.isQuickerToCopy(t))
	t.lends = len(t.index.Entries) > 0 && isSafe && repo.Installed()
	sc.trackers[found.WorkTree] = t
}

// isQuickerToCopy reports whether the watched files that t tracks are small, and take little of the budget.
// One copy of them then serves every later command, whereas objects would have to be scanned twice for each.
func (sc *scanner) isQuickerToCopy(t *tracker) bool {
	const shareOfBudget = 4
	var (
		count int
		bytes int64
	)
	for _, root := range sc.reach.Watch {
		if change.Within(t.WorkTree, root) {
			root = t.WorkTree
		} else if !change.Within(root, t.WorkTree) {
			continue
		}
		for _, entry := range t.trackedIn(root).Entries {
			count++
			bytes += int64(entry.Size)
		}
	}
	return count <= sc.budget.Files/shareOfBudget && bytes <= min(cheapBytes, sc.budget.Bytes/shareOfBudget)
}

// trackerOf returns the nearest repository above path that has been noted, or nil.
func trackerOf[T any](trackers map[string]*T, path string) *T {
	for below := ""; len(trackers) > 0 && path != below; below, path = path, parentOf(path) {
		if found := trackers[path]; found != nil {
			return found
		}
	}
	return nil
}

// rankTarget ranks a target, or something that is beneath one.
func (sc *scanner) rankTarget(n *node) {
	if target, _ := sc.reach.targeted(n.path); target.Fate != change.Written {
		n.rank = rankDoomed
	}
}

// rankWatched ranks a folder at which the scan begins.
func (sc *scanner) rankWatched(root *node) {
	if _, covered := sc.reach.targeted(root.path); covered {
		return
	}
	root.rank = rankOther
	found, inRepository := repo.Enclosing(root.path)
	if !inRepository {
		return
	}
	sc.track(found)
	if len(sc.trackers[found.WorkTree].trackedIn(root.path).Entries) > 0 {
		root.rank = rankWork
	}
}

func (sc *scanner) rankEntries(parent *node, entries []*node) {
	for _, entry := range entries {
		entry.rank = parent.rank
		if parent.rank == rankNamed {
			sc.rankTarget(entry)
		}
	}
	if parent.rank == rankNamed || parent.rank == rankDoomed || parent.rank == rankObjects {
		return
	}
	if holds(entries, "HEAD") && holds(entries, "objects") && holds(entries, "refs") {
		sc.gitFolders = append(sc.gitFolders, parent.path)
	}
	if change.Within(parent.path, sc.gitFolders...) {
		rankGitsOwn(entries)
		return
	}
	if holds(entries, ".git") {
		if found, isRepository := repo.At(parent.path); isRepository {
			sc.track(found)
		}
	}
	t := trackerOf(sc.trackers, parent.path)
	var tracked repo.Index
	if t != nil {
		tracked = t.trackedIn(parent.path)
	}
	for _, entry := range entries {
		name := filepath.Base(entry.path)
		switch {
		case name == ".git":
			entry.rank = rankWork
		case len(tracked.Entries) > 0 && t.rank(entry, tracked):
		case parent.rank == rankDerived || (entry.kind == folder && change.IsDerived(name)):
			entry.rank = rankDerived
		default:
			entry.rank = rankOther
		}
	}
}

// rank ranks n and returns true if it is tracked, or holds something that is.
func (t *tracker) rank(n *node, tracked repo.Index) bool {
	name := t.nameOf(n.path)
	entry, isTracked := tracked.Find(name)
	if !isTracked && (n.kind != folder || len(tracked.Under(name+"/").Entries) == 0) {
		return false
	}
	n.rank = rankWork
	// The content is checked against the ID before it is relied on, so a likely guess is enough here.
	if t.lends && isTracked && entry.IsFile() && n.kind == regular && n.size > 0 && entry.Size == uint32(n.size) {
		n.rank = rankCommitted
		n.blob = string(entry.ID)
		t.lent = true
	}
	return true
}

func rankGitsOwn(entries []*node) {
	for _, entry := range entries {
		entry.rank = rankWork
		isBranch := strings.Contains(filepath.ToSlash(entry.path), "/refs/")
		if entry.kind == folder && filepath.Base(entry.path) == "objects" && !isBranch {
			entry.rank = rankObjects
		}
	}
}

// holds reports whether a folder's entries, which are sorted, include that name.
func holds(entries []*node, name string) bool {
	_, found := slices.BinarySearchFunc(entries, name, func(n *node, name string) int {
		return strings.Compare(filepath.Base(n.path), name)
	})
	return found
}
