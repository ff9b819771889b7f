package checkpoint

import (
	"slices"

	"nacre/internal/gate/change"
)

// unforeseenLoss returns what a command deleted although it was not known to. What git deletes is left
// out, since that is what it was asked to do.
func (all differences) unforeseenLoss(r *reach) (loss Sample) {
	git := newGitLayout(all)
	isDeleted := func(d *difference) bool { return d != nil && d.after.kind == absent && d.movedTo == "" }
	holdsData := func(d *difference) bool { return isDeleted(d) && d.before.kind == regular && !d.before.holdsNoData() }
	// Between file systems, a move is a copy and a deletion.
	copies, arrived := map[stamp]bool{}, all.arrivals()
	for _, d := range all {
		if d.after.kind != absent && d.replaced() && arrived[d.path] == nil {
			copies[stamp{size: d.after.size, mtime: d.after.mtime}] = true
		}
	}
	for _, d := range all {
		if !isDeleted(d) || isDeleted(all.at(parentOf(d.path))) || (d.incidental && len(r.Spared) > 0) {
			continue
		}
		target, covered := r.targeted(d.path)
		wasCopied := d.before.kind == folder || copies[stamp{size: d.before.size, mtime: d.before.mtime}]
		isLostInAMove := target.Fate == change.MovedAway && !wasCopied
		if (covered && !isLostInAMove) || git.isInternal(d.path) {
			continue
		}
		if !holdsData(d) && !slices.ContainsFunc(all.beneath(d.path), holdsData) {
			continue
		}
		loss.add(d.path)
	}
	return loss
}
