package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"nacre/internal/base/problem"
	"nacre/internal/gate/repo"
)

// Result is what came of an Apply. Each step is counted in Done, or is in one of the lists.
type Result struct {
	// Record is the undo's own, which redoes the command when undone. It has no ID if nothing can be redone.
	Record Record
	// Done leaves out the steps that are Internal, and Git tells of those.
	Done int
	Git  []repo.Change
	// Changed reports whether any step at all was taken.
	Changed bool
	// Inexact holds those of the steps that were taken which have a Warning or something Unsaved.
	Inexact []Step
	// Left holds the steps that were not kept, cannot be taken, or met a conflict on the way.
	Left   []Step
	Failed []Failure
}

// Failure is a step that the system refused.
type Failure struct {
	Step
	Err error
}

// Apply takes the steps that keep accepts, or with a nil keep those that have no Conflict. Keeping a
// step that was shown with a Conflict forces it, and what it overwrites goes in the undo's own record.
// A conflict that is Blocked or has arisen since the Plan is never forced, no folder that holds anything
// is removed, and no step of a Unit is taken unless all are.
//
// If any step fails, the rest are still taken, and the error comes with a full Result. If ctx ends or
// the process is killed, the record is left HalfUndone for another Plan to resume.
func (p *Plan) Apply(ctx context.Context, keep func(Step) bool) (Result, error) {
	if p.isEmpty {
		return Result{}, nil
	}
	s := p.store
	release, err := s.openToUndo(ctx)
	if err != nil {
		return Result{}, err
	}
	defer s.sweep()
	defer release()
	past, err := s.history()
	if err != nil {
		return Result{}, err
	}
	h := past.withID(p.Record.ID)
	if h == nil {
		return Result{}, noSuchRecord(p.Record.ID)
	}
	defer limitMemory(h.Entries * memoryPerDifference)()
	current, err := s.assess(ctx, past, h)
	if err != nil {
		return Result{}, err
	}
	defer current.held.close()
	current.choose(p, keep)
	return current.apply(ctx)
}

// choose drops the tasks that the caller does not want or was not shown.
func (p *planner) choose(shown *Plan, keep func(Step) bool) {
	for _, t := range p.tasks {
		was, wasShown := shown.Step(t.Path)
		isNewConflict := t.Conflict != "" && (t.Conflict != was.Conflict || !sameState(t.seen, shown.seen[t.Path]))
		switch {
		case t.Action == None:
			t.dropped = true
		case !wasShown || isNewConflict || t.Blocked:
			t.drop(conflictError(cmp.Or(t.Conflict, conflictChanged)))
		case keep == nil:
			t.dropped = t.Conflict != ""
		default:
			t.dropped = !keep(was)
		}
	}
	p.holdBack()
}

// holdBack drops the tasks that cannot go ahead without those that have been dropped.
func (p *planner) holdBack() {
	for _, u := range p.units {
		u.dropTogether()
	}
	for _, t := range p.tasks {
		for ; t.dropped && t.frees != nil && !t.frees.dropped; t = t.frees {
			t.frees.drop(conflictError(waitsFor(t)))
		}
	}
}

// sameState compares two looks at one path by their stats alone.
func sameState(a, b *node) bool { return a.kind == b.kind && (a.kind == folder || a.stamp == b.stamp) }

// conflictError is a reason to leave a step, which is no failure.
type conflictError string

func (c conflictError) Error() string { return string(c) }

// drop ends the task if err is not nil.
func (t *task) drop(err error) {
	if conflict, ok := errors.AsType[conflictError](err); ok {
		t.dropped, t.Conflict = true, string(conflict)
	} else if err != nil {
		t.dropped, t.err = true, err
	}
}

// prepare does all that comes before the first step and can fail, and publishes the log.
func (p *planner) prepare(ctx context.Context, r *restorer) error {
	// Where space is short this may fail, and is tried again once there is some.
	err := p.ensureAllObjects(ctx)
	if err != nil && !isDiskFull(err) {
		return err
	}
	var saves []saving
	var wanted []*node
	for _, t := range p.tasks {
		if t.dropped {
			continue
		}
		if save := p.log.intend(t); save != nil {
			saves = append(saves, saving{t, *save, save.stamp})
		}
		if t.Action == Restore && t.want.storage == inGit {
			wanted = append(wanted, t.want)
		}
	}
	p.intendFolders()
	r.makeRoom()
	if err != nil {
		err = p.ensureAllObjects(ctx)
	}
	if err = cmp.Or(err, p.store.takeFromGit(ctx, p.header.Lenders, wanted, nil)); err != nil {
		return p.store.unwritable("cannot get what git holds", err)
	}
	if err := p.log.write(ctx, saves); err != nil {
		return err
	}
	p.holdBack()
	return nil
}

// ensureAllObjects drops each repository's unit whose objects cannot be had.
func (p *planner) ensureAllObjects(ctx context.Context) error {
	for _, u := range p.units {
		if !u.IsRepository {
			continue
		}
		err := p.ensureObjects(ctx, u)
		if _, isConflict := errors.AsType[conflictError](err); !isConflict && err != nil {
			return err
		}
		for _, t := range u.tasks {
			t.drop(err)
		}
	}
	return ctx.Err()
}

func (p *planner) apply(ctx context.Context) (Result, error) {
	if !p.worthRecording() {
		return p.result(), nil
	}
	r := p.newRestorer()
	if err := p.prepare(ctx, r); err != nil {
		return Result{}, err
	}
	p.held.close() // the restorer opens them in a way that survives a kill
	if err := r.run(ctx); err != nil {
		err = fmt.Errorf("the undo is half done: %w", err)
		return Result{}, problem.WithHint(err, "`nacre undo` carries on with it")
	}
	result, h := p.result(), p.log.header
	var failure error
	h.Partial = len(result.Left) > 0
	if len(result.Failed) > 0 {
		first := result.Failed[0]
		h.Status = problem.StatusFailed
		failed := fmt.Sprintf("%d of %d steps failed", len(result.Failed), len(p.tasks))
		failure = problem.WithHint(fmt.Errorf("%s, the first at %s: %w", failed, first.Path, first.Err),
			"put that right, then run `nacre undo "+p.record.ID+"`")
	}
	changed, err := p.log.finish(ctx, p.untouched)
	if changed && h.offered() {
		result.Record = p.store.record(nil, h)
	} else if err == nil && p.anyPossible() && !result.Changed {
		p.store.removeRecord(h.id) // every step met a conflict, so it must not count as undone
	}
	return result, cmp.Or(err, failure)
}

// untouched reports whether a step met a conflict before any attempt had written to its path.
func (p *planner) untouched(path string) bool {
	t := p.taskAt(path)
	return t != nil && t.dropped && t.err == nil && !t.cleared && t.seen.kind != folder && !p.record.HalfUndone
}

// worthRecording reports whether there is anything to do. Where nothing can be done at all, an empty
// undo is recorded once, so that the next Plan moves on to the command before.
func (p *planner) worthRecording() bool {
	chosen := slices.ContainsFunc(p.tasks, func(t *task) bool { return !t.dropped })
	return chosen || p.record.HalfUndone || (!p.anyPossible() && !p.record.Undone)
}

func (p *planner) anyPossible() bool {
	return slices.ContainsFunc(p.tasks, func(t *task) bool { return t.Action != None })
}

func (p *planner) result() (result Result) {
	for _, t := range p.tasks {
		switch {
		case t.err != nil:
			result.Failed = append(result.Failed, Failure{t.Step, t.err})
		case t.dropped:
			result.Left = append(result.Left, t.Step)
		default:
			result.Changed = true
			if !t.Internal {
				result.Done++
			}
			if t.Warning != NoWarning || t.Unsaved != "" {
				result.Inexact = append(result.Inexact, t.Step)
			}
		}
	}
	for _, u := range p.units {
		if len(u.tasks) > 0 && !u.tasks[0].dropped {
			result.Git = append(result.Git, u.Changes...)
		}
	}
	return result
}
