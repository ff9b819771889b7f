package undo

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/term"
)

// undoTask takes back the steps of a task, which are the newest first. A later edit to any of their files
// is found before the first is undone.
func (r Rollback) undoTask(ctx context.Context, steps []checkpoint.Record, options Options) error {
	latest := steps[0]
	steps = slices.DeleteFunc(steps, func(step checkpoint.Record) bool { return step.Undone && !step.Partly })
	switch len(steps) {
	case 0:
		return problem.WithHint(errors.New(latest.Task+" has been undone already"),
			"`nacre undo "+r.undoOf(latest)+"` takes that back")
	case 1:
		return r.undoCommand(ctx, steps[0].ID, options)
	}
	out := r.planOutput(options)
	r.showTask(out, steps)
	conflicts, err := r.laterEdits(ctx, steps)
	if err != nil {
		return err
	}
	r.showSteps(out, conflicts, options, mostListed)
	if err := r.confirm(ctx, "Undo it, all "+amount.Of(len(steps), "step")+"?", options.Yes); err != nil {
		return err
	}
	if err := r.settleConflicts(ctx, &checkpoint.Plan{Steps: conflicts}, &options); err != nil {
		return err
	}
	options.listed = true
	return r.undoEach(ctx, steps, options)
}

// undoOf returns the ID of the undo that took a step back, with those that went with it.
func (r Rollback) undoOf(step checkpoint.Record) string {
	records, _ := r.Store.List() // it has just been read
	for _, undo := range records {
		if undo.UndoOf == step.ID {
			return cmp.Or(undo.Task, undo.ID)
		}
	}
	return "ID"
}

// diffTask is Diff for the steps of a task. A file is shown once, against how the earliest step found it.
func (r Rollback) diffTask(ctx context.Context, steps []checkpoint.Record, options Options) error {
	out := r.Streams.Out
	r.showTask(out, steps)
	out.Line()
	shown := map[string]bool{}
	for _, step := range slices.Backward(steps) {
		if step.Undone || step.Running {
			continue
		}
		plan, err := r.plan(ctx, step.ID)
		if err != nil {
			return err
		}
		plan.Steps = slices.DeleteFunc(plan.Steps, func(planned checkpoint.Step) bool { return shown[planned.Path] })
		for _, planned := range plan.Steps {
			shown[planned.Path] = true
			if planned.Action == checkpoint.Rename && options.wants(planned) && !isGits(planned) {
				from, to := r.name(planned.From), r.name(planned.Path)
				out.Line(term.Plain.Text("rename "), from, term.Plain.Text(" to "), to)
			}
		}
		if err := r.showDiffs(ctx, out, plan, options); err != nil {
			return err
		}
	}
	return out.Lost()
}

func (r Rollback) showTask(out *term.Output, steps []checkpoint.Record) {
	what := "Task "
	if steps[0].UndoOf != "" {
		what = "Undo "
	}
	out.Line(term.Bold.Text(what+steps[0].Task), term.Dim.Text(", in "), r.name(steps[0].Dir))
	out.Table(r.rows(out, steps))
}

// laterEdits returns the conflicts that no later step of the task accounts for.
func (r Rollback) laterEdits(ctx context.Context, steps []checkpoint.Record) (conflicts []checkpoint.Step, _ error) {
	later := touchedPaths{paths: map[string]bool{}, parents: map[string]bool{}}
	for _, step := range steps {
		plan, err := r.plan(ctx, step.ID)
		if err != nil {
			return nil, err
		}
		for _, planned := range plan.Steps {
			if isConflict(planned) && !slices.ContainsFunc(pathsOf(planned), later.overlaps) {
				conflicts = append(conflicts, planned)
			}
		}
		for _, planned := range plan.Steps {
			later.add(pathsOf(planned))
		}
	}
	return conflicts, nil
}

func pathsOf(step checkpoint.Step) []string {
	paths := []string{step.Path}
	if step.From != "" {
		paths = append(paths, step.From)
	}
	if step.Unit != nil {
		paths = append(paths, step.Unit.Path)
	}
	return paths
}

// touchedPaths is a set of paths, with the folders above them.
type touchedPaths struct{ paths, parents map[string]bool }

func (t touchedPaths) add(paths []string) {
	for _, path := range paths {
		t.paths[path] = true
		for parent := filepath.Dir(path); !t.parents[parent]; parent = filepath.Dir(parent) {
			t.parents[parent] = true
		}
	}
}

// overlaps reports whether path is in the set, or is above or beneath one that is.
func (t touchedPaths) overlaps(path string) bool {
	for at := path; at != filepath.Dir(at); at = filepath.Dir(at) {
		if t.paths[at] {
			return true
		}
	}
	return t.parents[path]
}

// recordsFor returns the IDs of a task's steps, the newest first, or else id itself.
func (r Rollback) recordsFor(ctx context.Context, id string) ([]string, error) {
	steps, err := r.Store.StepsOf(ctx, id)
	if len(steps) == 0 {
		return []string{id}, err
	}
	var ids []string
	for _, step := range steps {
		ids = append(ids, step.ID)
	}
	return ids, nil
}
