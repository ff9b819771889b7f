package report

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nacre/internal/base/amount"
	"nacre/internal/gate/change"
)

// count is a number of files, with their size.
type count struct {
	files, folders int
	bytes          int64
	cut            bool // there may be more
}

// tally puts the known changes into numbers.
func (r *Report) tally() string {
	var deleted, moved, changed, created count
	deadline := time.Now().Add(time.Second)
	deletes := false
	last := map[*count]effect{}
	// With a slash sorting first, all that is in a folder comes straight after it.
	byPath := func(a, b effect) int {
		return cmp.Compare(strings.ReplaceAll(a.path, "/", "\x00"), strings.ReplaceAll(b.path, "/", "\x00"))
	}
	for _, e := range slices.SortedStableFunc(slices.Values(r.settled), byPath) {
		found := r.World.Stat(e.path)
		total := &changed
		switch {
		case e.Access == Removing:
			total = &deleted
			deletes = true
		case e.Access == MovingAway:
			total = &moved
		case found.Exists && (found.Mode.IsDir() && e.Access != Altering), !found.Exists && e.Access == Receiving:
			continue
		case !found.Exists && e.Access != Altering:
			total = &created
		}
		if above := last[total]; above.path == e.path || (above.tree && change.Within(e.path, above.path)) {
			continue
		}
		last[total] = e
		switch {
		case total != &created:
			total.add(e, deadline)
		case e.Access == MakingFolder || e.tree:
			created.folders++
		default:
			created.files++
		}
	}

	var clauses []string
	countedNothing := moved == count{} && created == count{} && deleted == count{}
	if deletes && countedNothing && !r.vague && !r.Watching() && len(r.folders) == 0 {
		clauses = append(clauses, "deletes nothing that is there now")
	}
	for _, clause := range []struct {
		verb string
		count
	}{{"deletes", deleted}, {"moves", moved}, {"changes", changed}, {"creates", created}} {
		if clause.count != (count{}) {
			mayDoMore := r.vague || (r.Watching() && r.found.Level >= Unknown)
			clause.cut = clause.cut || (mayDoMore && !r.Approximate)
			clauses = append(clauses, clause.verb+" "+clause.describe(r.Approximate))
		}
	}
	return strings.Join(clauses, "; ")
}

func (c *count) add(e effect, deadline time.Time) {
	_ = filepath.WalkDir(e.path, func(_ string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case time.Now().After(deadline):
			c.cut = true
			return fs.SkipAll
		case !entry.IsDir():
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
				c.bytes += info.Size()
			}
			c.files++
		case !e.tree:
			c.folders++
			return fs.SkipDir
		default:
			c.folders++
		}
		return nil
	})
}

func (c count) describe(approximate bool) string {
	text := amount.Files(c.files, c.bytes)
	if c.files == 0 {
		text = amount.Of(c.folders, "folder")
	}
	switch {
	case c.cut:
		return "at least " + text
	case approximate:
		return "up to " + text
	}
	return text
}
