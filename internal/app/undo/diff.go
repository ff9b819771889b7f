package undo

import (
	"cmp"
	"context"
	"strings"

	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/term"
)

// Diff writes to standard output what Undo would do, with the change to each file. It changes nothing.
func (r Rollback) Diff(ctx context.Context, id string, options Options) error {
	steps, err := r.Store.StepsOf(ctx, id)
	switch {
	case err != nil:
		return err
	case len(steps) > 0:
		return r.diffTask(ctx, steps, options)
	}
	plan, err := r.plan(ctx, id)
	if err != nil {
		return err
	}
	out := r.Streams.Out
	r.showRecord(out, plan.Record)
	if len(plan.Steps) == 0 {
		r.showNothingToDo(out, plan)
		return out.Lost()
	}
	r.showSteps(out, plan.Steps, options, len(plan.Steps))
	r.showCaveats(out, plan)
	out.Line()
	return cmp.Or(r.showDiffs(ctx, out, plan, options), out.Lost())
}

// showDiffs shows each file as it is now against how the undo would leave it.
func (r Rollback) showDiffs(ctx context.Context, out *term.Output, plan *checkpoint.Plan, options Options) error {
	wanted := func(step checkpoint.Step) bool { return options.wants(step) && !isGits(step) }
	return plan.Versions(ctx, wanted, func(step checkpoint.Step, now, then change.Version) bool {
		unified, instead := change.Diff(r.Places.Relative(step.Path), now, then)
		if instead != "" {
			out.Line(r.name(step.Path), term.Dim.Text(": "+instead))
		}
		out.DiffAmongOthers(unified)
		return out.Err() == nil
	})
}

func isGits(step checkpoint.Step) bool {
	return step.Internal || (step.Unit != nil && step.Unit.IsRepository)
}

// showConflicts shows what forcing the undo would do to the first few files that have changed since.
func (r Rollback) showConflicts(ctx context.Context, out *term.Output, plan *checkpoint.Plan, options Options) error {
	const mostFiles, mostLines = 3, 20
	isShown := func(step checkpoint.Step) bool {
		return options.wants(step) && isConflict(step) && step.Unit == nil && !step.Folder
	}
	if options.Conflicts == Skip || count(plan.Steps, isShown) == 0 {
		return nil
	}
	shown := 0
	return plan.Versions(ctx, isShown, func(step checkpoint.Step, now, then change.Version) bool {
		unified, _ := change.Diff(r.Places.Relative(step.Path), now, then)
		if unified == "" {
			return true
		}
		out.Line()
		out.Line(term.Dim.Text("Forcing the undo would make this change to "), r.name(step.Path), term.Dim.Text(":"))
		lines := strings.SplitAfter(unified, "\n")[2:] // past the two names
		out.Diff(strings.Join(lines[:min(len(lines), mostLines)], ""))
		if len(lines) > mostLines+1 {
			out.Line(term.Dim.Text("`nacre undo --diff " + plan.Record.ID + "` shows the rest"))
		}
		shown++
		return shown < mostFiles
	})
}
