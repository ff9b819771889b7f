package task

import (
	"context"

	"nacre/internal/app/propose"
	"nacre/internal/app/repair"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/message"
)

var errNotRun = problem.Exit(problem.StatusNotRun)

// takeCommand carries out a step that the model wrote as text, and returns how to ask for the next.
func (r *run) takeCommand(ctx context.Context, proposal propose.Proposal) (asker, error) {
	if err := r.checkSteps(); err != nil {
		return nil, err
	}
	proposal, err := proposal.Without(r.gate.Shell(), r.failures)
	if err != nil {
		return nil, ended{Circles, err}
	}
	command := proposal.Commands[0]
	if r.isLatest && !r.last.Interrupted && r.gate.Shell().Same(command, r.last.Command) {
		// It is likely to be quoting the command in its answer.
		const told = "That has just been run, and was not run again. Give another, or answer with no code block."
		return r.after(message.FromNacre(told)), r.checkCircles(signature{request: command}, false)
	}

	outcome, err := r.offerCommand(ctx, proposal)
	r.report.Steps = append(r.report.Steps, stepOf(Step{Tool: runCommand, Command: command}, outcome, err))
	if outcome.Ran() {
		r.noteCommand(outcome, true)
		r.report.Commands = append(r.report.Commands, outcome)
		r.moveTo(r.gate.Moved())
	}
	if err := stoppedBy(ctx, outcome, err); err != nil {
		return nil, err
	}
	failed := repair.Worthwhile(outcome)
	if outcome.Private || r.streams.Out.Err() != nil || (!failed && !r.Summarize) {
		return nil, ended{Ran, nil}
	}
	if err := r.checkRepairs(); err != nil {
		return nil, err
	}
	next := func(ctx context.Context) (propose.Proposal, error) { return r.proposer.AfterCommand(ctx, failed) }
	return next, r.checkCircles(signature{outcome.Command, propose.Account(outcome, true)}, outcome.Changed != "")
}

// offerCommand runs a command that only looks, and puts any other to the user. So it does with one that is all
// there is to the task, or would run in the user's own shell.
func (r *run) offerCommand(ctx context.Context, proposal propose.Proposal) (gate.Outcome, error) {
	isAStep := r.Summarize && r.hasTools() && !r.InShell
	if isAStep && r.mayRunUnasked() && len(proposal.Commands) == 1 && !proposal.FromProse {
		command := gate.Command{Source: proposal.Commands[0]}
		if _, looks := r.gate.Vet(ctx, command, r.given()); looks {
			outcome, err := r.look(ctx, command, false)
			if err == nil {
				r.proposer.Report(outcome)
			}
			return outcome, err
		}
	}
	r.restate()
	return r.proposer.Review(ctx, proposal.Offer(r.given()))
}

// stoppedBy returns the error with which a visit to the gate ends the loop, or nil.
func stoppedBy(ctx context.Context, outcome gate.Outcome, err error) error {
	switch {
	case problem.Status(err) == problem.StatusNotRun:
		return ended{Refused, err}
	case problem.Status(err) == problem.StatusInterrupted && !outcome.Ran():
		return ended{Interrupted, err} // at a question, where there is no step to stop
	case err != nil:
		return err
	case outcome.Interrupted:
		return problem.Exit(outcome.Status)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !outcome.Ran():
		return ended{Refused, errNotRun}
	}
	return nil
}
