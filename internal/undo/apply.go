package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"nacre/internal/problem"
)

// Result is what came of an Apply. Each step is in one of the lists.
type Result struct {
	// ID is the undo's own record, which redoes the command when undone. It is "" if nothing changed.
	ID   string
	Done []Step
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
// A conflict that has arisen since the Plan is never forced, and no folder that holds anything is removed.
//
// If any step fails, the rest are still taken, and the error comes with a full Result. If ctx ends or
// the process is killed, the record is left HalfUndone for another Plan to resume.
func (p *Plan) Apply(ctx context.Context, keep func(Step) bool) (Result, error) {
	if p.shown == nil {
		return Result{}, nil // a late comparison found no change
	}
	s := p.store
	release, err := s.openToUndo(ctx)
	if err != nil {
		return Result{}, err
	}
	defer s.sweep(true)
	defer release()
	past, err := s.history()
	if err != nil {
		return Result{}, err
	}
	h := past.find(func(h *header) bool { return h.id == p.Record.ID })
	if h == nil {
		return Result{}, noSuchRecord(p.Record.ID)
	}
	current, err := s.assess(ctx, past, h)
	if err != nil {
		return Result{}, err
	}
	defer current.held.close()
	current.choose(p.shown, keep)
	return current.apply(ctx)
}

// choose drops the tasks that the caller does not want or was not shown.
func (p *planner) choose(shown map[string]*task, keep func(Step) bool) {
	for _, t := range p.tasks {
		was := shown[t.Path]
		switch {
		case t.Action == None:
			t.dropped = true
		case was == nil || (t.Conflict != "" && (t.Conflict != was.Conflict || !sameState(&t.seen, &was.seen))):
			t.drop(conflictError(cmp.Or(t.Conflict, conflictChanged)))
		case keep == nil:
			t.dropped = t.Conflict != ""
		default:
			t.dropped = !keep(was.Step)
		}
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

func (p *planner) apply(ctx context.Context) (Result, error) {
	if !p.worthRecording() {
		return p.result(), nil
	}
	saves := map[*task]job{}
	for _, t := range p.tasks {
		if t.dropped {
			continue
		}
		if save := p.journal.intend(t); save != nil {
			saves[t] = *save
		}
	}
	p.intendFolders()
	if err := p.journal.write(ctx, saves); err != nil {
		return Result{}, err
	}
	p.held.close() // the restorer opens them in a way that survives a kill
	if err := p.newRestorer().run(ctx); err != nil {
		return Result{}, problem.WithHint(fmt.Errorf("the undo is half done: %w", err), "nacre undo carries on with it")
	}
	result, h := p.result(), p.journal.header
	var failure error
	if h.Partial = len(result.Left) > 0; len(result.Failed) > 0 {
		first := result.Failed[0]
		h.Status = problem.StatusFailed
		failure = problem.WithHint(
			fmt.Errorf("%d of %d steps failed, the first at %s: %w", len(result.Failed), len(p.tasks), first.Path, first.Err),
			"put that right, then run nacre undo "+p.record.ID)
	}
	changed, err := p.journal.finish(p.untouched)
	if changed {
		result.ID = h.id
	} else if err == nil && p.anyPossible() && len(result.Done) == 0 {
		p.store.removeRecord(h.id) // every step met a conflict, so it must not count as undone
	}
	return result, cmp.Or(err, failure)
}

// untouched reports whether a step met a conflict before any attempt had written to its path.
func (p *planner) untouched(path string) bool {
	t := p.taskAt[path]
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
			result.Done = append(result.Done, t.Step)
		}
	}
	return result
}
