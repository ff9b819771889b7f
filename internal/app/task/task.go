// Package task is the front end that turns plain words into a command, runs it once approved, and
// repairs it when it fails.
package task

import (
	"context"
	"fmt"

	"nacre/internal/app/propose"
	"nacre/internal/base/amount"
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
	Gate     *gate.Gate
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
	if situation := t.Request.Situation; situation.Failed {
		given = situation.Recent[len(situation.Recent)-1].Command
		proposal, err = proposal.Without(t.Gate.Shell, []string{given})
		if err != nil {
			return err
		}
	}
	offer := proposal.Offer(given)
	switch t.Mode {
	case Print:
		return t.Gate.Print(ctx, offer)
	case DryRun:
		t.Proposer.Report(gate.Outcome{})
		return t.Gate.Show(ctx, offer)
	}
	return t.execute(ctx, offer)
}

var errNotRun = problem.Exit(problem.StatusNotRun)

// execute runs what the user approves, and after each failure offers a repair.
func (t Task) execute(ctx context.Context, offer gate.Offer) error {
	outcome, err := t.Proposer.Review(ctx, t.Gate, offer)
	if err != nil {
		return err
	}
	if outcome.Decision != gate.Run {
		return errNotRun
	}
	var failed []string
	for outcome.Status != 0 {
		failed = append(failed, outcome.Command)
		status := outcome.Status
		if !outcome.WorthRepairing() {
			return problem.Exit(status)
		}
		if outcome, err = t.repair(ctx, failed); err != nil {
			return afterRun(err, status)
		}
		if outcome.Decision != gate.Run {
			return problem.Exit(status)
		}
	}
	t.summarize(ctx)
	return nil
}

// afterRun gives err the status of the command that has run, unless it is a signal.
func afterRun(err error, status int) error {
	if problem.Silent(err) {
		return err
	}
	return problem.WithStatus(err, status)
}

// repair offers a correction for the last of the commands that have failed.
func (t Task) repair(ctx context.Context, failed []string) (gate.Outcome, error) {
	if t.MaxRepairs == 0 || t.Streams.Out.Err() != nil {
		return gate.Outcome{}, nil
	}
	if len(failed) > t.MaxRepairs {
		return gate.Outcome{}, problem.WithHint(fmt.Errorf("still failing after %s", amount.Of(t.MaxRepairs, "repair")),
			"say more in the task, or allow more with --max-retries")
	}
	proposal, err := t.Proposer.Repair(ctx)
	if err != nil {
		return gate.Outcome{}, err
	}
	t.Record.Write(session.Entry{Type: session.Repair, Text: proposal.Prose, Command: proposal.Commands[0]})
	fresh, err := proposal.Without(t.Gate.Shell, failed)
	if err != nil {
		return gate.Outcome{}, err
	}
	return t.Proposer.Review(ctx, t.Gate, fresh.Offer(t.Request.Task))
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
