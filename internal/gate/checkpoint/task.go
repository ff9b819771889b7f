package checkpoint

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"maps"
	"os"
	"slices"
	"strings"

	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
)

// taskBit is set in the first byte of a task's ID, and not in that of a record's, so that the two never meet.
const taskBit = 0x80

// NewTaskID returns an ID for [Store.Task].
func (s Store) NewTaskID() string {
	for {
		var random [3]byte
		_, _ = rand.Read(random[:]) // never fails
		random[0] |= taskBit
		id := hex.EncodeToString(random[:])
		if _, err := os.Lstat(s.path(recordsFolder, id)); err != nil { // a record of version 1 may have the bit
			return id
		}
	}
}

// StepsOf returns the commands of a task, the newest first, and none for any other ID. A step that a kill
// cut short is compared with the files first, which must come before anything else changes them.
func (s Store) StepsOf(ctx context.Context, task string) ([]Record, error) {
	list := func() ([]Record, error) {
		records, err := s.List()
		return slices.DeleteFunc(records, func(r Record) bool { return r.Task != task || task == "" }), err
	}
	steps, err := list()
	settled := false
	for _, step := range steps {
		if step.Late && step.InEffect() {
			if _, err := s.Plan(ctx, step.ID); err != nil {
				return nil, err
			}
			settled = true
		}
	}
	if settled {
		return list()
	}
	return steps, err
}

// Recent returns the records with those IDs, which have just been made and not undone. Unlike StepsOf, it takes no
// longer in a large store.
func (s Store) Recent(ids []string) ([]Record, error) {
	var records []Record
	for _, id := range ids {
		h, err := s.readHeader(id)
		if err != nil {
			return nil, unreadableRecord(id, err)
		}
		records = append(records, s.record(history{h}, h))
	}
	return records, nil
}

// NetChange is how a path differs after several commands.
type NetChange struct {
	Path string
	// Kind is Created for a path that was renamed from From.
	Kind change.Kind
	From string
}

// Total returns a record of what a task's steps, the newest first, come to together, and the paths that differ
// after them all. It leaves out steps that have been undone, and git's own files.
func (s Store) Total(steps []Record) (Record, []NetChange, error) {
	var total Record
	net := netChanges{}
	for _, step := range slices.Backward(steps) {
		if !step.InEffect() {
			continue
		}
		h, err := s.readHeader(step.ID)
		if err != nil {
			return total, nil, unreadableRecord(step.ID, err)
		}
		all, err := s.readDifferences(h)
		if err != nil {
			return total, nil, err
		}
		net.add(all)
		if total.ID == "" {
			total = Record{ID: step.Task, Time: step.Time, Until: step.Until, Dir: step.Dir}
		}
		total.Held += step.Held
		total.Gaps = append(total.Gaps, step.Gaps...)
		total.Git = slices.DeleteFunc(total.Git, func(earlier repo.Change) bool {
			return slices.Contains(step.Git, earlier)
		})
		total.Git = append(total.Git, step.Git...)
	}
	changes := slices.SortedFunc(maps.Values(net), func(a, b NetChange) int { return strings.Compare(a.Path, b.Path) })
	for _, made := range changes {
		if made.From != "" {
			total.Renamed++
		} else {
			total.Add(made.Kind)
		}
	}
	return total, changes, nil
}

// netChanges is by path.
type netChanges map[string]NetChange

// add takes in the differences of a later command.
func (net netChanges) add(all differences) {
	arrived, git := all.arrivals(), newGitLayout(all)
	origins := map[string]NetChange{} // of what is renamed, by where it goes
	for to, d := range arrived {
		origins[to] = net[d.path]
		delete(net, d.path)
	}
	for _, d := range all {
		earlier := net[d.path]
		now := NetChange{Path: d.path, Kind: change.Modified}
		switch from := arrived[d.path]; {
		case !d.isChange() || git.isInternal(d.path):
			continue
		case from != nil:
			now.Kind = change.Created
			if origin := origins[d.path]; origin.Kind != change.Created || origin.From != "" {
				now.From = cmp.Or(origin.From, from.path)
			}
		case d.after.kind == absent && d.movedTo != "":
			continue
		case d.after.kind == absent && earlier.Kind == change.Created:
			delete(net, d.path)
			if earlier.From != "" {
				net[earlier.From] = NetChange{Path: earlier.From, Kind: change.Deleted}
			}
			continue
		case d.after.kind == absent:
			now.Kind = change.Deleted
		case earlier.Kind == change.Created:
			continue
		case d.before.kind == absent && earlier.Kind != change.Deleted:
			now.Kind = change.Created
		}
		net[d.path] = now
	}
}
