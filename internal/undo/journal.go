package undo

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"
)

// journal is an undo's own record. It is written before the first step, with each path as it is and
// as it is meant to become. That tells an undo that resumes which unfinished states are its own work,
// and that undo carries on with the same journal, so the whole can be redone as one.
type journal struct {
	store  Store
	header *header
	at     map[string]*difference
}

// openJournal reads that of begun, or starts one if begun is nil.
func (s Store) openJournal(of, begun *header) (*journal, error) {
	if begun == nil {
		h := &header{State: applying, Command: of.Command, Dir: of.Dir, UndoOf: of.id}
		return &journal{s, h, map[string]*difference{}}, nil
	}
	entries, err := readList(s, begun, (*codec).difference)
	return &journal{s, begun, indexByPath(entries)}, err
}

func (j *journal) entries() []*difference { return slices.SortedFunc(maps.Values(j.at), byPath) }

// entry returns the entry for the path of seen. A new one intends no change.
func (j *journal) entry(seen node) *difference {
	if j.at[seen.path] == nil {
		seen.listed, seen.gap = seen.kind == folder, "it was not replaced"
		if seen.kind != regular {
			seen.gap = ""
		}
		j.at[seen.path] = &difference{before: seen, after: seen, implied: seen.kind == folder}
	}
	return j.at[seen.path]
}

// intend notes a task, and returns the job of saving what it will destroy, if any.
func (j *journal) intend(t *task) (save *job) {
	if t.Conflict != "" && t.replaces() && t.seen.kind != folder {
		delete(j.at, t.Path) // an earlier attempt saved something else
	}
	entry := j.entry(t.seen)
	entry.after, entry.implied = t.want, false
	was := &entry.before
	was.twin = t.after.twin
	switch {
	case was.kind != regular || was.storage != unsaved:
	case t.Action == Reset && t.before.storage != linked:
		was.content = t.before.content
	case t.replaces():
		save = &job{node: was, mayCopy: true, mayLink: was.suitsLink() || (was.names == 1 && !readable(was))}
		if t.after.storage == linked && t.Conflict == "" && !t.inPlace(was) {
			// A redo gives the link back to the record that it came from, to be undone again.
			save.mayLink, was.blob = true, t.after.blob
		}
	}
	if t.Action == Rename && t.source.path == t.From {
		from := j.entry(t.source)
		if from.movedTo == "" && from.after == from.before {
			from.after = node{path: t.From}
		}
		from.movedTo, from.implied = t.Path, false
	}
	return save
}

// write saves what the tasks will destroy, drops those for which that fails, and publishes the journal.
func (j *journal) write(ctx context.Context, saves map[*task]job) (err error) {
	s, h := j.store, j.header
	saver, fresh := s.newSaver(), h.id == ""
	for _, save := range saves {
		save.gap = ""
	}
	if err = cmp.Or(saver.save(ctx, slices.Collect(maps.Values(saves))), ctx.Err()); err == nil && fresh {
		h.id, err = s.reserveID()
	}
	if h.Time = time.Now(); err == nil {
		err = s.writeDifferences(h, j.entries())
	}
	if err != nil {
		if saver.discard(); fresh && h.id != "" {
			s.removeRecord(h.id)
		}
		return s.unwritable("cannot save what the undo would replace", err)
	}
	for t, save := range saves {
		if save.gap == gapChanging {
			t.drop(conflictError(conflictChanged))
		} else if save.storage == unsaved {
			t.drop(errors.New("what is there could not be saved first: " + save.gap))
		}
	}
	return nil
}

// finish replaces each intention with what came of it, and reports whether anything did. What
// became of an untouched path is someone else's doing.
func (j *journal) finish(untouched func(path string) bool) (changed bool, err error) {
	s, folders := j.store, trail{}
	var made, unmade []*difference
	for _, d := range j.entries() {
		now, _, err := folders.look(d.path())
		if d.movedTo != "" && now.kind == d.before.kind && now.inode == d.before.inode {
			d.movedTo = ""
		}
		intended := err == nil && s.identical(&now, &d.after)
		if intended {
			now.content, now.twin = d.after.content, d.after.twin
		}
		same := d.movedTo == "" && now.owner == d.before.owner && now.mtime == d.before.mtime && s.alike(&now, &d.before)
		if (same && (now.inode == d.before.inode || d.implied)) || (d.movedTo == "" && untouched(d.path())) {
			unmade = append(unmade, d)
			continue
		}
		if intended || (err == nil && now.kind != regular) { // otherwise it has been edited since
			d.after = now
		}
		made, changed = append(made, d), changed || !d.implied
	}
	s.fingerprint(made)
	j.header.State = finished
	if err := s.writeDifferences(j.header, made); err != nil {
		return false, s.unwritable("cannot record the undo", err)
	}
	s.removeBlobs(blobsOf(befores(unmade), linked))
	return changed, nil
}
