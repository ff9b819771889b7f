package gate

import (
	"context"
	"errors"

	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/repo"
	"nacre/internal/gate/risk"
)

// Protection is the checkpoint of an action that is about to happen. End it with Finish or Abandon.
type Protection struct {
	// Assessment has the Coverage of what was in fact saved.
	Assessment
	// Own is set for a command of the user's, of which they have been shown no assessment.
	Own bool
	// Shortfall is a reason not to go ahead unasked. For NoCheckpoint, Failure says what went wrong.
	Shortfall Shortfall
	Failure   error

	checkpoint *checkpoint.Checkpoint // nil if none was needed, allowed or possible
	journal    *checkpoint.Journal    // of which that is the checkpoint, or nil
}

// Changes is what an action did to the files that were protected.
type Changes struct {
	// Record has no ID if there is nothing to undo.
	Record checkpoint.Record
	// Compared is set if there was a checkpoint, and the files were compared with it.
	Compared bool
	// Failure says why they could not be. The checkpoint stays, and an undo will compare them.
	Failure error
	// Unforeseen is as in Outcome.
	Unforeseen string
}

// protectOwn falls short if undo would miss something that the command is known to change, or any part
// of a risky one.
func (g *Gate) protectOwn(ctx context.Context, assessed Assessment) (*Protection, error) {
	protection, err := g.takeCheckpoint(ctx, assessed)
	if err != nil {
		return nil, err
	}
	protection.Own = true
	isRisky := assessed.Risk.Level == risk.Risky
	switch {
	case g.options.Undo == nil && assessed.ChangesFiles():
		protection.Shortfall = NoCheckpoint
		protection.Failure = errors.New("--no-save keeps no checkpoint")
	case !protection.Coverage.Complete() && (isRisky || protection.missesTargets()):
		protection.Shortfall = NotAllCovered
	}
	if protection.Limited() { // only now is the count of files worth its time
		protection.Risk.Effect = g.judge.Assess(assessed.source).Effect
	}
	g.user.Protected(protection)
	return protection, nil
}

// protectApproved falls short if the checkpoint holds less than the user was shown.
func (g *Gate) protectApproved(ctx context.Context, approved Assessment) (*Protection, error) {
	protection, err := g.takeCheckpoint(ctx, approved)
	if err != nil {
		return nil, err
	}
	if protection.Coverage.ShortOf(approved.Coverage) {
		protection.Shortfall = LessThanForecast
	}
	g.user.Protected(protection)
	return protection, nil
}

func (g *Gate) takeCheckpoint(ctx context.Context, assessed Assessment) (*Protection, error) {
	protection := &Protection{Assessment: assessed}
	undo := g.options.Undo
	if undo == nil || !assessed.ChangesFiles() {
		return protection, nil
	}
	stop := g.user.Working(Checkpointing, undo.Progress)
	taken, err := undo.Checkpoint(ctx, checkpoint.Request{
		Command: g.options.Masker.Mask(assessed.Action.String()),
		Dir:     g.places.Dir, Project: repo.Project(g.places), Scope: assessed.scope(), LeftOut: assessed.leftOut,
	})
	stop()
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		protection.Shortfall = NoCheckpoint
		protection.Failure = err
	default:
		protection.checkpoint = taken
		protection.Coverage = taken.Coverage
	}
	return protection, nil
}

// Limited reports whether there is a checkpoint, and the action may do something that it cannot take back.
func (p *Protection) Limited() bool {
	reachesFurther := p.Risk.Level == risk.Risky && (p.Risk.Lasting || len(p.Risk.Watch) > 0)
	return p.checkpoint != nil && (!p.Coverage.Complete() || reachesFurther)
}

// Abandon discards the checkpoint of an action that did not happen.
func (p *Protection) Abandon() {
	if p.checkpoint != nil {
		p.checkpoint.Abandon()
		p.checkpoint = nil
	}
}

// IsOpen reports whether there is a checkpoint to Finish.
func (p *Protection) IsOpen() bool { return p.checkpoint != nil }

// Tidy does the upkeep that a store with DefersSweep leaves out of Finish.
func (p *Protection) Tidy() { p.gate.options.Undo.Sweep() }

// Finish records what the action changed, given its exit status. It does so even if ctx has ended, since
// a command that was interrupted is the likeliest to need undoing.
func (p *Protection) Finish(ctx context.Context, status int) Changes {
	if p.checkpoint == nil {
		return Changes{}
	}
	options := p.gate.options
	defer p.gate.user.Working(Comparing, options.Undo.Progress)()
	record, err := p.checkpoint.Finish(context.WithoutCancel(ctx), status)
	return Changes{
		Record: record, Compared: err == nil, Failure: err,
		Unforeseen: options.Masker.Outgoing(record.Unforeseen.Describe(p.Places)),
	}
}
