package undo

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/term"
)

var errAllInConflict = problem.WithHint(errors.New("nothing was undone: all that the command changed is in conflict"),
	"--force overwrites the later changes, which undoing the undo brings back")

// report gives a tick only if all that the user asked for is as it was before the command.
func (r Rollback) report(plan *checkpoint.Plan, result checkpoint.Result, options Options, err error) error {
	out := r.Streams.Err
	for _, failure := range result.Failed[:min(len(result.Failed), mostListed)] {
		out.Line(term.Bad.Text("✗ "), r.name(failure.Path), term.Dim.Line(": "+failure.Err.Error()))
	}
	missed := slices.DeleteFunc(slices.Clone(result.Left), func(step checkpoint.Step) bool {
		return !wasAskedFor(plan, step, options)
	})
	unexplained := slices.DeleteFunc(slices.Clone(missed), func(step checkpoint.Step) bool {
		return step.Action == checkpoint.None
	})
	r.showSteps(out, unexplained, options, mostListed)
	lossy := count(result.Inexact, func(step checkpoint.Step) bool { return step.Unsaved != "" })
	shortfall := incomplete(len(group(missed, options))+lossy, plan.Record)

	left := len(group(result.Left, options)) - len(group(missed, options))
	isExact := err == nil && shortfall == nil && len(result.Inexact)+left == 0
	switch {
	case result.Changed:
		r.showResult(result, left, isExact, options)
	case err == nil && options.series == nil:
		out.Line(term.Plain.Text("Nothing was changed."))
	}
	isInTheWay := func(step checkpoint.Step) bool { return options.wants(step) && isConflict(step) }
	hadConflict := slices.ContainsFunc(result.Left, isInTheWay)
	if options.series != nil {
		options.series.note(result, hadConflict)
	} else if err == nil && shortfall == nil && !result.Changed && hadConflict {
		return errAllInConflict
	}
	if err == nil {
		return shortfall
	}
	if problem.Silent(err) {
		r.Streams.Notice("stopped half way; `nacre undo` goes on from here")
	}
	return err
}

func isConflict(step checkpoint.Step) bool { return step.Conflict != "" && !step.Stays() }

// wasAskedFor reports whether a step that was left is one that the user expected to be taken.
func wasAskedFor(plan *checkpoint.Plan, left checkpoint.Step, options Options) bool {
	shown, wasShown := plan.Step(left.Path)
	if !wasShown || left.Stays() || shown.Stays() || !options.takes(shown) {
		return false
	}
	// A file is held back with another of its unit that the user kept.
	isHeldBack := left.Unit != nil && left.Conflict == "" && left.Action != checkpoint.None
	return !isHeldBack
}

func (r Rollback) showResult(result checkpoint.Result, left int, isExact bool, options Options) {
	out := r.Streams.Err
	r.showInexact(result.Inexact)
	var parts []string
	if len(result.Git) > 0 {
		parts = append(parts, checkpoint.Record{Git: result.Git}.Summary())
	}
	if result.Done > 0 || len(parts) == 0 {
		parts = append(parts, "undid "+amount.Of(max(result.Done, 1), "change"))
	}
	summary := strings.Join(parts, "; ")
	if left > 0 {
		summary += fmt.Sprintf(" and left %d", left)
	}
	spans := []term.Span{term.Caution.Line("! " + summary)}
	if isExact {
		spans[0] = term.Good.Line("✓ " + summary)
	}
	if id := result.Record.ID; id != "" && options.series == nil {
		spans = append(spans, term.Dim.Text("; `nacre undo "+id+"` takes that back"))
	}
	out.Paragraph(spans...)
	if left > 0 && result.Record.ID != "" {
		out.Paragraph(term.Dim.Text("`nacre undo " + result.Record.UndoOf + "` offers what was left"))
	}
	for _, line := range result.Record.Cost() {
		out.Paragraph(term.Dim.Text(line))
	}
}

// showInexact says how some files differ from what they were, with one line for all that differ alike.
func (r Rollback) showInexact(steps []checkpoint.Step) {
	warnings := map[checkpoint.Warning]string{
		checkpoint.Grown:    "it also has what was written to it afterwards",
		checkpoint.Separate: "it was a hard link, and is now a file of its own",
		checkpoint.Untimed:  "its time could not be set, since it is another user's",
	}
	names := map[string][]string{}
	for _, step := range steps {
		reason := cmp.Or(step.Unsaved, warnings[step.Warning])
		names[reason] = append(names[reason], r.Places.Name(step.Path))
	}
	for _, reason := range slices.Sorted(maps.Keys(names)) {
		r.Streams.Err.Paragraph(term.Caution.Line("! " + amount.List(names[reason], 3) + ": " + reason))
	}
}

// incomplete returns the error for an undo that missed so many changes, or whose checkpoint had gaps.
func incomplete(missed int, record checkpoint.Record) error {
	switch {
	case missed > 0:
		return errors.New(amount.Of(missed, "change") + " could not be undone")
	case len(record.Gaps) > 0:
		return errors.New("the checkpoint did not cover everything, " +
			"so whatever the command did to the rest has not been undone")
	}
	return nil
}

// Evicted returns the notice that a record is deleted before its time.
func Evicted(record checkpoint.Record) string {
	return fmt.Sprintf("to make room, the checkpoint %s (%s) is deleted early, so this can no longer be undone: %s",
		record.ID, amount.Bytes(record.Held), commandOf(record))
}
