package checkpoint

import (
	"cmp"
	"slices"
)

// gapUnkept is why an undo's own record lacks a file.
const gapUnkept = "the disk was too full to keep it"

// ration marks the files that cannot be kept for a redo, the largest first. On a disk that a command has
// filled, keeping them would defeat the undo. What a forced step overwrites is always kept.
func (p *planner) ration() {
	var made []*task
	var madeBytes, written int64
	volumes := p.store.volumes()
	needsCopy := func(t *task) bool { return t.inPlace(t.seen) || !t.seen.suitsLink() || !volumes.canLink(t.Path) }
	for _, t := range p.tasks {
		if t.Action == Restore && t.want.hasCopy() && !t.want.sparse {
			written += t.want.size
		}
		if t.seen.kind == regular && t.replaces() && t.Conflict == "" {
			made = append(made, t)
			madeBytes += t.seen.footprint()
			if needsCopy(t) {
				written += t.seen.footprint()
			}
		}
	}
	space := p.store.disk()
	if space.lacksInodes {
		for _, t := range made {
			t.unkept = t.Action == Remove
		}
		return
	}
	tookMostOfTheRoom := madeBytes > 4*space.free
	if !space.isNearlyFull(written) && !tookMostOfTheRoom {
		return
	}
	slices.SortFunc(made, func(a, b *task) int { return cmp.Compare(b.seen.size, a.seen.size) })
	for _, t := range made {
		if madeBytes <= space.free/8 {
			return
		}
		size := t.seen.footprint()
		t.unkept = true
		madeBytes -= size
		if volumes.canLink(t.Path) {
			space.free += size
		}
	}
}
