package undo

import (
	"context"
	"fmt"
	"slices"
	"time"

	"nacre/internal/amount"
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
	Path   string
	Reason string
	// More counts the further paths with this reason that are not listed.
	More int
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
)

func (b Budget) overFiles() string { return "over the limit of " + amount.Of(b.Files, "file") }
func (b Budget) overTime() string  { return fmt.Sprintf("over the time limit of %v", b.Time) }
func (b Budget) overBytes() string { return "over the size limit of " + amount.Bytes(b.Bytes) }

// Survey says what a Checkpoint of scope would cover. It opens no file and writes nothing, so it
// cannot tell whether copying will fit the time limit: see ShortOf.
func (s Store) Survey(ctx context.Context, scope Scope) Coverage {
	r := s.reach(scope)
	found, refused := s.scan(ctx, r, time.Now())
	s.allot(found, r)
	return coverageOf(found, refused)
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

func coverageOf(found *snapshot, refused []Gap) Coverage {
	var c Coverage
	for _, gap := range refused {
		c.addGap(gap)
	}
	for _, n := range found.nodes {
		switch {
		case n.gap == gapUnderHome: // the home folder's own gap speaks for these
		case n.gap != "":
			c.addGap(Gap{Path: n.path, Reason: n.gap})
		case n.kind == regular:
			c.Files, c.Bytes = c.Files+1, c.Bytes+n.size
		case n.kind == symlink:
			c.Files++
		}
	}
	return c
}

func (c *Coverage) addGap(gap Gap) {
	listed := 0
	for i := range c.Gaps {
		if c.Gaps[i] == gap {
			return
		}
		if c.Gaps[i].Reason == gap.Reason {
			if listed++; listed == gapsListed {
				c.Gaps[i].More++
				return
			}
		}
	}
	c.Gaps = append(c.Gaps, gap)
}
