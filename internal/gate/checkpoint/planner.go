package checkpoint

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// task is a Step with what it takes to carry it out.
type task struct {
	Step
	*difference
	// seen is what is at Path, and want what is to be there. source is what a Rename will move.
	seen, want, source *node
	unit               *unit
	// parking is where a Rename's source waits while its place is made ready.
	parking string
	// needs is the Rename that has to take away what is at Path first, and frees is the converse.
	needs, frees *task
	// cleared says that what was at Path has been removed.
	cleared bool
	// unkept marks a file that is not saved for a redo, and done one that has been put back ahead of its turn.
	unkept, done bool
	// dropped marks a task that is not to be taken further, and err says why if it failed.
	dropped bool
	err     error
}

// omit takes the task out of the plan, as if the command had not made that change.
func (t *task) omit() { t.Action = "" }

func (t *task) isOmitted() bool { return t.Action == "" }

func (t *task) addConflict(reason string) {
	if t.Conflict != "" {
		reason = t.Conflict + ", and " + reason
	}
	t.Conflict = reason
}

// planner holds a record against the files. It goes by what it finds there and not by a log of steps
// taken, which is what makes an undo idempotent.
type planner struct {
	store       Store
	header      *header
	record      Record
	differences differences
	arrived     map[string]*difference
	git         gitLayout
	// log is that of the half-done undo, or is empty.
	log     *undoLog
	held    latch
	trail   *trail // not for the restorer
	writers func() map[inode][]writer
	// tasks is sorted by path.
	tasks []*task
	units []*unit
	// added holds the tasks that units need, until they can be sorted in with the others.
	added []*task
	// others holds the commands whose changes have been omitted.
	others []string
}

// assess may hold folders open, so the caller must close the latch.
func (s Store) assess(ctx context.Context, past history, h *header) (*planner, error) {
	all, err := s.readDifferences(h)
	if err != nil {
		return nil, err
	}
	p := &planner{
		store: s, header: h, record: s.record(past, h), differences: all, arrived: all.arrivals(),
		git: newGitLayout(all), held: latch{}, trail: readingTrail(), writers: sync.OnceValue(findWriters),
	}
	if p.log, err = s.openUndoLog(h, past.halfDoneUndo(h.id)); err != nil {
		return nil, err
	}
	for _, d := range all {
		if d.after.shut() && !d.before.shut() {
			now, _, _ := lookDirect(d.path) // if it cannot be examined, its task will say so
			p.held.open(&now)
		}
	}
	s.Progress.begin("comparing", len(all))
	for i, d := range all {
		if ctx.Err() != nil {
			p.held.close()
			return nil, ctx.Err()
		}
		if t := p.taskFor(d, i); t != nil {
			p.tasks = append(p.tasks, t)
		}
		s.Progress.add(1, 0)
	}
	p.leaveOthersChanges(past)
	p.dropOmitted()
	p.noteWriters()
	if err := p.assessUnits(ctx); err != nil {
		p.held.close()
		return nil, err
	}
	p.dropOmitted()
	for _, t := range p.tasks {
		if occupied := p.taskAt(t.From); occupied != nil && t.source.path == t.From {
			occupied.needs, t.frees = t, occupied
		}
	}
	for _, u := range p.units {
		u.spreadConflict()
	}
	p.spreadConflicts()
	p.ration()
	return p, nil
}

func (p *planner) dropOmitted() {
	p.tasks = slices.DeleteFunc(p.tasks, (*task).isOmitted)
	slices.SortFunc(p.tasks, func(a, b *task) int { return strings.Compare(a.Path, b.Path) })
	for _, u := range p.units {
		u.tasks = slices.DeleteFunc(u.tasks, (*task).isOmitted)
	}
}

// taskAt returns the task at path, or nil.
func (p *planner) taskAt(path string) *task {
	compare := func(t *task, path string) int { return strings.Compare(t.Path, path) }
	at, found := slices.BinarySearchFunc(p.tasks, path, compare)
	if !found {
		return nil
	}
	return p.tasks[at]
}

// look is lookDirect, but sees a folder as it was before a half-done undo began to work in it.
func (p *planner) look(path string) (*node, string, error) {
	n, obstacle, err := p.trail.look(path)
	if mode, held := p.held[path]; held {
		n.mode = mode
	}
	entry := p.log.at[path]
	if entry != nil && n.kind == folder && entry.before.kind == folder && entry.before.inode == n.inode {
		n.mode = entry.before.mode
		n.owner = entry.before.owner
		n.mtime = entry.before.mtime
	}
	return &n, obstacle, err
}

// taskFor returns nil if there is nothing to do.
func (p *planner) taskFor(d *difference, index int) *task {
	if d.implied || (d.before.kind == absent && p.arrived[d.path] != nil) {
		return nil // these follow from other steps
	}
	seen, obstacle, err := p.look(d.path)
	t := &task{difference: d, seen: d.sharing(seen), want: d.before}
	t.Step = Step{
		Path: d.path, Folder: cmp.Or(d.before.kind, d.after.kind) == folder,
		Incidental: d.incidental, Internal: p.git.isInternal(d.path),
	}
	switch {
	case err != nil:
		t.Action, t.Unsaved = None, fmt.Sprintf("it cannot be examined: %v", err)
	case d.movedTo != "":
		t.parking = p.parking(d, index)
		p.assessRename(t)
	case d.staysFolder() && seen.kind == folder:
		t.assessFolder()
	case !p.isBack(t):
		p.assessContent(t)
	}
	if t.isOmitted() {
		return nil
	}
	if obstacle != "" && t.Action != None {
		if above := p.taskAt(obstacle); above == nil || above.want.kind != folder || above.Conflict != "" {
			t.Conflict = cmp.Or(t.Conflict, obstructed(obstacle))
		}
	}
	return t
}

// sharing returns one of d's nodes in place of seen if it says the same, to save memory.
func (d *difference) sharing(seen *node) *node {
	left := d.after
	isUntouched := seen.kind == regular && seen.stamp == left.stamp && !left.racy && sameRights(seen, left)
	if !isUntouched || left.storage != unsaved || d.witness {
		return seen.orNothing()
	}
	left.attributes = seen.attributes
	left.attributed = true
	return left
}

func obstructed(folder string) string { return folder + " is no longer a folder" }

// parking returns a name in the nearest folder above the source that no step will remove.
func (p *planner) parking(d *difference, index int) string {
	parent := filepath.Dir(d.movedTo)
	for p.differences.at(parent) != nil && !p.differences.at(parent).staysFolder() {
		parent = filepath.Dir(parent)
	}
	return join(parent, fmt.Sprintf(".nacre-%s-%d", p.record.ID, index))
}

// spreadConflicts makes a conflict of each step that a conflict, or a file of the user's, stands in
// the way of.
func (p *planner) spreadConflicts() {
	leaving := map[string]bool{}
	for _, t := range p.tasks {
		for ; t.Conflict != "" && t.frees != nil && t.frees.Conflict == "" && t.frees.Action != None; t = t.frees {
			t.frees.Conflict = waitsFor(t)
		}
	}
	for _, t := range p.tasks {
		if t.Action == Rename {
			leaving[t.From] = t.Conflict == ""
		}
	}
	for _, t := range slices.Backward(p.tasks) {
		if t.seen.kind == folder && t.clears() && t.Conflict == "" {
			entries, _ := os.ReadDir(t.Path) // if it is unreadable, removing it will tell
			stays := func(entry os.DirEntry) bool { return !leaving[join(t.Path, entry.Name())] }
			if slices.ContainsFunc(entries, stays) {
				t.Conflict = conflictNotEmpty
			}
		}
		if t.Action == Remove {
			leaving[t.Path] = t.Conflict == ""
		}
	}
}

const conflictNotEmpty = "it holds files that this undo does not remove"

func waitsFor(rename *task) string {
	return "what is there has to go back to " + rename.Path + " first"
}

// replaces reports whether the task does away with what is at its path.
func (t *task) replaces() bool {
	reuses := t.Action == Restore && t.want.kind == folder && t.seen.kind == folder
	return t.Action != None && t.Action != Reset && t.seen.kind != absent && t.needs == nil && !reuses
}

// clears reports whether that has to be removed early: a rename cannot take its place, or it would be
// written to under another name before its turn came.
func (t *task) clears() bool {
	relinked := t.Action == Restore && t.replaced() && t.seen.names > 1 && t.want.names > 1
	return t.replaces() && (t.Action == Remove || t.seen.kind == folder || t.want.kind == folder || relinked)
}
