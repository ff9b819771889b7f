// Package gate is the one way to run a command: check it, show it, ask, take a checkpoint, and run
// exactly what was shown.
package gate

import (
	"context"
	"errors"
	"fmt"
	"io"

	"nacre/internal/change"
	"nacre/internal/problem"
	"nacre/internal/proc"
	"nacre/internal/risk"
	"nacre/internal/sandbox"
	"nacre/internal/script"
	"nacre/internal/secret"
	"nacre/internal/session"
	"nacre/internal/term"
	"nacre/internal/undo"
)

// Runner runs an approved command line.
type Runner interface {
	Run(ctx context.Context, argv []string) (proc.Result, error)
}

// Gate stands between proposals and the shell.
type Gate struct {
	Streams *term.Streams
	Shell   *script.Shell
	Runner  Runner
	Masker  *secret.Masker
	Record  *session.Writer
	Judge   *risk.Judge
	Places  change.Places
	// Undo is nil if nothing may be stored.
	Undo *undo.Store
	// Environ and TrialLimits are for previews.
	Environ     []string
	TrialLimits sandbox.Limits
	// OutputLimit is the most characters of a command's output that an Outcome holds.
	OutputLimit int
	// AutoRun says whether a command runs without asking if its level allows. The user's answer can
	// set it, and that lasts for every gate that shares it.
	AutoRun *bool
}

// Offer is a proposal: one command, or several to choose from.
type Offer struct {
	Commands []string
	// Given is the user's own words. What looks like a blank to fill in is not one if it is theirs.
	Given string
}

// Decision is what the user did with an offer.
type Decision string

// The decisions. After Revise and Explain the offer is still open.
const (
	Run     Decision = "run"
	Decline Decision = "decline"
	Copy    Decision = "copy"
	Revise  Decision = "revise"
	Explain Decision = "explain"
	edit    Decision = "edit"
	preview Decision = "preview"
	auto    Decision = "auto"
)

// Outcome is the end of one visit to the gate.
type Outcome struct {
	Decision Decision
	Command  string // as edited, with any secret still a placeholder
	Revision string // what the user wants changed, for Revise

	// The rest is set for Run.
	Status      int
	TimedOut    bool
	Interrupted bool
	Output      string // plain text, masked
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
		decision, chosen, err := g.ask(ctx, terminal, cards)
		if err != nil {
			return Outcome{}, err
		}
		outcome := Outcome{Decision: decision, Command: cards[chosen].command}
		switch decision {
		case Run:
			current := g.weigh(ctx, outcome.Command, g.Judge.Assess)
			if current.goesBeyond(cards[chosen]) {
				g.Streams.Notice("files have changed since that was shown, and so has what the command would do")
				continue
			}
			g.record(Run, outcome.Command)
			return g.run(ctx, current)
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
					g.record(edit, outcome.Command)
				}
				continue
			}
		}
		g.record(decision, outcome.Command)
		return outcome, err
	}
}

// editLine returns "" if the user gives up on the line.
func editLine(ctx context.Context, terminal *term.Terminal, prompt, text string) (string, error) {
	line, err := terminal.Edit(ctx, prompt, text)
	if ctx.Err() == nil && (errors.Is(err, io.EOF) || problem.Status(err) == problem.StatusInterrupted) {
		return "", nil
	}
	return line, err
}

// Show presents offer on standard output, and runs nothing.
func (g *Gate) Show(ctx context.Context, offer Offer) error {
	g.present(ctx, g.Streams.Out, offer)
	g.record("dry-run", "")
	return g.Streams.Out.Err()
}

// Print writes the command alone to standard output, where it may well be run unread. So it
// refuses whatever would have needed the user's attention.
func (g *Gate) Print(ctx context.Context, offer Offer) error {
	cards := g.examine(ctx, offer)
	objection := cards[0].objectionToPrinting()
	if len(cards) > 1 {
		objection = fmt.Sprintf("the model gave %d commands to choose from", len(cards))
	}
	if objection != "" {
		g.show(g.Streams.Err, cards)
		g.record("refused", "")
		return problem.WithHint(errors.New("nothing was printed: "+objection), "run it without --print to choose or edit, or word the task more exactly")
	}
	if missing := cards[0].missingNote(); missing != "" {
		g.Streams.Notice(missing)
	}
	g.record("print", cards[0].command)
	g.Streams.Out.Line(term.Plain.Text(cards[0].command))
	return g.Streams.Out.Err()
}

func (g *Gate) present(ctx context.Context, out *term.Output, offer Offer) []card {
	cards := g.examine(ctx, offer)
	g.show(out, cards)
	return cards
}

func (g *Gate) nobodyToAsk(cards []card) error {
	err := errors.New("not run: it needs your approval, and there is no terminal to ask on")
	if *g.AutoRun {
		err = fmt.Errorf("not run: --yes does not cover a command that is %s, and there is no terminal to ask on", cards[0].Level)
	}
	return problem.With(err, "run it on a terminal, or take the command with --print", problem.StatusNotRun)
}

func (g *Gate) record(decision Decision, command string) {
	g.Record.Write(session.Entry{Type: session.Decision, Decision: string(decision), Command: command})
}
