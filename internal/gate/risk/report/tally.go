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
	deletes, last := false, map[*count]effect{}
	// With a slash sorting first, all that is in a folder comes straight after it.
	byPath := func(a, b effect) int {
		return cmp.Compare(strings.ReplaceAll(a.path, "/", "\x00"), strings.ReplaceAll(b.path, "/", "\x00"))
	}
	for _, e := range slices.SortedStableFunc(slices.Values(r.settled), byPath) {
		found, total := r.World.Stat(e.path), &changed
		switch {
		case e.Access == Removing:
			total, deletes = &deleted, true
		case e.Access == MovingAway:
			total = &moved
		case found.Exists && (found.Mode.IsDir() && e.Access != Altering), !found.Exists && e.Access == Receiving:
			continue
		case !found.Exists && e.Access != Altering:
			total = &created
		}
		if above := last[total]; above.path == e.path || above.tree && change.Within(e.path, above.path) {
			continue
		}
		switch last[total] = e; {
		case total != &created:
			total.add(e, deadline)
		case e.Access == MakingFolder || e.tree:
			created.folders++
		default:
			created.files++
		}
	}

	var clauses []string
	if deletes && !r.vague && len(r.found.Watch)+len(r.folders) == 0 && moved == (count{}) && created == (count{}) && deleted == (count{}) {
		clauses = append(clauses, "deletes nothing that is there now")
	}
	for _, clause := range []struct {
		verb string
		count
	}{{"deletes", deleted}, {"moves", moved}, {"changes", changed}, {"creates", created}} {
		if clause.count != (count{}) {
			clause.cut = clause.cut || (r.vague || len(r.found.Watch) > 0 && r.found.Level >= Unknown) && !r.Approximate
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
