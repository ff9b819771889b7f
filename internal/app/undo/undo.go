// Package undo is what front ends share for undoing a command: it shows the plan, settles with
// the user what to leave out, and reports what came of it.
package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"nacre/internal/base/problem"
	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/term"
)

// Rollback undoes the commands in one store.
type Rollback struct {
	Store   checkpoint.Store
	Streams *term.Streams
	Places  change.Places
	// Own holds the IDs of the commands that ran in the user's shell. They count wherever it has moved since.
	Own []string
}

// Conflicts is what to do about files that have changed since the command.
type Conflicts int

// The policies.
const (
	Stop Conflicts = iota // undo nothing, unless the user chooses otherwise
	Skip
	Overwrite
)

// Options is what the user has decided beforehand.
type Options struct {
	// Yes asks no question.
	Yes       bool
	Conflicts Conflicts
	// KnownOnly leaves out what changed while the command ran, and may be another program's doing.
	KnownOnly bool
	// Keep holds absolute paths to leave as they are, with all that is beneath them.
	Keep []string

	// series is set if the user has agreed to several undos at once, and is asked only about conflicts.
	series *series
	// listed says that the commands have just been listed, as the steps of a task, and need no headings.
	listed bool
}

func (o Options) wants(step checkpoint.Step) bool {
	kept := change.Within(step.Path, o.Keep...) || change.Within(step.From, o.Keep...) ||
		(step.Unit != nil && change.Within(step.Unit.Path, o.Keep...))
	return !kept && (!o.KnownOnly || !step.Incidental)
}

func (o Options) takes(step checkpoint.Step) bool {
	return o.wants(step) && (step.Conflict == "" || (o.Conflicts == Overwrite && !step.Blocked))
}

// Undo takes back the command or the task with that id, or with "" the last command in this project that is
// still in effect.
func (r Rollback) Undo(ctx context.Context, id string, options Options) error {
	steps, err := r.Store.StepsOf(ctx, id)
	switch {
	case err != nil:
		return err
	case len(steps) > 0:
		return r.undoTask(ctx, steps, options)
	}
	return r.undoCommand(ctx, id, options)
}

func (r Rollback) undoCommand(ctx context.Context, id string, options Options) error {
	plan, err := r.plan(ctx, id)
	if err != nil {
		return err
	}
	for _, path := range options.Keep {
		isUnchanged := count(plan.Steps, Options{Keep: []string{path}}.wants) == len(plan.Steps)
		if isUnchanged && len(plan.Steps) > 0 && options.series == nil {
			return problem.Usage("nothing was undone: the command did not change "+r.Places.Name(path),
				"check the path given to --keep")
		}
	}
	out := r.planOutput(options)
	if !options.listed {
		r.showRecord(out, plan.Record)
	}
	if task := plan.Record.Task; task != "" && id == "" {
		out.Paragraph(term.Dim.Text("It is a step of a task. `nacre undo " + task + "` takes back all of that."))
	}
	if len(plan.Steps) == 0 && !plan.Record.HalfUndone {
		r.showNothingToDo(out, plan)
		_, err := plan.Apply(ctx, nil)
		return cmp.Or(err, out.Err(), incomplete(0, plan.Record))
	}
	r.showSteps(out, plan.Steps, options, mostListed)
	r.showCaveats(out, plan)
	if err := r.showConflicts(ctx, out, plan, options); err != nil {
		return err
	}
	if err := out.Lost(); err != nil { // failing afterwards would invite a second undo
		return fmt.Errorf("nothing was undone: %w", err)
	}
	if err := r.settle(ctx, plan, &options); err != nil {
		return err
	}

	stop := r.spin("Undoing")
	result, err := plan.Apply(ctx, options.takes)
	stop()
	return r.report(plan, result, options, err)
}

// planOutput returns where a plan is shown: beside the question about it, if there is to be one.
func (r Rollback) planOutput(options Options) *term.Output {
	if terminal := r.Streams.Terminal(); terminal != nil && !options.Yes {
		return terminal.Output
	}
	return r.Streams.Out
}

func (r Rollback) plan(ctx context.Context, id string) (*checkpoint.Plan, error) {
	defer r.spin("Planning the undo")()
	if id != "" {
		return r.Store.Plan(ctx, id)
	}
	plan, err := r.Store.PlanLatest(ctx, r.atHand())
	if errors.Is(err, checkpoint.ErrNothing) {
		return nil, r.nothingHere()
	}
	return plan, err
}

// Forget deletes the checkpoint with that id, or with "" all of them, once the user agrees.
func (r Rollback) Forget(ctx context.Context, id string, yes bool) error {
	what := "every checkpoint"
	if id != "" {
		what = "the checkpoint " + id
	}
	if err := r.confirm(ctx, "Delete "+what+"? That cannot be undone.", yes); err != nil {
		return err
	}
	stop := r.Streams.Err.Spin("Deleting " + what)
	ids, err := r.recordsFor(ctx, id)
	for _, id := range ids {
		err = cmp.Or(err, r.Store.Forget(ctx, id))
	}
	stop()
	if err == nil {
		r.Streams.Notice("deleted " + what)
	}
	return err
}

func count(steps []checkpoint.Step, counts func(checkpoint.Step) bool) (n int) {
	for _, step := range steps {
		if counts(step) {
			n++
		}
	}
	return n
}

// spin shows how far the store has got, until stop is called.
func (r Rollback) spin(doing string) (stop func()) {
	return r.Streams.Err.SpinLive(r.Store.Progress.Labelled(doing))
}
