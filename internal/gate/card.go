package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nacre/internal/base/safetext"
	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/risk"
	"nacre/internal/secret"
	"nacre/internal/session"
	"nacre/internal/sh/script"
)

// card is one command with all that the user should know before answering.
type card struct {
	risk.Assessment
	script.Report
	command  string
	runnable string              // command with its secrets put back
	coverage checkpoint.Coverage // what a checkpoint would hold
	blanks   []string            // stand-ins that the user must fill in
	blocked  string              // why it cannot run as it is, if it cannot

	fromProse bool // as in Offer
	// words, if it is set, is the program and arguments that command spells out. No shell reads those.
	words []string
}

func (g *Gate) examine(ctx context.Context, offer Offer) []card {
	var cards []card
	for _, command := range offer.Commands {
		c := g.weigh(ctx, command, g.Judge.Assess)
		c.fromProse = offer.FromProse
		c.Report = g.Shell.Inspect(ctx, command)
		for _, blank := range g.Shell.Blanks(command, offer.Given) {
			if c.blanks = append(c.blanks, blank.Text); blank.Redirects {
				c.blocked = "the shell would take " + blank.Text + " as redirections"
			}
		}
		if c.Syntax != nil {
			c.blocked = fmt.Sprintf("it does not parse (%v)", c.Syntax)
		}
		g.Record.Write(session.Entry{Type: session.Proposal, Command: command, Level: c.Level.String()})
		cards = append(cards, c)
	}
	return cards
}

// weigh sets the level of a command from its risk, its secrets and how much of it undo can cover.
func (g *Gate) weigh(ctx context.Context, command string, assess func(string) risk.Assessment) card {
	c := g.judge(command, assess)
	switch {
	case !c.changesFiles():
	case g.Undo == nil:
		c.coverage.Gaps = []checkpoint.Gap{{Path: g.Places.Dir, Reason: "--no-save keeps no checkpoint"}}
	default:
		stop := g.showProgress("Seeing what undo can cover")
		c.coverage = g.Undo.Survey(ctx, c.scope())
		stop()
	}
	// Whoever vouches for a program accepts that what it touches is not known.
	if c.Level == risk.Writes && !c.coverage.Complete() && (!c.Vouched || g.Undo == nil || c.missesTargets()) {
		c.Raise(risk.Unknown, notAllCovered)
	}
	return c
}

const notAllCovered = "undo cannot cover all that it changes"

// judge assesses a command as it would run, with its secrets put back.
func (g *Gate) judge(command string, assess func(string) risk.Assessment) card {
	respelt, err := g.Masker.Respell(command)
	c := card{command: command, runnable: respelt}
	if err != nil {
		c.blocked = err.Error()
	}
	for _, placeholder := range secret.Placeholders(respelt) {
		g.restore(&c, placeholder)
	}
	if c.Assessment = assess(c.runnable); c.runnable != command && !safetext.Hides(command) && safetext.Hides(c.runnable) {
		c.Assessment = assess(command) // such characters are in the secret, where they deceive nobody
	}
	for _, placeholder := range secret.Mentioned(command) {
		c.Raise(risk.Risky, "your secret will be put in place of "+placeholder)
	}
	return c
}

func (g *Gate) restore(c *card, placeholder string) {
	value, held := g.Masker.Reveal(placeholder)
	if !held {
		c.blocked = "nacre does not hold the secret that " + placeholder + " stands for"
		return
	}
	if filled, err := g.Shell.Substitute(c.runnable, placeholder, value); err != nil {
		c.blocked = fmt.Sprintf("the secret behind %s %v; use a variable for it", placeholder, err)
	} else {
		c.runnable = filled
	}
}

func (c *card) scope() checkpoint.Scope {
	return checkpoint.Scope{
		Targets: c.Targets, Watch: c.Watch, Shallow: c.Shallow,
		Spared: c.Spared, OnlyRenames: c.OnlyRenames, Unbounded: c.Unbounded,
	}
}

func (c *card) changesFiles() bool { return len(c.Targets)+len(c.Watch)+len(c.Shallow) > 0 }

// missesTargets reports whether something that the command is known to change is not covered.
func (c *card) missesTargets() bool {
	return slices.ContainsFunc(c.coverage.Gaps, func(gap checkpoint.Gap) bool {
		return slices.ContainsFunc(c.Targets, func(target change.Target) bool {
			return gap.Path == target.Path || target.Tree && change.Within(gap.Path, target.Path)
		})
	})
}

// goesBeyond reports whether c is more than the user agreed to when they were shown the same command.
// After other commands that they approved with it, more files are to be expected.
func (c *card) goesBeyond(shown card, afterOthers bool) bool {
	moreFiles := !afterOthers && len(c.Watch)+len(c.Shallow) == 0 && c.coverage.Files > shown.coverage.Files
	return c.Level > shown.Level || c.coverage.ShortOf(shown.coverage) || moreFiles
}

// unattended reports whether the command may run on a bare Enter, or without a question.
func (c *card) unattended() bool {
	return c.Level.Safe() && c.blocked == "" && len(c.blanks) == 0 && !c.fromProse
}

func (c *card) missingNote() string {
	if len(c.Missing) == 0 {
		return ""
	}
	return "not installed: " + strings.Join(c.Missing, ", ")
}
