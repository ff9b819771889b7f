package gate

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/repo"
	"nacre/internal/session"
	"nacre/internal/sh/proc"
	"nacre/internal/term"
)

// run takes a checkpoint and runs an approved command. If the user backs out on hearing that the
// checkpoint failed, the decision is Decline.
func (g *Gate) run(ctx context.Context, approved card) (Outcome, error) {
	checkpoint, err := g.protect(ctx, approved, false, func(held checkpoint.Coverage) string {
		if !held.ShortOf(approved.coverage) {
			return ""
		}
		g.showGaps(g.Streams.Err, held)
		return "the checkpoint holds less than expected"
	})
	if err != nil {
		g.record(Decline, approved.command)
		if errors.Is(err, errDeclined) {
			err = nil
		}
		return Outcome{Decision: Decline, Command: approved.command}, err
	}
	outcome, record, err := g.execute(ctx, approved, checkpoint)
	if err != nil {
		return outcome, err
	}
	switch report := g.Streams.Err; {
	case outcome.TimedOut:
		report.Line(term.Bad.Text("✗ timed out"), term.Dim.Text(" and was stopped; --timeout SECS allows longer, and 0 for ever"))
	case outcome.Interrupted:
		report.Line(term.Bad.Text("✗ interrupted"))
	case outcome.AnsweredNo():
		report.Line(term.Plain.Text("exit status " + strconv.Itoa(outcome.Status) + ", which is how it says no"))
	case outcome.Status != 0:
		report.Line(term.Bad.Text("✗ exit status " + strconv.Itoa(outcome.Status)))
	case g.Live == nil: // in a shell, the prompt says as much
		report.Line(term.Good.Text("✓ done"))
	}
	if outcome.Unforeseen != "" {
		g.Streams.Err.Paragraph(term.Caution.Line("! " + unforeseen + outcome.Unforeseen))
	}
	how := g.Streams.Word(hint.Format("%s", hint.Undo{ID: record.ID}))
	for _, line := range g.Undo.Promise(record, how) {
		g.Streams.Err.Paragraph(term.Dim.Line(line))
	}
	return outcome, nil
}

const unforeseen = "it deleted what was not forecast: "

// showProgress shows a spinner with how far the undo store has got, until stop is called.
func (g *Gate) showProgress(doing string) (stop func()) {
	return g.Streams.Err.SpinLive(g.Undo.Progress.Labelled(doing))
}

// protect returns the checkpoint for c, or nil if it has none. If it fails, or review returns an
// objection to what it holds, going on is the user's decision, unless they have said to regardless.
func (g *Gate) protect(ctx context.Context, c card, regardless bool, review func(checkpoint.Coverage) string) (*checkpoint.Checkpoint, error) {
	if g.Undo == nil || !c.changesFiles() {
		return nil, nil
	}
	stop := g.showProgress("Taking a checkpoint")
	checkpoint, err := g.Undo.Checkpoint(ctx, checkpoint.Request{
		Command: g.Masker.Mask(c.command), Dir: g.Places.Dir, Project: repo.Project(g.Places), Scope: c.scope(),
	})
	stop()
	var cause string
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		g.Streams.Report(err)
		cause = "there is no checkpoint, so it could not be undone"
	default:
		cause = review(checkpoint.Coverage)
	}
	if cause == "" || regardless {
		return checkpoint, nil
	}
	if err := g.goAheadUnprotected(ctx, cause); err != nil {
		if checkpoint != nil {
			checkpoint.Abandon()
		}
		return nil, err
	}
	return checkpoint, nil
}

func (g *Gate) goAheadUnprotected(ctx context.Context, cause string) error {
	terminal := g.Streams.Terminal()
	if terminal == nil {
		return problem.With(errors.New("not run: "+cause+", and there is no terminal to ask on"),
			"the cause is above, and the limits are under [undo] in the config; `nacre run --yes` goes ahead regardless", problem.StatusNotRun)
	}
	terminal.Paragraph(term.Caution.Text("! " + cause))
	confirmed, err := terminal.Confirm(ctx, "Run it anyway?", term.No)
	if err == nil && !confirmed {
		return errDeclined
	}
	return err
}

func (g *Gate) start(ctx context.Context, c card) (proc.Result, error) {
	if child, isChild := g.Runner.(Child); isChild && c.words != nil {
		return child.Runner.Run(ctx, c.words)
	}
	return g.Runner.Run(ctx, g.Shell, c.runnable, c.command)
}

// execute runs c and ends its checkpoint, which may be nil. The record has no ID if nothing changed.
func (g *Gate) execute(ctx context.Context, c card, checkpoint *checkpoint.Checkpoint) (outcome Outcome, record checkpoint.Record, err error) {
	result, err := g.start(ctx, c)
	var failure error
	if checkpoint != nil {
		// A command that was interrupted, or lost with its shell, is the likeliest to need undoing.
		stop := g.showProgress("Recording what it changed")
		record, failure = checkpoint.Finish(context.WithoutCancel(ctx), result.Status)
		stop()
		if failure != nil {
			g.Streams.Notice(fmt.Sprintf("what it changed could not be recorded (%v); `nacre undo` will compare the files when you run it", failure))
		}
	}
	if err != nil {
		return Outcome{}, record, err
	}
	outcome = Outcome{
		Decision:    Run,
		Command:     c.command,
		Status:      result.Status,
		TimedOut:    result.Ending == proc.TimedOut,
		Interrupted: result.Ending == proc.Interrupted,
		Output:      result.Output.Excerpt(g.OutputLimit, g.Masker.Outgoing),
		Private:     g.Live != nil,
		Unforeseen:  g.Masker.Outgoing(record.Unforeseen.Describe(g.Places)),
		unrecorded:  failure != nil,
	}
	if record.ID != "" {
		outcome.Checkpoints = []string{record.ID}
	}
	if g.Live != nil {
		g.Live.Follow(g)
	}
	g.Record.Write(session.Entry{Type: session.Exit, Command: outcome.Command, Status: &outcome.Status, Text: outcome.Output})
	// The command wrote to our pipe without error, so only we know that its output went nowhere.
	if err := g.Streams.Out.Lost(); err != nil {
		return outcome, record, problem.WithHint(fmt.Errorf("the command ran and ended with status %d, but its output was lost: %w", outcome.Status, err),
			"check where the output is redirected to")
	}
	return outcome, record, nil
}
