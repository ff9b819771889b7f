package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"
)

// undoLog is an undo's own record. It is written before the first step, with each path as it is and
// as it is meant to become. That tells an undo that resumes which unfinished states are its own work,
// and that undo carries on with the same log, so the whole can be redone as one.
type undoLog struct {
	store  Store
	header *header
	at     map[string]*difference
}

// openUndoLog reads that of begun, or starts one if begun is nil.
func (s Store) openUndoLog(of, begun *header) (*undoLog, error) {
	l := &undoLog{store: s, header: begun, at: map[string]*difference{}}
	if begun == nil {
		l.header = s.newHeader(applying, of.Command, of.Dir, of.Project)
		l.header.UndoOf = of.id
		l.header.Lenders = of.Lenders
		return l, nil
	}
	entries, err := readList(s, begun, (*codec).difference)
	for _, entry := range entries {
		l.at[entry.path] = entry
	}
	return l, err
}

func (l *undoLog) entries() differences { return slices.SortedFunc(maps.Values(l.at), byPath) }

// entry returns the entry for path, at which seen is. A new one intends no change, and takes seen over.
func (l *undoLog) entry(path string, seen *node) *difference {
	if l.at[path] != nil {
		return l.at[path]
	}
	switch seen.kind {
	case regular:
		seen.gap = "it was not replaced"
	case folder:
		seen.gap = ""
		seen.listed = true
	}
	entry := newDifference(path, seen, seen)
	entry.implied = seen.kind == folder
	l.at[path] = entry
	return entry
}

// intend notes a task, and returns the job of saving what it will destroy, if any.
func (l *undoLog) intend(t *task) (save *job) {
	if t.Conflict != "" && t.replaces() && t.seen.kind != folder {
		delete(l.at, t.Path) // an earlier attempt saved something else
	}
	entry := l.entry(t.Path, t.seen)
	entry.after = t.want
	entry.implied = false
	entry.setRemarks(remarks{twinBefore: t.twinAfter, twinAfter: t.twinBefore})
	was := entry.before
	switch {
	case was.kind != regular || was.storage != unsaved:
	case t.Action == Reset && t.before.storage != linked:
		was.content = t.before.content
	case t.unkept:
		was.gap = gapUnkept
	case t.replaces():
		cannotCopy := was.names == 1 && !readable(was)
		save = &job{node: was, mayCopy: true, mayLink: cannotCopy || (was.suitsLink() && !t.inPlace(was))}
		if t.after.storage == linked && t.Conflict == "" && !t.inPlace(was) {
			// A redo gives the link back to the record that it came from, to be undone again.
			save.mayLink = true
			was.content = content{blob: t.after.blob, offset: t.after.offset}
		}
	}
	if t.Action == Rename && t.source.path == t.From {
		from := l.entry(t.From, t.source)
		if from.movedTo == "" && *from.after == *from.before {
			from.after = nothing
		}
		from.movedTo, from.implied = t.Path, false
	}
	return save
}

// saving is a task with the job of saving what it will destroy.
type saving struct {
	*task
	job job
	// planned is the stamp of the file that the task is meant to replace.
	planned stamp
}

// write saves what the tasks will destroy, drops those for which that fails, and publishes the log.
func (l *undoLog) write(ctx context.Context, saves []saving) (err error) {
	s, h := l.store, l.header
	saver, fresh := s.newSaver(), h.id == ""
	jobs := make([]job, len(saves))
	for i, save := range saves {
		jobs[i] = save.job
		jobs[i].gap = ""
	}
	if err = cmp.Or(saver.save(ctx, jobs), ctx.Err()); err == nil && fresh {
		h.id, err = s.reserveID()
	}
	h.Time = time.Now()
	if err == nil {
		err = s.writeDifferences(h, l.entries())
	}
	if err != nil {
		saver.discard()
		if fresh && h.id != "" {
			s.removeRecord(h.id)
		}
		return s.unwritable("the undo is not finished, since what it would replace cannot be saved", err)
	}
	for _, save := range saves {
		if save.job.gap == gapChanging || save.job.stamp != save.planned {
			save.drop(conflictError(conflictChanged))
		} else if save.job.storage == unsaved {
			save.drop(errors.New("what is there could not be saved first: " + save.job.gap))
		}
	}
	return nil
}

// finish replaces each intention with what came of it, and reports whether anything did. What
// became of an untouched path is someone else's doing.
func (l *undoLog) finish(ctx context.Context, untouched func(path string) bool) (changed bool, err error) {
	s, h := l.store, l.header
	folders := readingTrail()
	s.Progress.begin("checking", len(l.at))
	var made, unmade differences
	for _, d := range l.entries() {
		s.Progress.add(1, 0)
		now, _, err := folders.look(d.path)
		if d.movedTo != "" && now.kind == d.before.kind && now.inode == d.before.inode {
			d.movedTo = ""
		}
		intended := err == nil && s.identical(&now, d.after)
		if intended {
			now.content = d.after.content
		} else {
			d.setRemarks(remarks{twinBefore: d.twinBefore})
		}
		same := d.movedTo == "" && sameRights(&now, d.before) && now.mtime == d.before.mtime && s.alike(&now, d.before)
		if (same && (now.inode == d.before.inode || d.implied)) || (d.movedTo == "" && untouched(d.path)) {
			unmade = append(unmade, d)
			continue
		}
		if intended && d.after != d.before && d.after != nothing {
			*d.after = now // nothing needs the old node any more, and a new one would take as much again
		} else if err == nil && (intended || now.kind != regular) { // otherwise it has been edited since
			d.after = now.kept()
		}
		made, changed = append(made, d), changed || !d.implied
	}
	made = made.withoutWhatIsLeftToGit()
	s.fingerprint(made, longestHashing)
	h.State = finished
	h.Time = time.Now()
	h.Repositories, err = s.noteRepositories(context.WithoutCancel(ctx), made, nil)
	if err == nil {
		err = s.writeDifferences(h, made)
	}
	if err != nil {
		return false, s.unwritable("cannot record the undo", err)
	}
	s.removeLinks(unmade.befores())
	return changed, nil
}
