// Package task is the front end that turns plain words into a command, runs it once approved, and
// repairs it when it fails.
package task

import (
	"context"
	"errors"
	"fmt"

	"nacre/internal/app/approval"
	"nacre/internal/app/propose"
	"nacre/internal/app/repair"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/session"
	"nacre/internal/term"
)

// Mode is how far a task goes.
type Mode int

// The modes.
const (
	Execute Mode = iota
	DryRun       // show the command and run nothing
	Print        // write only the command, to standard output
)

// Task is one thing to do, with all that is needed to do it.
type Task struct {
	Request    propose.Request
	Mode       Mode
	Enhance    bool // have the model restate the task first, if there is somebody to approve that
	Summarize  bool
	MaxRepairs int

	Proposer *propose.Proposer
	Dialogue *approval.Dialogue // of the Proposer's gate
	Record   *session.Writer
	Streams  *term.Streams
}

// Run carries out the task. Once a command has run, the error has that command's exit status.
func (t Task) Run(ctx context.Context) error {
	t.Record.Write(session.Entry{Type: session.Input, Text: t.Request.Task})
	pending, err := t.agree(ctx)
	if err != nil {
		return err
	}
	proposal, err := pending.Finish(ctx)
	if err != nil {
		return err
	}
	given := t.Request.Task
	var attempts repair.Attempts
	if situation := t.Request.Situation; situation.Failed {
		given = situation.Recent[len(situation.Recent)-1].Command
		attempts = repair.Attempts{{Command: given}}
		proposal, err = proposal.Without(t.Dialogue.Gate.Shell(), attempts.Commands())
		if err != nil {
			return err
		}
	}
	offer := proposal.Offer(given)
	switch t.Mode {
	case Print:
		return t.Dialogue.Print(ctx, offer)
	case DryRun:
		t.Proposer.Report(gate.Outcome{})
		return t.Dialogue.Show(ctx, offer)
	}
	return t.execute(ctx, offer, attempts)
}

var errNotRun = problem.Exit(problem.StatusNotRun)

// execute runs what the user approves, and after each failure offers a repair. earlier holds the command
// that the offer is a fix for, if it is one.
func (t Task) execute(ctx context.Context, offer gate.Offer, earlier repair.Attempts) error {
	outcome, err := t.Proposer.Review(ctx, offer)
	if err != nil {
		return err
	}
	if !outcome.Ran() {
		return errNotRun
	}
	offerRepair := func(ctx context.Context, attempts repair.Attempts) (gate.Outcome, error) {
		if t.Streams.Out.Err() != nil { // nobody is reading
			return gate.Outcome{}, nil
		}
		proposal, err := t.Proposer.Repair(ctx)
		if err != nil {
			return gate.Outcome{}, err
		}
		return t.Proposer.ReviewRepair(ctx, proposal, attempts.Commands(), offer.Given)
	}
	attempts, err := repair.Loop{Offer: offerRepair, Limit: t.MaxRepairs}.Run(ctx, append(earlier, outcome))
	if err := ending(attempts, err); err != nil {
		return err
	}
	t.summarize(ctx)
	return nil
}

// ending returns the error for a loop of repairs in which a command has run. It has the last one's status,
// unless the loop was ended by a signal.
func ending(attempts repair.Attempts, err error) error {
	if _, atLimit := errors.AsType[repair.LimitError](err); atLimit {
		err = problem.WithHint(err, "say more in the task, or allow more with --max-retries")
	}
	switch {
	case err == nil:
		return attempts.Last().Exit()
	case problem.Silent(err):
		return err
	}
	return problem.WithStatus(err, attempts.Last().Status)
}

// summarize cannot fail the task, whose command has succeeded.
func (t Task) summarize(ctx context.Context) {
	if !t.Summarize || t.Streams.Out.Err() != nil {
		return
	}
	summary, err := t.Proposer.Summarize(ctx)
	if err == nil {
		t.Record.Write(session.Entry{Type: session.Summary, Text: summary})
	} else if !problem.Silent(err) {
		t.Streams.Notice(fmt.Sprintf("the command succeeded, but there is no summary: %v", err))
	}
}
