package checkpoint

import "context"

// createdAllowance is how many files a command may add and have all of them recorded.
const createdAllowance = 2_500_000

// rescan takes the snapshot after a command. It visits what before holds, and the folders that are
// certainly new.
func (s Store) rescan(ctx context.Context, r *reach, before *snapshot) (*snapshot, error) {
	w := walker{
		ctx: ctx, found: newSnapshot(0), reach: r, progress: s.Progress, earlier: before,
		budget: Budget{Files: len(before.nodes) + createdAllowance},
	}
	s.Progress.begin("comparing", 0)
	spelt := spelling{}
	held := latch{}
	defer held.close()
	enter := func(n *node) bool {
		was := before.find(n.path)
		if was != nil && !was.shut() {
			held.open(n)
		}
		return was != nil && (was.kind != folder || was.listed)
	}
	var visit func(was *node)
	visit = func(was *node) {
		if w.found.at[was.path] != nil {
			return
		}
		for path := was.path; path != parentOf(path); path = parentOf(path) {
			if above := before.at[parentOf(path)]; above != nil {
				visit(above) // first, lest it has become a link or been shut
				break
			}
		}
		if w.found.find(was.path) != nil {
			return
		}
		n, err := spelt.look(was.path)
		if err != nil {
			return
		}
		w.found.add(&n)
		if n.kind == folder && enter(&n) {
			w.walk([]*node{&n}, enter)
		}
	}
	for _, was := range before.nodes {
		visit(was)
	}
	return w.found, ctx.Err()
}
