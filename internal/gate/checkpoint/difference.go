package checkpoint

import (
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/gate/change"
)

// difference is what a command did at one path.
type difference struct {
	path          string
	before, after *node
	// movedTo is where before was renamed to. Nothing beneath either end has a difference of its own.
	movedTo string
	*remarks
	incidental bool
	// implied marks a folder whose time moved only because entries came or went.
	implied bool
	// witness marks a file that did not change, in a database that did.
	witness bool
}

// remarks are what few differences have. They are kept apart, since there may be a difference for each
// of hundreds of thousands of files, and are replaced but never changed.
type remarks struct {
	// twinBefore and twinAfter are other names of the two files that have no difference of their own.
	twinBefore, twinAfter string
	// caution says why after may be the only copy of something.
	caution string
}

// For the same reason all differences share these, which must not be changed. nothing has no path.
var (
	noRemarks = &remarks{}
	nothing   = &node{}
)

func newDifference(path string, before, after *node) *difference {
	return &difference{path: path, before: before.orNothing(), after: after.orNothing(), remarks: noRemarks}
}

// kept returns a node like n that can be kept when n goes.
func (n *node) kept() *node {
	if n.kind == absent {
		return nothing
	}
	return n.clone()
}

func (n *node) orNothing() *node {
	if n.kind == absent {
		return nothing
	}
	return n
}

func (d *difference) setRemarks(r remarks) {
	d.remarks = noRemarks
	if r != *noRemarks {
		d.remarks = new(r)
	}
}

func (d *difference) setCaution(caution string) {
	d.setRemarks(remarks{d.twinBefore, d.twinAfter, caution})
}

func (d *difference) staysFolder() bool { return d.before.kind == folder && d.after.kind == folder }

func (d *difference) concernsFile() bool { return d.before.kind != folder && d.after.kind != folder }

// isChange is false for a difference that is recorded only for the sake of others.
func (d *difference) isChange() bool { return !d.implied && !d.witness }

// differences is sorted by path, so a folder comes before what it holds.
type differences []*difference

func byPath(a, b *difference) int { return strings.Compare(a.path, b.path) }

func (all differences) search(path string) (int, bool) {
	compare := func(d *difference, path string) int { return strings.Compare(d.path, path) }
	return slices.BinarySearchFunc(all, path, compare)
}

// at returns the difference at path, or nil.
func (all differences) at(path string) *difference {
	i, found := all.search(path)
	if !found {
		return nil
	}
	return all[i]
}

// has reports whether something was at path on either side of a difference.
func (all differences) has(path string) bool { return all.at(path) != nil }

// beneath returns the differences inside a folder.
func (all differences) beneath(path string) differences {
	first, _ := all.search(path + string(filepath.Separator))
	end, _ := all.search(path + string(filepath.Separator+1))
	return all[first:end]
}

func (all differences) befores() []*node {
	nodes := make([]*node, len(all))
	for i, d := range all {
		nodes[i] = d.before
	}
	return nodes
}

// arrivals maps each path that something was renamed to onto the difference where it came from.
func (all differences) arrivals() map[string]*difference {
	arrived := map[string]*difference{}
	for _, d := range all {
		if d.movedTo != "" {
			arrived[d.movedTo] = d
		}
	}
	return arrived
}

// count leaves out git's own files, whose changes are told in git's terms.
func (all differences) count() (counts change.Counts) {
	arrived, git := all.arrivals(), newGitLayout(all)
	for _, d := range all {
		switch {
		case !d.isChange() || git.isInternal(d.path):
		case d.movedTo != "":
			counts.Renamed++
		case d.after.kind == absent:
			counts.Deleted++
		case d.before.kind != absent:
			counts.Modified++
		case arrived[d.path] == nil:
			counts.Created++
		}
	}
	return counts
}

// held returns how much of the disk the saved content takes, and how much of that is kept by links.
func (s Store) held(files []*node) (all, byLinks int64) {
	for _, n := range files {
		size := n.size
		if n.sparse && n.storage != unsaved {
			size = allocated(s.contentPath(n.content))
		}
		switch {
		case n.storage == packed || n.storage == copied:
			all += size
		case n.storage == linked && n.names == 1: // otherwise its other names hold it anyway
			all += size
			byLinks += size
		}
	}
	return all, byLinks
}
