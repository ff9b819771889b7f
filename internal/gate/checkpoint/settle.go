package checkpoint

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"nacre/internal/gate/repo"
)

// settlement is what came of comparing a checkpoint with the files.
type settlement struct {
	// recorded is false if there is nothing to undo.
	recorded   bool
	unforeseen Sample
	changed    Samples
}

// settle turns a running record into a finished one, if anything changed. It drops the links to the
// files that survived.
func (s Store) settle(ctx context.Context, h *header, r *reach, before *snapshot) (settlement, error) {
	s.releaseSpareRoom(h.id)
	defer limitMemory(len(before.nodes) * memoryPerNode)()
	after, err := s.rescan(ctx, r, before)
	if err != nil {
		return settlement{}, err
	}
	defer limitMemory(max(len(before.nodes), len(after.nodes)) * memoryPerDifference)()
	all := s.compare(r, before, after, h.began())
	if killed, known := s.killedBy(h); known && h.Late {
		all.cautionLaterChanges(killed)
	}
	if h.Repositories, err = s.noteRepositories(ctx, all, before.nodes); err != nil {
		return settlement{}, err
	}
	all = h.withoutRefreshedIndexes(all)
	// Where the comparison is blind, finding nothing does not show that nothing happened.
	found := settlement{recorded: h.Blind || h.isWorthUndoing(all)}
	if !found.recorded {
		s.removeBlobs(blobsOf(before.nodes, linked))
		return found, nil
	}
	// On a full disk the content stays in git, until an undo has made room for it.
	if err := s.takeFromGit(ctx, h.Lenders, all.befores(), before.nodes); err != nil && !isDiskFull(err) {
		return settlement{}, err
	}
	found.unforeseen = all.unforeseenLoss(cmp.Or(r.forecast, r))
	hashing := longestHashing
	if h.Journalled {
		all.claim()
		hashing = min(hashing, 10*time.Millisecond+time.Since(h.Started)/50)
	}
	s.fingerprint(all, hashing)
	settled := *h
	settled.State = finished
	settled.Witnessed = true
	settled.Targets = nil
	if err := s.writeDifferences(&settled, all); err != nil {
		return settlement{}, err
	}
	*h = settled
	s.removeLinks(slices.DeleteFunc(slices.Clone(before.nodes), func(n *node) bool {
		if n.storage != linked {
			return true
		}
		d := all.at(n.path)
		return d != nil && d.before.storage == linked
	}))
	found.changed = all.samples()
	return found, nil
}

// claim marks every difference as the command's own doing.
func (all differences) claim() {
	for _, d := range all {
		d.incidental = false
	}
}

// withoutRefreshedIndexes leaves out each index that git only brought up to date with the files' times.
// In a large repository it would otherwise be most of what every record holds.
func (h *header) withoutRefreshedIndexes(all differences) differences {
	git := newGitLayout(all)
	return slices.DeleteFunc(slices.Clone(all), func(d *difference) bool {
		folder, name := git.locate(d.path)
		isIndex := name != "" && repo.RoleOf(name) == repo.IndexFile && d.before.kind == d.after.kind
		return isIndex && d.incidental && !git.comesOrGoes(folder) && len(h.noteOn(folder).Changes) == 0
	})
}

// isWorthUndoing reports whether there is more to the differences than what git leaves behind it even
// when it has done nothing.
func (h *header) isWorthUndoing(all differences) bool {
	git := newGitLayout(all)
	return slices.ContainsFunc(all, func(d *difference) bool {
		folder, name := git.locate(d.path)
		isTrace := d.incidental && name != "" && !git.comesOrGoes(folder) && isBookkeeping(d, name)
		return d.isChange() && !isTrace
	})
}

// settleLate is settle for a checkpoint whose process was killed. It reports whether a record is left.
func (s Store) settleLate(ctx context.Context, h *header) (recorded bool, err error) {
	before, err := s.readRunning(h)
	if err != nil {
		return false, err
	}
	h.Late = true
	found, err := s.settle(ctx, h, s.reachOf(h), before)
	if err != nil {
		return false, s.unwritable("cannot compare the checkpoint "+h.id, err)
	}
	if !found.recorded {
		s.removeRecord(h.id)
	}
	return found.recorded, nil
}

// readRunning returns the files as they were before the command of a record that is running.
func (s Store) readRunning(h *header) (*snapshot, error) {
	if h.Journalled {
		data, err := os.ReadFile(s.blobPath(h.List))
		if err != nil {
			return nil, unreadableRecord(h.id, err)
		}
		return readJournalLog(data), nil
	}
	nodes, err := readList(s, h, (*codec).node)
	before := newSnapshot(len(nodes))
	for _, n := range nodes {
		before.add(n)
	}
	return before, err
}
