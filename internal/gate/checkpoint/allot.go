package checkpoint

import (
	"cmp"
	"slices"

	"nacre/internal/gate/change"
)

const (
	// Files that could be linked are copied all the same while that is cheap, since a copy is private
	// and cannot be written to.
	cheapBytes = 16 << 20
	cheapFiles = 500
	// linkFrom is the size from which one file is quicker to link than to copy.
	linkFrom = 64 << 10
)

// job is a file to save.
type job struct {
	*node
	// mayLink and mayCopy say what is allowed. A link is tried first.
	mayLink, mayCopy bool
}

func (j job) mustCopy() bool { return j.mayCopy && !j.mayLink }

func (j job) isDone() bool { return j.storage != unsaved }

// allotment shares a checkpoint's budget out among the files that a scan found.
type allotment struct {
	*scanner
	// bytes is what is left of the budget.
	bytes int64
}

// files returns the files to save. It leaves out those that git seems to hold, which are returned
// apart, and those that only get another name.
func (a *allotment) files() (toSave, committed []*node) {
	staysOnItsVolume := a.reach.OnlyRenames && a.onOneVolume(a.reach.Targets)
	named := 0
	for _, n := range a.found.nodes {
		if n.rank == rankNamed && n.kind == regular {
			named++
		}
		switch {
		case n.isPipe() || n.isSocket(): // neither holds anything
		case n.kind == special:
			n.gap = gapSpecial
		case n.kind != regular:
		case a.skips(n):
			n.gap = gapUnscanned
		case n.rank == rankCommitted:
			committed = append(committed, n)
		case n.rank == rankNamed && named > a.budget.Files:
			n.gap = a.budget.overFiles()
		default:
			toSave = append(toSave, n)
		}
	}
	isMoved := func(n *node) bool { return n.rank == rankDoomed }
	if staysOnItsVolume && !isCheapToCopy(toSave, isMoved) {
		toSave = slices.DeleteFunc(toSave, isMoved)
	}
	return toSave, committed
}

func (a *allotment) onOneVolume(targets []change.Target) bool {
	return !slices.ContainsFunc(targets, func(target change.Target) bool {
		return a.holding(target.Path) != a.holding(targets[0].Path)
	})
}

func isCheapToCopy(files []*node, counts func(*node) bool) bool {
	var count, bytes int64
	for _, n := range files {
		if counts(n) {
			count++
			bytes += n.size
		}
	}
	return count <= cheapFiles && bytes <= cheapBytes
}

// allot decides how each file is to be saved, and gives a gap to each that the budget has no room for.
func (a *allotment) allot(files []*node) []job {
	a.putInOrder(files)
	isDoomed := func(n *node) bool { return n.rank == rankDoomed }
	copyDoomed := isCheapToCopy(files, isDoomed)
	var smallObjects int64
	for _, n := range files {
		if n.rank == rankObjects && n.size < linkFrom {
			smallObjects += n.size
		}
	}
	jobs := make([]job, 0, len(files))
	for _, n := range files {
		size := n.footprint()
		fits := size <= a.bytes
		if n.storage != unsaved { // it counts all the same, or each checkpoint would add as much again
			a.bytes = max(a.bytes-size, 0)
			continue
		}
		j := job{node: n, mayCopy: (fits || isDoomed(n)) && readable(n)}
		if a.survivesLinking(n) && a.canLink(n.path) {
			switch {
			case !fits || !j.mayCopy:
				j.mayLink = true
			case n.rank == rankObjects:
				j.mayLink = n.size >= linkFrom || smallObjects > cheapBytes
			case n.names == 1: // with other names it may be written through them
				// A program that has it open goes on writing to the file itself, so that is what should come back.
				j.mayLink = !copyDoomed || mayBeOpenForWriting(n.path)
			}
		}
		switch {
		case j.mustCopy() && fits:
			a.bytes -= size
		case j.mayLink, j.mayCopy:
		case fits || isDoomed(n):
			n.gap = gapUnreadable
			continue
		default:
			n.gap = a.budget.overBytes()
			continue
		}
		jobs = append(jobs, j)
	}
	return jobs
}

// putInOrder sorts files by rank. If they do not all fit, the small come first within a rank, so that
// one film does not take the room of a thousand documents. What is doomed needs no room, and is last.
func (a *allotment) putInOrder(files []*node) {
	var total int64
	for _, n := range files {
		total += n.size
	}
	turn := func(n *node) rank {
		if n.rank == rankDoomed {
			return ranks
		}
		return n.rank
	}
	slices.SortStableFunc(files, func(x, y *node) int {
		if x.rank != y.rank || total <= a.bytes {
			return cmp.Compare(turn(x), turn(y))
		}
		return cmp.Compare(x.size, y.size)
	})
}

// survivesLinking reports whether the command neither writes into n nor minds that it has another name.
func (a *allotment) survivesLinking(n *node) bool {
	if n.rank == rankObjects {
		return true
	}
	target, _ := a.reach.targeted(n.path)
	return target.Unlinked
}

// isBetterLinked reports whether n should not be given an earlier copy, since the file itself may be kept.
func (a *allotment) isBetterLinked(n *node) bool {
	return n.rank == rankDoomed && a.survivesLinking(n) && a.canLink(n.path)
}

// suitsLink reports whether a link beats a copy. A file with other names may be written through them.
func (n *node) suitsLink() bool { return n.size >= linkFrom && n.names == 1 }

// shortfall is how much more room some copies would take than there is.
type shortfall struct {
	// all counts every file, and named only those that the command is known to change.
	all, named int64
}

func shortfallOf(jobs []job, room int64) shortfall {
	short := shortfall{all: -room, named: -room}
	for _, j := range jobs {
		if j.mustCopy() {
			short.all += j.footprint()
			if j.rank <= rankDoomed {
				short.named += j.footprint()
			}
		}
	}
	return short
}

// fitInto returns the jobs that there is room for, the named files first. The others are linked if they
// can be, and otherwise get a gap.
func (a *allotment) fitInto(room int64, jobs []job) []job {
	if shortfallOf(jobs, room).all <= 0 {
		return jobs
	}
	slices.SortStableFunc(jobs, func(x, y job) int { return cmp.Compare(x.rank, y.rank) })
	fitting := jobs[:0]
	for _, j := range jobs {
		switch {
		case !j.mustCopy():
		case a.survivesLinking(j.node) && a.canLink(j.path):
			j.mayLink = true
		case j.footprint() <= room:
			room -= j.footprint()
		default:
			j.gap = gapNoRoom
			continue
		}
		fitting = append(fitting, j)
	}
	return fitting
}
