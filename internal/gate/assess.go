package gate

import (
	"context"
	"fmt"
	"slices"

	"nacre/internal/base/safetext"
	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/risk"
	"nacre/internal/secret"
	"nacre/internal/session"
)

// Assessment is all that the user should know of an action before answering. It is only a description:
// the gate assesses an action afresh before it acts.
type Assessment struct {
	Action Action
	Risk   risk.Assessment
	// Coverage is what a checkpoint would hold.
	Coverage checkpoint.Coverage
	// Places is where the action would take place, by which its paths are named.
	Places change.Places
	// Blocked says why the action cannot be carried out as it is, or is "".
	Blocked string
	// HasSecrets is set if a secret will be put in place of a placeholder.
	HasSecrets bool
	// Diff is the masked, unified diff of an Edit.
	Diff string

	// An unknown command is Confinable, or else Unconfinable may say why not.
	Confinable   bool
	Unconfinable string
	// Allowed is set if the user always allows the command here.
	Allowed bool

	// The rest is set only for a command in an Offer.
	// RunsConfined is set if it is about to run unread, and so confined. It then has no Coverage.
	RunsConfined bool
	Blanks       []string // stand-ins that the user must fill in
	Missing      []string // programs that are not installed
	// LosesShellChanges is set if it has a cd or an export that will not reach the user's shell.
	LosesShellChanges bool
	FromProse         bool // as in Offer
	// IsUnaskedStep is set for one of a task's many steps that is carried out with no question.
	IsUnaskedStep bool

	gate   *Gate
	source string     // a command with its secrets put back
	write  *fileWrite // what an edit comes to
	// confinement is nil for a free run.
	confinement *confinement
	// isOvertaken is set for an edit that is Blocked because its file has changed.
	isOvertaken bool
	// isTyped is set for a line that the user waits for at their own prompt.
	isTyped bool
	ignored map[string]bool  // as in checkpoint.Scope
	leftOut []checkpoint.Gap // as in checkpoint.Request
}

// Assess says what an action would do, as the files are now.
func (g *Gate) Assess(ctx context.Context, action Action) Assessment {
	return g.withCoverage(ctx, g.assessAction(action))
}

// assessAction leaves out the coverage.
func (g *Gate) assessAction(action Action) Assessment {
	switch action := action.(type) {
	case Command:
		return g.assessCommand(action, g.judge.Assess)
	case Edit:
		return g.assessEdit(action)
	}
	panic(fmt.Sprintf("gate: %T is not an action", action))
}

// Batch returns a quicker Assess for many commands, which gives only their levels and reasons.
func (g *Gate) Batch() func(ctx context.Context, source string) Assessment {
	judge := g.judge.Batch()
	return func(ctx context.Context, source string) Assessment {
		assessed := g.assessCommand(Command{Source: source}, judge)
		if assessed.Risk.Level != risk.Writes { // coverage cannot change the level, so it is not worth a survey
			g.weighConfinement(&assessed)
			return assessed
		}
		return g.withCoverage(ctx, assessed)
	}
}

// Examine assesses each action of an offer, checks it as something that the user did not write, and
// records it as proposed.
func (g *Gate) Examine(ctx context.Context, offer Offer) []Assessment {
	return g.examine(ctx, offer, false)
}

// examine is Examine for an offer that may be carried out unread. A confined run needs no survey of the project.
func (g *Gate) examine(ctx context.Context, offer Offer, isUnread bool) []Assessment {
	var assessments []Assessment
	for _, action := range offer.Actions {
		assessed := g.assessAction(action)
		assessed.FromProse = offer.FromProse
		if _, isCommand := action.(Command); isCommand {
			g.inspect(ctx, &assessed, offer.Given)
		}
		if isUnread {
			g.weighUnasked(&assessed)
		}
		if !isUnread || !assessed.NeedsConfining() {
			assessed = g.withCoverage(ctx, assessed)
		}
		if isUnread && assessed.NeedsConfining() {
			assessed.RunsConfined = true
			assessed.Coverage = checkpoint.Coverage{}
		}
		g.options.Record.Write(session.Entry{
			Type: session.Proposal, Command: action.String(), Level: assessed.Risk.Level.String(),
		})
		assessments = append(assessments, assessed)
	}
	return assessments
}

// inspect adds what the shell makes of a command's source.
func (g *Gate) inspect(ctx context.Context, assessed *Assessment, given string) {
	source := assessed.Action.String()
	report := g.shell.Inspect(ctx, source)
	assessed.Missing = report.Missing
	assessed.LosesShellChanges = report.ChangesShell && !g.runner.reachesShell()
	if _, isNewShell := g.runner.(childRunner); isNewShell && report.ReadsHistory {
		assessed.Blocked = "it would run in a new shell, which has no history; search the history file instead"
	}
	for _, blank := range g.shell.Blanks(source, given) {
		assessed.Blanks = append(assessed.Blanks, blank.Text)
		if blank.Redirects {
			assessed.Blocked = "the shell would take " + blank.Text + " as redirections"
		}
	}
	if report.Syntax != nil {
		assessed.Blocked = fmt.Sprintf("it does not parse (%v)", report.Syntax)
	}
	if report.Unchecked != nil {
		assessed.Blocked = fmt.Sprintf("its syntax could not be checked (%v)", report.Unchecked)
	}
}

// withCoverage adds how much of an action undo can cover, which may raise its level.
func (g *Gate) withCoverage(ctx context.Context, assessed Assessment) Assessment {
	undo := g.options.Undo
	switch {
	case !assessed.ChangesFiles():
	case undo == nil:
		assessed.Coverage.Gaps = []checkpoint.Gap{{Path: g.places.Dir, Reason: "--no-save keeps no checkpoint"}}
	default:
		stop := g.user.Working(Surveying, undo.Progress)
		assessed.Coverage = undo.Survey(ctx, assessed.scope())
		stop()
	}
	// Whoever vouches for a program accepts that what it touches is not known.
	gapsAccepted := assessed.Risk.Vouched && undo != nil && !assessed.missesTargets()
	if assessed.Risk.Level == risk.Writes && !assessed.Coverage.Complete() && !gapsAccepted {
		assessed.Risk.Raise(risk.Unknown, "undo cannot cover all that it changes")
	}
	g.weighUnasked(&assessed)
	return assessed
}

// assessCommand judges a command as it would run, with its secrets put back.
func (g *Gate) assessCommand(command Command, judge func(string) risk.Assessment) Assessment {
	shown := command.String()
	assessed := Assessment{Action: command, Places: g.places, gate: g}
	assessed.source, assessed.Blocked = g.putSecretsBack(shown)
	assessed.HasSecrets = assessed.source != shown

	// Hidden characters in a secret deceive nobody.
	onlySecretHides := assessed.HasSecrets && !safetext.Hides(shown) && safetext.Hides(assessed.source)
	if onlySecretHides {
		assessed.Risk = judge(shown)
	} else {
		assessed.Risk = judge(assessed.source)
	}
	if g.task.isBounded() {
		g.task.weighReads(&assessed)
	}
	if command.Unconfined {
		assessed.Risk.Raise(risk.Unknown, "it asks to run unconfined")
	}
	for _, placeholder := range secret.Mentioned(shown) {
		assessed.Risk.Raise(risk.Risky, secretGoesIn(placeholder))
	}
	return assessed
}

func secretGoesIn(placeholder string) string {
	return "your secret will be put in place of " + placeholder
}

func secretNotHeld(placeholder string) string {
	return "nacre does not hold the secret that " + placeholder + " stands for"
}

// putSecretsBack returns the source that the shell gets, and why it must not if a secret cannot go in.
func (g *Gate) putSecretsBack(shown string) (source, blocked string) {
	source, err := g.options.Masker.Respell(shown)
	if err != nil {
		blocked = err.Error()
	}
	for _, placeholder := range secret.Placeholders(source) {
		value, held := g.options.Masker.Reveal(placeholder)
		if !held {
			blocked = secretNotHeld(placeholder)
			continue
		}
		filled, err := g.shell.Substitute(source, placeholder, value)
		if err != nil {
			blocked = fmt.Sprintf("the secret behind %s %v; use a variable for it", placeholder, err)
			continue
		}
		source = filled
	}
	return source, blocked
}

// Reasons explains the level. It masks any secret or variable's value that a reason quotes.
func (a Assessment) Reasons() []string {
	reasons := a.Risk.Reasons()
	for i, reason := range reasons {
		reasons[i] = a.gate.options.Masker.MaskKnown(reason)
	}
	return reasons
}

// ChangesFiles reports whether there is anything to take a checkpoint of.
func (a Assessment) ChangesFiles() bool { return len(a.Risk.Targets) > 0 || a.changesUnlistedFiles() }

func (a Assessment) changesUnlistedFiles() bool { return len(a.Risk.Watch)+len(a.Risk.Shallow) > 0 }

// Safe reports whether the action may be carried out on a bare Enter, or without a question.
func (a Assessment) Safe() bool {
	return a.Risk.Level.Safe() && a.isSound()
}

// NeedsConfining reports whether the action may be carried out without a question, but only confined.
func (a Assessment) NeedsConfining() bool { return a.Confinable && !a.Allowed && a.isSound() }

// isSound reports whether the action is fit to be carried out as it stands.
func (a Assessment) isSound() bool { return a.Blocked == "" && len(a.Blanks) == 0 && !a.FromProse }

func (a Assessment) scope() checkpoint.Scope {
	return checkpoint.Scope{
		Targets: a.Risk.Targets, Watch: a.Risk.Watch, Shallow: a.Risk.Shallow,
		Spared: a.Risk.Spared, OnlyRenames: a.Risk.OnlyRenames, Unbounded: a.Risk.Unbounded,
		SparesUntracked: a.Risk.SparesUntracked, Escapes: a.Risk.Escapes,
		Hurried: a.isTyped, Ignored: a.ignored,
	}
}

// missesTargets reports whether something that the action is known to change is not covered.
func (a Assessment) missesTargets() bool {
	return slices.ContainsFunc(a.Coverage.Gaps, func(gap checkpoint.Gap) bool {
		return slices.ContainsFunc(a.Risk.Targets, func(target change.Target) bool {
			return gap.Path == target.Path || (target.Tree && change.Within(gap.Path, target.Path))
		})
	})
}

// goesBeyond reports whether the action is now more than the user agreed to when they were shown it.
// After other actions that they approved with it, more files are to be expected.
func (a Assessment) goesBeyond(shown Assessment, afterOthers bool) bool {
	moreFiles := !afterOthers && !a.changesUnlistedFiles() && a.Coverage.Files > shown.Coverage.Files
	otherEdit := a.write != nil && shown.write != nil && !a.write.replacesSameAs(shown.write)
	return a.Risk.Level > shown.Risk.Level || a.Coverage.ShortOf(shown.Coverage) || moreFiles || otherEdit
}
