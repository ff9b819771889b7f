package undo

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// task is a Step with what it takes to carry it out.
type task struct {
	Step
	*difference
	// seen is what is at Path, and want what is to be there. source is what a Rename will move.
	seen, want, source node
	// parking is where a Rename's source waits while its place is made ready.
	parking string
	// needs is the Rename that has to take away what is at Path first, and frees is the converse.
	needs, frees *task
	// cleared says that what was at Path has been removed.
	cleared bool
	// dropped marks a task that is not to be taken further, and err says why if it failed.
	dropped bool
	err     error
}

// planner holds a record against the files. It goes by what it finds there and not by a log of steps
// taken, which is what makes an undo idempotent.
type planner struct {
	store       Store
	record      Record
	differences []*difference
	at, arrived map[string]*difference
	// journal is that of the half-done undo, or is empty.
	journal *journal
	held    latch
	trail   trail // not for the restorer
	tasks   []*task
	taskAt  map[string]*task
}

// assess may hold folders open, so the caller must close the latch.
func (s Store) assess(ctx context.Context, past history, h *header) (*planner, error) {
	differences, err := readList(s, h, (*codec).difference)
	if err != nil {
		return nil, err
	}
	p := &planner{
		store: s, record: past.record(h), differences: differences,
		at: indexByPath(differences), arrived: arrivals(differences), taskAt: map[string]*task{}, held: latch{}, trail: trail{},
	}
	if p.journal, err = s.openJournal(h, past.halfDoneUndo(h.id)); err != nil {
		return nil, err
	}
	for _, d := range differences {
		if d.after.shut() && !d.before.shut() {
			now, _, _ := lookDirect(d.path()) // if it cannot be examined, its task will say so
			p.held.open(&now)
		}
	}
	for i, d := range differences {
		if ctx.Err() != nil {
			p.held.close()
			return nil, ctx.Err()
		}
		if t := p.taskFor(d, i); t != nil {
			p.tasks, p.taskAt[t.Path] = append(p.tasks, t), t
		}
	}
	for _, t := range p.tasks {
		if occupied := p.taskAt[t.From]; occupied != nil && t.source.path == t.From {
			occupied.needs, t.frees = t, occupied
		}
	}
	p.spreadConflicts()
	return p, nil
}

func indexByPath(differences []*difference) map[string]*difference {
	at := make(map[string]*difference, len(differences))
	for _, d := range differences {
		at[d.path()] = d
	}
	return at
}

// look is lookDirect, but sees a folder as it was before a half-done undo began to work in it.
func (p *planner) look(path string) (n node, obstacle string, err error) {
	n, obstacle, err = p.trail.look(path)
	if mode, held := p.held[path]; held {
		n.mode = mode
	}
	if entry := p.journal.at[path]; entry != nil && n.kind == folder && entry.before.kind == folder && entry.before.inode == n.inode {
		n.mode, n.owner, n.mtime = entry.before.mode, entry.before.owner, entry.before.mtime
	}
	return n, obstacle, err
}

// taskFor returns nil if there is nothing to do.
func (p *planner) taskFor(d *difference, index int) *task {
	if d.implied || (d.before.kind == absent && p.arrived[d.path()] != nil) {
		return nil // these follow from other steps
	}
	seen, obstacle, err := p.look(d.path())
	t := &task{difference: d, seen: seen, want: d.before}
	t.Step = Step{Path: d.path(), Incidental: d.incidental, Folder: cmp.Or(d.before.kind, d.after.kind) == folder}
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
	if t.Action == "" {
		return nil
	}
	if obstacle != "" && t.Action != None {
		if above := p.taskAt[obstacle]; above == nil || above.want.kind != folder || above.Conflict != "" {
			t.Conflict = cmp.Or(t.Conflict, obstructed(obstacle))
		}
	}
	return t
}

func obstructed(folder string) string { return folder + " is no longer a folder" }

// parking returns a name in the nearest folder above the source that no step will remove.
func (p *planner) parking(d *difference, index int) string {
	parent := filepath.Dir(d.movedTo)
	for p.at[parent] != nil && !p.at[parent].staysFolder() {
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
			if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return !leaving[join(t.Path, entry.Name())] }) {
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
