package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nacre/internal/base/problem"
	"nacre/internal/gate/change"
)

// Action is what a step does.
type Action string

// The actions.
const (
	// Restore puts back a file, link or folder in place of whatever is there.
	Restore Action = "restore"
	Remove  Action = "remove"
	// Rename moves what is at From back to Path.
	Rename Action = "rename"
	// Reset puts back only the mode, owner, attributes and time.
	Reset Action = "reset"
	// None is for a change that cannot be taken back. Unsaved says why.
	None Action = "none"
)

// Warning is a way in which a file is not quite as it was after an undo.
type Warning uint8

// The warnings.
const (
	NoWarning Warning = iota
	// Grown is for a file that a program went on writing to after it was deleted or moved.
	Grown
	// Separate is for a hard link that comes back as a file of its own.
	Separate
	// Untimed is for another user's file, whose time only they may set.
	Untimed
)

// Step is one thing that an undo will do, or cannot.
type Step struct {
	Path   string
	Action Action
	From   string
	// Conflict says why taking the step could lose something, such as a later edit.
	Conflict string
	// Unsaved says what cannot be brought back. Unless Action is None, the step does the rest.
	Unsaved string
	// Unit is nil for a step that stands by itself.
	Unit    *Unit
	Folder  bool
	Warning Warning
	// Incidental marks a change that only the comparison found: it "changed while it ran".
	Incidental bool
	// Blocked marks a Conflict that cannot be forced.
	Blocked bool
	// Internal marks one of git's own files, in a repository that stays.
	Internal bool
}

// Stays reports whether the step would remove a folder that now holds other files. It is not a reason
// to stop, since no undo removes such a folder.
func (s Step) Stays() bool { return s.Action == Remove && s.Conflict == conflictNotEmpty }

// Plan is what undoing a record would do to the files as they are now. One with no Steps should be
// applied too, which marks the record as undone.
type Plan struct {
	Record Record
	// Steps is sorted by path. What is already as it was before the command has no step.
	Steps []Step
	// Others holds the IDs of commands that ran at the same time, whose changes are left alone.
	Others []string
	// UnkeptFiles and UnkeptBytes are what the undo will discard for good, because the disk is too full to
	// keep it for a redo.
	UnkeptFiles int
	UnkeptBytes int64

	store Store
	// seen holds, for each step that has a conflict, what was at its path.
	seen map[string]*node
	// isEmpty says that a late comparison found no change, and the record has gone.
	isEmpty bool
}

// ErrNothing is returned by PlanLatest when no command is left to undo.
var ErrNothing = errors.New("there is nothing to undo")

// Plan leaves the user's files as they are. It waits while another process is undoing.
func (s Store) Plan(ctx context.Context, id string) (*Plan, error) {
	return s.planWith(ctx, noSuchRecord(id), func(past history) (*Plan, error) {
		h, err := past.ended(id)
		if err != nil {
			return nil, err
		}
		return s.planFor(ctx, past, h)
	})
}

// PlanLatest is Plan for an undo that was left half done, or else for the newest command that is in
// effect, among the records that belong.
func (s Store) PlanLatest(ctx context.Context, belongs func(Record) bool) (*Plan, error) {
	return s.planWith(ctx, ErrNothing, func(past history) (*Plan, error) {
		var resumable, others history
		for _, h := range past {
			switch r := s.record(past, h); {
			case !belongs(r):
			case r.HalfUndone:
				resumable = append(resumable, h)
			case r.InEffect() || r.Running:
				others = append(others, h)
			}
		}
		for _, h := range slices.Concat(resumable, others) {
			if h.live { // taking the one before it would be a surprise
				return nil, stillRunning(h)
			}
			if plan, err := s.planFor(ctx, past, h); err != nil || !plan.isEmpty {
				return plan, err
			}
		}
		return nil, ErrNothing
	})
}

// planWith calls choose with the store open, or returns ifEmpty.
func (s Store) planWith(ctx context.Context, ifEmpty error, choose func(history) (*Plan, error)) (*Plan, error) {
	if exists, err := s.exists(); err != nil {
		return nil, err
	} else if !exists {
		return nil, ifEmpty
	}
	s.tidy() // a killed process may have left links, which make files look as if they had other names
	release, err := s.openToUndo(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	past, err := s.history()
	if err != nil {
		return nil, err
	}
	return choose(past)
}

func (s Store) planFor(ctx context.Context, past history, h *header) (*Plan, error) {
	if h.State == running {
		recorded, err := s.settleLate(ctx, h)
		if err != nil || !recorded {
			return &Plan{Record: s.record(past, h), isEmpty: true}, err
		}
	}
	defer limitMemory(h.Entries * memoryPerDifference)()
	p, err := s.assess(ctx, past, h)
	if err != nil {
		return nil, err
	}
	p.held.close()
	plan := &Plan{Record: p.record, Others: p.others, store: s, seen: map[string]*node{}}
	plan.Steps = slices.Grow(plan.Steps, len(p.tasks))
	for _, t := range p.tasks {
		plan.Steps = append(plan.Steps, t.Step)
		if t.Conflict != "" {
			plan.seen[t.Path] = t.seen
		}
		if t.unkept {
			plan.UnkeptFiles++
			plan.UnkeptBytes += t.seen.footprint()
		}
	}
	return plan, nil
}

// ended returns the record with that id, if it can be undone or forgotten.
func (past history) ended(id string) (*header, error) {
	switch h := past.withID(id); {
	case h == nil || !h.offered():
		return nil, noSuchRecord(id)
	case h.live:
		return nil, stillRunning(h)
	default:
		return h, nil
	}
}

func noSuchRecord(id string) error {
	return withListHint(fmt.Errorf("there is no checkpoint %q to undo", id))
}

func stillRunning(h *header) error {
	return problem.WithHint(fmt.Errorf("the command %s is still running", h.id),
		"wait for it to end, or give the ID of another from `nacre undo --list`")
}

// Step returns the step at path.
func (p *Plan) Step(path string) (Step, bool) {
	compare := func(s Step, path string) int { return strings.Compare(s.Path, path) }
	at, found := slices.BinarySearchFunc(p.Steps, path, compare)
	if !found {
		return Step{}, false
	}
	return p.Steps[at], true
}

// Versions calls show for each step that wanted accepts and that changes the content of a file, with the
// file as it is now and as the undo would leave it. It stops when show returns false.
func (p *Plan) Versions(
	ctx context.Context, wanted func(Step) bool, show func(step Step, now, then change.Version) bool,
) error {
	if p.isEmpty {
		return nil
	}
	s := p.store
	release, err := s.open(ctx)
	if err != nil {
		return s.unwritable("cannot open the undo store", err)
	}
	defer release()
	h, err := s.readHeader(p.Record.ID)
	if err != nil {
		return unreadableRecord(p.Record.ID, err)
	}
	defer limitMemory(h.Entries * memoryPerDifference)()
	all, err := s.readDifferences(h)
	if err != nil {
		return err
	}
	for _, step := range p.Steps {
		d := all.at(step.Path)
		if d == nil || step.Folder || (step.Action != Restore && step.Action != Remove) || !wanted(step) {
			continue
		}
		now, _, _ := lookDirect(step.Path) // what cannot be examined shows as missing
		current := versionOf(&now, func() (io.ReadCloser, error) { return openFile(now.path) })
		saved := versionOf(d.before, func() (io.ReadCloser, error) { return s.openSaved(d.before) })
		if !show(step, current, saved) || ctx.Err() != nil {
			break
		}
	}
	return context.Cause(ctx)
}

func versionOf(n *node, open func() (io.ReadCloser, error)) change.Version {
	switch n.kind {
	case regular:
		return change.Version{Size: n.size, Open: open}
	case symlink:
		text := "a link to " + n.target + "\n"
		return change.Version{Size: int64(len(text)), Open: func() (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader(text)), nil
		}}
	}
	return change.Version{}
}
