package checkpoint

import (
	"context"
	"fmt"
	"slices"
	"time"

	"nacre/internal/base/amount"
	"nacre/internal/gate/change"
)

// Coverage says how much of a Scope can be put back.
type Coverage struct {
	// Files and Bytes count what is covered and exists. Links count as files, and folders do not.
	Files int
	Bytes int64
	// Gaps is what is not covered, with a few paths for each reason and the targets' first.
	Gaps []Gap
}

// Gap is a file, or the content of a folder, that an undo could not put back.
type Gap struct {
	// Path is "" for whatever is outside the scope.
	Path   string
	Reason string
	// More counts the further paths with this reason that are not listed.
	More int
}

// Describe is, for example, "film.mkv and 2 more (no room on the disk)".
func (g Gap) Describe(places change.Places) string {
	name := "what is outside this folder"
	if g.Path != "" {
		name = places.Name(g.Path)
	}
	if g.More > 0 {
		name += " and " + amount.Number(g.More) + " more"
	}
	return name + " (" + g.Reason + ")"
}

const gapsListed = 3 // for each reason

// The reasons for a gap, beside those that name a limit.
const (
	gapHome       = "in the home folder, only the files directly in it are covered"
	gapUnderHome  = "a folder in the home folder"
	gapTooWide    = "too wide: it holds the whole home folder or the whole system"
	gapOwn        = "nacre's own folder"
	gapUnreadable = "unreadable"
	gapSpecial    = "a special file"
	gapMount      = "another file system"
	gapChanging   = "it changed while it was being saved"
	gapUnscanned  = "outside the checkpoint"
	gapNoRoom     = "no room on the disk"
	gapStore      = "the checkpoints themselves are kept in there"
	gapAnywhere   = "the paths that it deletes are not known until it runs, and could be anywhere"
	gapEscapes    = "it also acts on another machine, or leaves a process running"
	gapPruned     = "git no longer holds it"
)

func (b Budget) overFiles() string { return "over the limit of " + amount.Of(b.Files, "file") }
func (b Budget) overTime() string  { return fmt.Sprintf("over the time limit of %v", b.Time) }
func (b Budget) overBytes() string { return "over the size limit of " + amount.Bytes(b.Bytes) }

// Survey says what a Checkpoint of scope would cover. It reads none of the files and writes nothing, so
// it takes git's word for what is committed, and cannot tell if a copy will fail: see ShortOf.
func (s Store) Survey(ctx context.Context, scope Scope) Coverage {
	a := allotment{scanner: s.scan(ctx, s.reach(scope), time.Now()), bytes: s.Budget.Bytes}
	files, _ := a.files()
	jobs := a.allot(files)
	room := s.disk().room()
	if shortfallOf(jobs, room).all > 0 {
		cache := s.newCache(a.reach.roots())
		cache.reuse(files)
		jobs = slices.DeleteFunc(jobs, job.isDone)
		a.fitInto(s.planEviction(shortfallOf(jobs, room), cache.name()).room, jobs)
	}
	return a.coverage()
}

// Complete reports whether there are no gaps.
func (c Coverage) Complete() bool { return len(c.Gaps) == 0 }

// ShortOf reports whether c has gaps that promised did not: for a new reason, or more for an old one.
func (c Coverage) ShortOf(promised Coverage) bool {
	return slices.ContainsFunc(c.Gaps, func(gap Gap) bool { return c.count(gap.Reason) > promised.count(gap.Reason) })
}

func (c Coverage) count(reason string) (paths int) {
	for _, gap := range c.Gaps {
		if gap.Reason == reason {
			paths += 1 + gap.More
		}
	}
	return paths
}

func (sc *scanner) coverage() Coverage {
	var c Coverage
	if sc.reach.Unbounded {
		c.addGap(Gap{Reason: gapAnywhere})
	}
	for _, gap := range sc.refused {
		c.addGap(gap)
	}
	for _, n := range sc.found.nodes {
		switch {
		case n.gap == gapUnderHome: // the home folder's own gap speaks for these
		case n.gap != "" && sc.isOutOfHarm(n):
		case n.gap != "":
			c.addGap(Gap{Path: n.path, Reason: n.gap})
		case n.rank == rankObjects: // the user does not think of them as files
		case n.kind == regular:
			c.Files, c.Bytes = c.Files+1, c.Bytes+n.size
		case n.kind == symlink:
			c.Files++
		}
	}
	return c
}

// isOutOfHarm reports whether n is a file that the command has no business with. It is saved if there is
// room, and compared, but the command is covered without it.
func (sc *scanner) isOutOfHarm(n *node) bool {
	isSpared := sc.reach.SparesUntracked || sc.reach.Ignored[n.path]
	return isSpared && (n.rank == rankOther || n.rank == rankDerived) && n.gap != gapTooWide
}

// isBlind reports whether the command could change something in a gap without the comparison noticing.
func (sc *scanner) isBlind() bool {
	isUnlisted := func(n *node) bool { return n.kind == folder && n.gap != "" && !sc.isOutOfHarm(n) }
	return sc.reach.Unbounded || len(sc.refused) > 0 || slices.ContainsFunc(sc.found.nodes, isUnlisted)
}

func (c *Coverage) addGap(gap Gap) {
	listed := 0
	for i := range c.Gaps {
		if c.Gaps[i] == gap {
			return
		}
		if c.Gaps[i].Reason == gap.Reason {
			listed++
			if listed == gapsListed {
				c.Gaps[i].More++
				return
			}
		}
	}
	c.Gaps = append(c.Gaps, gap)
}
