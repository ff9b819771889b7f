package gate

import (
	"context"
	"errors"

	"nacre/internal/base/problem"
	"nacre/internal/gate/change"
	"nacre/internal/gate/confine"
	"nacre/internal/session"
	"nacre/internal/sh/proc"
)

// Result is how one action went.
type Result struct {
	// Outcome is zero if the action could not be started, or was lost with its shell.
	Outcome Outcome
	Changes Changes
	// Own is as in Protection.
	Own bool
	// Refused is what the Outcome's Refusals describe. IsUnsupervised says that there may have been others.
	Refused        []confine.Refusal
	IsUnsupervised bool
	Places         change.Places
}

// RunOwn runs a command that the user wrote. That needs no approval, unless its protection falls short
// and they have not said to run it regardless.
func (g *Gate) RunOwn(ctx context.Context, command Command, regardless bool) (Outcome, error) {
	assessed := g.assessCommand(command, g.judge.Foresee)
	if assessed.Blocked != "" {
		return Outcome{}, problem.WithHint(Blocked(assessed.Blocked), "put the real value in the command")
	}
	protection, err := g.protectOwn(ctx, assessed)
	if err != nil {
		return Outcome{}, err
	}
	if !regardless {
		if accepted, err := g.accept(ctx, protection); !accepted {
			return Outcome{Decision: Decline, Command: command.String()}, err
		}
	}
	outcome, _, err := g.carryOut(ctx, assessed, protection)
	return outcome, err
}

// Blocked is the error for an action that cannot run, whoever approves it.
func Blocked(why string) error {
	return problem.WithStatus(errors.New("not run: "+why), problem.StatusNotRun)
}

// runApproved takes a checkpoint and carries out an action. If the user backs out on hearing that the
// checkpoint falls short, the decision is Decline. It also returns the gate for whatever follows.
func (g *Gate) runApproved(ctx context.Context, approved Assessment) (Outcome, *Gate, error) {
	if approved.isOvertaken {
		return Outcome{}, g, problem.WithStatus(ErrFileChanged, problem.StatusNotRun)
	}
	if approved.Blocked != "" {
		return Outcome{}, g, Blocked(approved.Blocked)
	}
	accepted := false
	protection, err := g.protectApproved(ctx, approved)
	if err == nil {
		accepted, err = g.accept(ctx, protection)
	}
	if !accepted {
		g.record(Decline, approved.Action.String())
		return Outcome{Decision: Decline, Command: approved.Action.String()}, g, err
	}
	return g.carryOut(ctx, approved, protection)
}

// accept reports whether to go ahead with a protection, and abandons it if not.
func (g *Gate) accept(ctx context.Context, protection *Protection) (bool, error) {
	if protection.Shortfall == NoShortfall {
		return true, nil
	}
	approved, err := g.user.ApproveUnprotected(ctx, protection.Shortfall)
	if err != nil || !approved {
		protection.Abandon()
		return false, err
	}
	return true, nil
}

// carryOut does the action and ends its protection. It also returns the gate for whatever follows.
func (g *Gate) carryOut(ctx context.Context, assessed Assessment, protection *Protection) (Outcome, *Gate, error) {
	ended, err := g.start(ctx, assessed, protection)
	if errors.Is(err, ErrFileChanged) { // the change is somebody else's, and no undo may take it back
		protection.Abandon()
		return Outcome{}, g, err
	}
	changes := protection.Finish(ctx, ended.Status)
	if err != nil {
		g.user.Finished(Result{Changes: changes, Own: protection.Own})
		return Outcome{}, g, err
	}
	next := g.runner.after(g) // first, so that a secret which the command exported is masked in its output
	outcome := Outcome{
		Decision:    Run,
		Command:     assessed.Action.String(),
		Status:      ended.Status,
		TimedOut:    ended.Ending == proc.TimedOut,
		Interrupted: ended.Ending == proc.Interrupted,
		Output:      g.excerpt(ended.Output),
		Private:     !g.policy.SharesOutput,
		Unforeseen:  changes.Unforeseen,
		Changed:     g.options.Masker.Outgoing(changes.Record.Changed.Describe(g.places)),
		Confined:    assessed.confinement != nil,
		Refusals:    g.describeRefusals(ended.refusals),
	}
	if changes.Record.ID != "" {
		outcome.Checkpoints = []string{changes.Record.ID}
	}
	g.options.Record.Write(session.Entry{
		Type: session.Exit, Command: outcome.Command, Status: &outcome.Status, Text: outcome.Output,
	})
	g.user.Finished(Result{
		Outcome: outcome, Changes: changes, Own: protection.Own, Places: g.places,
		Refused: ended.refusals, IsUnsupervised: outcome.Confined && protection.journal == nil,
	})
	return outcome, next, g.runner.lostOutput(outcome.Status)
}

func (g *Gate) start(ctx context.Context, assessed Assessment, protection *Protection) (ending, error) {
	switch {
	case assessed.write != nil:
		return ending{Result: proc.Result{Output: &proc.Capture{}}}, assessed.write.apply()
	case assessed.confinement != nil:
		return g.startConfined(ctx, assessed, protection)
	}
	result, err := g.runner.run(ctx, g.shell, assessed)
	return ending{Result: result}, err
}

// Excerpt returns as much of a command's output as an Outcome would hold, masked and as plain text.
func (g *Gate) Excerpt(output string) string {
	var capture proc.Capture
	capture.Add([]byte(output))
	return g.excerpt(&capture)
}

func (g *Gate) excerpt(output *proc.Capture) string {
	return output.Excerpt(g.options.OutputLimit, g.options.Masker.Outgoing)
}
