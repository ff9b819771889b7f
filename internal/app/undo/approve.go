package undo

import (
	"cmp"
	"context"
	"errors"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/term"
)

var (
	knownOnly = term.Choice{Key: "o", Word: "only known changes"}
	pick      = term.Choice{Key: "p", Word: "pick"}
	listAll   = term.Choice{Key: "l", Word: "list all"}
	showDiff  = term.Choice{Key: "d", Word: "diff"}
	skip      = term.Choice{Key: "s", Word: "skip them"}
	overwrite = term.Choice{Key: "f", Word: "force"}

	errDeclined   = problem.Exit(problem.StatusNotRun)
	errUnapproved = problem.With(
		errors.New("nothing was done: it needs your approval, and there is no terminal to ask on"),
		"add --yes", problem.StatusNotRun)
)

// settle completes options with the user's answers. It returns nil if the undo is to go ahead.
func (r Rollback) settle(ctx context.Context, plan *checkpoint.Plan, options *Options) error {
	terminal := r.Streams.Terminal()
	if !options.Yes && terminal == nil {
		return errUnapproved
	}
	if !options.Yes && options.series == nil {
		if err := r.approve(ctx, terminal, plan, options); err != nil {
			return err
		}
	}
	return r.settleConflicts(ctx, plan, options)
}

func (r Rollback) settleConflicts(ctx context.Context, plan *checkpoint.Plan, options *Options) error {
	var conflicts, blocked int
	for _, g := range group(plan.Steps, *options) {
		if options.wants(g.Step) && isConflict(g.Step) {
			conflicts++
			if g.Blocked {
				blocked++
			}
		}
	}
	isSettled := options.Conflicts == Skip || (options.Conflicts == Overwrite && blocked == 0)
	if conflicts == 0 || isSettled {
		return nil
	}
	cause := amount.Of(conflicts, "path") + " changed after the command"
	hint := "--skip-conflicts undoes the rest; --force overwrites the later changes, which undoing the undo brings back"
	choices := []term.Choice{term.No, skip, overwrite}
	if blocked > 0 {
		cause = amount.Of(blocked, "path") + " cannot be put back safely, even by force"
		hint = "the reason is above; --skip-conflicts undoes the rest"
		choices = choices[:2]
	}
	if options.Yes {
		return problem.WithHint(errors.New("nothing was undone: "+cause), hint)
	}
	answer, err := r.Streams.Terminal().Choose(ctx, cause+". Go on?", term.No, choices...)
	switch answer {
	case skip:
		options.Conflicts = Skip
	case overwrite:
		options.Conflicts = Overwrite
	default:
		return cmp.Or(err, error(errDeclined))
	}
	return nil
}

// confirm returns nil if the user agrees, or has said not to ask.
func (r Rollback) confirm(ctx context.Context, question string, yes bool) error {
	terminal := r.Streams.Terminal()
	switch {
	case yes:
		return nil
	case terminal == nil:
		return errUnapproved
	}
	if confirmed, err := terminal.Confirm(ctx, question, term.No); !confirmed {
		return cmp.Or(err, error(errDeclined))
	}
	return nil
}

func (r Rollback) approve(ctx context.Context, terminal *term.Terminal, plan *checkpoint.Plan, options *Options) error {
	choices := []term.Choice{term.Yes, term.No, showDiff}
	incidental := count(plan.Steps, func(step checkpoint.Step) bool { return options.wants(step) && step.Incidental })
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
		case showDiff:
			if err := r.showDiffs(ctx, terminal.Output, plan, *options); err != nil {
				return err
			}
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
		if !options.wants(g.Step) || g.Action == checkpoint.None {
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
