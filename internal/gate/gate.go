// Package gate is the one way to run a command: check it, show it, ask, take a checkpoint, and run
// exactly what was shown.
package gate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/risk"
	"nacre/internal/gate/sandbox"
	"nacre/internal/secret"
	"nacre/internal/session"
	"nacre/internal/sh/proc"
	"nacre/internal/sh/script"
	"nacre/internal/term"
)

// Runner runs approved source, which is written for shell. shown is the same without its secrets.
type Runner interface {
	Run(ctx context.Context, shell *script.Shell, source, shown string) (proc.Result, error)
}

// Live is what a gate needs of a Runner that is the user's own running shell.
type Live interface {
	// Follow tells the gate how the shell is now, after it has run something.
	Follow(*Gate)
	// Prelude returns code that gives a new shell the aliases and functions that have been looked up.
	Prelude() string
}

// Gate stands between proposals and the shell.
type Gate struct {
	Streams *term.Streams
	Shell   *script.Shell
	Runner  Runner
	Live    Live // nil unless Runner is one
	Masker  *secret.Masker
	Record  *session.Writer
	Judge   *risk.Judge
	Places  change.Places
	// Undo is nil if nothing may be stored.
	Undo *checkpoint.Store
	// Environ and TrialLimits are for previews.
	Environ     []string
	TrialLimits sandbox.Limits
	// OutputLimit is the most characters of a command's output that an Outcome holds.
	OutputLimit int
	// AutoRun says whether a command runs without asking if its level allows. The user's answer can
	// set it, and that lasts for every gate that shares it.
	AutoRun *bool
}

// MoveTo has the gate judge commands for another folder and environment.
func (g *Gate) MoveTo(state script.State) {
	env := config.NewEnv(state.Environ)
	g.Judge.Dir, g.Judge.Getenv = state.Dir, env.Inherited
	g.Places, g.Environ = change.PlacesAt(state.Dir, env.Home()), state.Environ
}

// Offer is a proposal: one command, or several to run in order or to choose from.
type Offer struct {
	Commands []string
	// Given is the user's own words. What looks like a blank to fill in is not one if it is theirs.
	Given string
	// NoModel is set if there is none to revise or explain it.
	NoModel bool
	// FromProse is set if the command was picked out of a sentence. It is never printed or run unread.
	FromProse bool
}

// Decide shows offer and asks what to do with it, running a command if that is the answer. The
// user's edits are made in offer.Commands.
func (g *Gate) Decide(ctx context.Context, offer Offer) (Outcome, error) {
	terminal := g.Streams.Terminal()
	out := g.Streams.Err
	if terminal != nil {
		out = terminal.Output
	}
	for {
		cards := g.present(ctx, out, offer)
		if *g.AutoRun && len(cards) == 1 && cards[0].unattended() {
			g.record("auto-run", cards[0].command)
			return g.run(ctx, cards[0])
		}
		if terminal == nil {
			g.record("unanswered", "")
			return Outcome{}, g.nobodyToAsk(cards)
		}
		given, err := g.ask(ctx, terminal, cards, offer)
		if err != nil {
			return Outcome{}, err
		}
		decision, chosen := given.Decision, given.cards[0]
		outcome := Outcome{Decision: decision, Command: cards[chosen].command}
		switch decision {
		case Run, tell:
			return g.runInOrder(ctx, cards, given, offer)
		case Copy:
			if err = terminal.Copy(outcome.Command); err == nil && len(secret.Placeholders(outcome.Command)) > 0 {
				g.Streams.Notice("the copy has the placeholder, not your secret")
			}
		case Revise:
			if outcome.Revision, err = editLine(ctx, terminal, "change › ", ""); err == nil && outcome.Revision == "" {
				continue
			}
		case edit:
			if outcome.Command, err = editLine(ctx, terminal, "edit › ", outcome.Command); err == nil {
				if outcome.Command != "" {
					offer.Commands[chosen] = g.Masker.Outgoing(outcome.Command)
					offer.FromProse = false
					g.record(edit, outcome.Command)
				}
				continue
			}
		}
		g.record(decision, outcome.Command)
		return outcome, err
	}
}

// runInOrder stops at the first failure. A command that has come to mean more than it did when it was
// shown, perhaps by the doing of those before it, is put to the user again.
func (g *Gate) runInOrder(ctx context.Context, cards []card, given answer, offer Offer) (all Outcome, err error) {
	for _, index := range given.cards {
		var next Outcome
		if current := g.weigh(ctx, cards[index].command, g.Judge.Assess); current.goesBeyond(cards[index], all.Decision == Run) {
			g.Streams.Notice("files have changed since that was shown, and so has what the command would do")
			next, err = g.Decide(ctx, Offer{Commands: []string{current.command}, Given: offer.Given, NoModel: offer.NoModel || all.Decision == Run})
		} else {
			g.record(Run, current.command)
			next, err = g.run(ctx, current)
		}
		if all.Decision == Run && next.Decision != Run {
			break
		}
		if all.Decision == Run {
			next.Command, next.Output = all.Command+"\n"+next.Command, strings.TrimSpace(all.Output+"\n"+next.Output)
		}
		if all.Unforeseen != "" {
			next.Unforeseen = strings.TrimSuffix(all.Unforeseen+"; "+next.Unforeseen, "; ")
		}
		next.Private, next.Checkpoints = next.Private && given.Decision != tell, append(all.Checkpoints, next.Checkpoints...)
		if all = next; err != nil || next.Decision != Run || next.Status != 0 {
			break
		}
	}
	return all, err
}

// editLine returns "" if the user gives up on the line.
func editLine(ctx context.Context, terminal *term.Terminal, prompt, text string) (string, error) {
	line, err := terminal.Edit(ctx, prompt, text)
	if ctx.Err() == nil && (errors.Is(err, io.EOF) || problem.Status(err) == problem.StatusInterrupted) {
		return "", nil
	}
	return line, err
}

func (g *Gate) present(ctx context.Context, out *term.Output, offer Offer) []card {
	cards := g.examine(ctx, offer)
	g.show(out, cards)
	return cards
}

func (g *Gate) nobodyToAsk(cards []card) error {
	err := errors.New("not run: it needs your approval, and there is no terminal to ask on")
	if cards[0].fromProse {
		return problem.With(errors.New("not run: "+onlyMentioned+", and there is no terminal to ask on"),
			"run it on a terminal, or word the task more exactly", problem.StatusNotRun)
	}
	if *g.AutoRun {
		err = fmt.Errorf("not run: --yes does not cover a command that is %s, and there is no terminal to ask on", cards[0].Level)
	}
	return problem.With(err, "run it on a terminal, or take the command with --print", problem.StatusNotRun)
}

func (g *Gate) record(decision Decision, command string) {
	g.Record.Write(session.Entry{Type: session.Decision, Decision: string(decision), Command: command})
}
