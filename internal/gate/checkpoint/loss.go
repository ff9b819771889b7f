package checkpoint

import (
	"nacre/internal/base/amount"
	"nacre/internal/gate/change"
)

// Loss is the files that a command deleted although it was not known to.
type Loss struct {
	// Paths has the first few.
	Paths []string
	Count int
}

// Describe is, for example, "a, b and 12 more", or "" if there are none.
func (l Loss) Describe(places change.Places) string {
	var names []string
	for _, path := range l.Paths {
		names = append(names, places.Name(path))
	}
	if more := l.Count - len(names); more > 0 {
		names = append(names, amount.Number(more)+" more")
	}
	return amount.List(names, len(names))
}

func (all differences) unforeseenLoss(r *reach) (loss Loss) {
	const mostListed = 5
	git := newGitLayout(all)
	for _, d := range all {
		isDeletion := d.before.kind == regular && d.after.kind == absent && d.movedTo == ""
		if !isDeletion || d.before.holdsNoData() {
			continue
		}
		if target, _ := r.targeted(d.path()); target.Fate == change.Removed || git.isInternal(d.path()) {
			continue
		}
		loss.Count++
		if len(loss.Paths) < mostListed {
			loss.Paths = append(loss.Paths, d.path())
		}
	}
	return loss
}
