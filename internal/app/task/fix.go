package task

import (
	"context"
	"errors"

	"nacre/internal/app/approval"
	"nacre/internal/app/repair"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/term"
)

// OfflineFix corrects a command that has failed, without a model.
type OfflineFix struct {
	Failed     gate.Outcome
	Mode       Mode // Execute or Print
	MaxRepairs int
	// History returns the lines of the shell's history.
	History func() []string

	Dialogue *approval.Dialogue
	Streams  *term.Streams
}

// ErrNoOfflineFix reports that nothing was offered.
var ErrNoOfflineFix = errors.New("there is no offline fix that nacre is sure of")

// Run offers the fix, and another for each that fails in turn. Once one has run, the error has its status.
func (f OfflineFix) Run(ctx context.Context) error {
	offline := repair.Offline{Gate: f.Dialogue.Gate, History: f.History}
	attempts := repair.Attempts{f.Failed}
	if f.Mode == Print {
		offer, _, found := offline.Suggest(attempts)
		if !found {
			return ErrNoOfflineFix
		}
		return f.Dialogue.Print(ctx, offer)
	}
	offerFix := func(ctx context.Context, attempts repair.Attempts) (gate.Outcome, error) {
		offer, why, found := offline.Suggest(attempts)
		switch {
		case found:
			f.Streams.Notice(why)
			return f.Dialogue.Gate.Decide(ctx, offer)
		case len(attempts.Fixes()) == 0:
			return gate.Outcome{}, ErrNoOfflineFix
		}
		return gate.Outcome{}, nil
	}
	attempts, err := repair.Loop{Offer: offerFix, Limit: f.MaxRepairs, OffersFirst: true}.Run(ctx, attempts)
	if len(attempts.Fixes()) > 0 {
		return afterFixes(attempts, err)
	}
	if err != nil {
		return err
	}
	return errNotRun
}

// afterFixes returns the error for a loop of fixes in which one has run. It has the last one's status,
// unless the loop was ended by a signal.
func afterFixes(attempts repair.Attempts, err error) error {
	if limit, atLimit := errors.AsType[repair.LimitError](err); atLimit {
		err = outOfRepairs(limit)
	}
	switch {
	case err == nil:
		return attempts.Last().Exit()
	case problem.Silent(err):
		return err
	}
	return problem.WithStatus(err, attempts.Last().Status)
}

func outOfRepairs(limit repair.LimitError) error {
	return problem.WithHint(limit, "say more in the task, or allow more with --max-retries")
}
