// Package rollback is what front ends share for undoing a command: it shows the plan, settles with
// the user what to leave out, and reports what came of it.
package rollback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"nacre/internal/amount"
	"nacre/internal/change"
	"nacre/internal/problem"
	"nacre/internal/term"
	"nacre/internal/undo"
)

// Rollback undoes the commands in one store.
type Rollback struct {
	Store   undo.Store
	Streams *term.Streams
	Places  change.Places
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
}

func (o Options) wants(step undo.Step) bool {
	kept := change.Within(step.Path, o.Keep...) || step.From != "" && change.Within(step.From, o.Keep...)
	return !kept && (!o.KnownOnly || !step.Incidental)
}

func (o Options) takes(step undo.Step) bool {
	return o.wants(step) && (step.Conflict == "" || o.Conflicts == Overwrite)
}

// Undo takes back the command with that id, or with "" the last one that is still in effect.
func (r Rollback) Undo(ctx context.Context, id string, options Options) error {
	stop := r.Streams.Err.Spin("Comparing files")
	plan, err := r.Store.Plan(ctx, id)
	if stop(); errors.Is(err, undo.ErrNothing) {
		return problem.WithHint(err, "nacre can undo what it runs: try `nacre run 'touch example'`, and `nacre undo --list` for earlier ones")
	} else if err != nil {
		return err
	}
	out := r.Streams.Out
	if terminal := r.Streams.Terminal(); terminal != nil && !options.Yes {
		out = terminal.Output
	}
	r.showRecord(out, plan.Record)
	if len(plan.Steps) == 0 && !plan.Record.HalfUndone {
		out.Line(term.Plain.Text("The files are already as they were before it."))
		_, err := plan.Apply(ctx, nil)
		return cmp.Or(err, out.Err())
	}
	for _, path := range options.Keep {
		if count(plan.Steps, Options{Keep: []string{path}}.wants) == len(plan.Steps) {
			return problem.Usage("nothing was undone: the command did not change "+r.Places.Name(path), "check the path given to --keep")
		}
	}
	r.showSteps(out, plan.Steps, options, mostListed)
	if err := out.Lost(); err != nil { // failing afterwards would invite a second undo
		return fmt.Errorf("nothing was undone: %w", err)
	}
	if err := r.settle(ctx, plan, &options); err != nil {
		return err
	}

	stop = r.Streams.Err.Spin("Undoing")
	result, err := plan.Apply(ctx, options.takes)
	stop()
	return r.report(plan, result, options, err)
}

// Forget deletes the checkpoint with that id, or with "" all of them, once the user agrees.
func (r Rollback) Forget(ctx context.Context, id string, yes bool) error {
	what := "every checkpoint"
	if id != "" {
		what = "the checkpoint " + id
	}
	if terminal := r.Streams.Terminal(); !yes && terminal == nil {
		return errUnapproved
	} else if !yes {
		if confirmed, err := terminal.Confirm(ctx, "Delete "+what+"? That cannot be undone.", term.No); !confirmed {
			return cmp.Or(err, error(errDeclined))
		}
	}
	err := r.Store.Forget(ctx, id)
	if err == nil {
		r.Streams.Notice("deleted " + what)
	}
	return err
}

var (
	knownOnly = term.Choice{Key: "o", Word: "only known changes"}
	pick      = term.Choice{Key: "p", Word: "pick"}
	listAll   = term.Choice{Key: "l", Word: "list all"}
	skip      = term.Choice{Key: "s", Word: "skip them"}
	overwrite = term.Choice{Key: "f", Word: "force"}

	errDeclined   = problem.Exit(problem.StatusNotRun)
	errUnapproved = problem.With(errors.New("nothing was done: it needs your approval, and there is no terminal to ask on"), "add --yes", problem.StatusNotRun)
)

// settle completes options with the user's answers. It returns nil if the undo is to go ahead.
func (r Rollback) settle(ctx context.Context, plan *undo.Plan, options *Options) error {
	terminal := r.Streams.Terminal()
	if !options.Yes && terminal == nil {
		return errUnapproved
	}
	if !options.Yes {
		if err := r.approve(ctx, terminal, plan, options); err != nil {
			return err
		}
	}
	conflicts := count(plan.Steps, func(step undo.Step) bool { return options.wants(step) && step.Conflict != "" && !step.Stays() })
	if conflicts == 0 || options.Conflicts != Stop {
		return nil
	}
	cause := amount.Of(conflicts, "path") + " changed after the command"
	if options.Yes {
		return problem.WithHint(errors.New("nothing was undone: "+cause),
			"--skip-conflicts undoes the rest; --force overwrites the later changes, which undoing the undo brings back")
	}
	answer, err := terminal.Choose(ctx, cause+". Go on?", term.No, term.No, skip, overwrite)
	if options.Conflicts = Skip; answer == overwrite {
		options.Conflicts = Overwrite
	}
	if answer == term.No {
		return cmp.Or(err, error(errDeclined))
	}
	return nil
}

func (r Rollback) approve(ctx context.Context, terminal *term.Terminal, plan *undo.Plan, options *Options) error {
	choices := []term.Choice{term.Yes, term.No}
	incidental := count(plan.Steps, func(step undo.Step) bool { return options.wants(step) && step.Incidental })
	if incidental > 0 && incidental < len(plan.Steps) {
		choices = append(choices, knownOnly)
	}
	groups := group(plan.Steps, *options)
	if len(groups) > 1 {
		choices = append(choices, pick)
	}
	if len(groups) > mostListed || len(groups) < len(plan.Steps) {
		choices = append(choices, listAll)
	}
	for {
		switch answer, err := terminal.Choose(ctx, "Undo it?", term.No, choices...); answer {
		case term.No:
			return cmp.Or(err, error(errDeclined))
		case listAll:
			r.showEvery(terminal.Output, plan.Steps, *options)
		case pick:
			return r.pick(ctx, terminal, groups, options)
		default:
			options.KnownOnly = options.KnownOnly || answer == knownOnly
			return nil
		}
	}
}

func (r Rollback) pick(ctx context.Context, terminal *term.Terminal, groups []stepGroup, options *Options) error {
	for _, g := range groups {
		if !options.wants(g.Step) || g.Action == undo.None {
			continue
		}
		terminal.Table([][]term.Span{r.row(g, *options)})
		wanted, err := terminal.Confirm(ctx, "This one?", term.No)
		if err != nil {
			return err
		}
		if !wanted {
			options.Keep = append(options.Keep, g.Path)
		}
	}
	return nil
}

func count(steps []undo.Step, counts func(undo.Step) bool) (n int) {
	for _, step := range steps {
		if counts(step) {
			n++
		}
	}
	return n
}

// report succeeds only if everything that the user asked for was put back.
func (r Rollback) report(plan *undo.Plan, result undo.Result, options Options, err error) error {
	out := r.Streams.Err
	for _, failure := range result.Failed[:min(len(result.Failed), mostListed)] {
		out.Line(term.Bad.Text("✗ "), r.name(failure.Path), term.Dim.Line(": "+failure.Err.Error()))
	}
	asked := map[string]bool{}
	for _, step := range plan.Steps {
		asked[step.Path] = options.takes(step) && !step.Stays()
	}
	missed := slices.DeleteFunc(slices.Clone(result.Left), func(step undo.Step) bool { return !asked[step.Path] || step.Stays() })
	lossy := count(result.Done, func(step undo.Step) bool { return step.Unsaved != "" })
	r.showSteps(out, slices.DeleteFunc(slices.Clone(missed), func(step undo.Step) bool { return step.Action == undo.None }), options, mostListed)
	if result.ID != "" {
		summary := "undid " + amount.Of(len(result.Done), "change")
		if left := len(result.Left) - len(missed); left > 0 {
			summary += fmt.Sprintf(" and left %d", left)
		}
		mark := term.Good.Text("✓ " + summary)
		if err != nil || len(missed)+lossy > 0 {
			mark = term.Caution.Text("! " + summary)
		}
		out.Paragraph(mark, term.Dim.Text("; `nacre undo "+result.ID+"` takes that back"))
	} else if err == nil {
		out.Line(term.Plain.Text("Nothing was changed."))
	}
	if err == nil && len(missed)+lossy > 0 {
		return errors.New(amount.Of(len(missed)+lossy, "change") + " could not be undone")
	}
	if err != nil && problem.Silent(err) {
		r.Streams.Notice("stopped half way; `nacre undo` goes on from here")
	}
	return err
}
