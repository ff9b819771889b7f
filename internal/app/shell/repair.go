package shell

import (
	"cmp"
	"context"
	"errors"

	"nacre/internal/app/propose"
	"nacre/internal/app/repair"
	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/gate"
	"nacre/internal/llm/provider"
	"nacre/internal/term"
)

// search is how far the search for one failure's fix has got. It outlasts an offer that gave way to the
// user's typing, so that FIX() can go on from there.
type search struct {
	offlineSpent bool             // there is no offline fix, or it was declined
	pending      *propose.Pending // a request that the user did not wait for
	proposal     propose.Proposal // one that they have not answered
}

// dropRequest is for when the conversation moves on from where a waiting fix was asked for.
func (s *search) dropRequest() {
	if s.pending != nil {
		s.pending.Abandon()
		s.pending = nil
	}
}

// occasion is what a repair follows.
type occasion int

const (
	afterTyped occasion = iota // a command that the user typed
	onRequest                  // FIX()
)

// repair runs the loop of fixes for the last failure, and then adds what was run to the history.
func (a *assistant) repair(ctx context.Context, when occasion) error {
	fixer := &fixer{assistant: a, progress: a.history.takeSearch(), requested: when == onRequest}
	// The user's own command gets a fix even where the limit allows none for a model's.
	loop := repair.Loop{Offer: fixer.offer, OffersFirst: true}
	if a.Fixes == config.FixesAuto {
		loop.Limit = a.Tasks.MaxRepairs
	}
	attempts, err := loop.Run(ctx, repair.Attempts{*a.history.failure})
	for _, fix := range attempts.Fixes() {
		a.history.addAccepted(fix)
	}
	a.history.search = fixer.progress
	if limit, reached := errors.AsType[repair.LimitError](err); reached {
		a.say("It still fails after " + amount.Of(limit.Repairs, "repair") + ". FIX() tries another.")
		return nil
	}
	return err
}

// fixer finds the fixes for one run of the loop: offline if it can, and otherwise from the model.
type fixer struct {
	*assistant
	progress search // for the last attempt
	// requested is set while the user waits for a fix that they asked for. Any other gives way to a key.
	requested bool
}

func (f *fixer) offer(ctx context.Context, attempts repair.Attempts) (gate.Outcome, error) {
	loan := f.session.Borrow()
	loan.Unasked = !f.requested
	if !f.requested && len(loan.Typed) > 0 {
		return gate.Outcome{}, term.ErrTypedOn
	}
	outcome, offered, err := f.offerOffline(ctx, attempts)
	if !offered && err == nil {
		outcome, err = f.offerFromModel(ctx, attempts)
	}
	if !f.requested && !offered {
		err = f.complainOnce(err)
	}
	if outcome.Ran() {
		f.progress = search{}
		f.requested = false
	}
	return outcome, err
}

// complainOnce keeps quiet about most errors of a request that nobody asked for.
func (f *fixer) complainOnce(err error) error {
	switch {
	case err == nil || problem.Silent(err) || errors.Is(err, term.ErrTypedOn):
		return err
	case errors.Is(err, provider.ErrNoProvider) || f.complained:
		return nil
	}
	f.complained = true
	return err
}

func (f *fixer) offerOffline(ctx context.Context, attempts repair.Attempts) (_ gate.Outcome, offered bool, _ error) {
	if f.progress.offlineSpent {
		return gate.Outcome{}, false, nil
	}
	shellGate, err := f.gateFor(f.session.Name())
	if err != nil {
		return gate.Outcome{}, false, err
	}
	const remembered = 2000
	history := func() []string { return f.session.History(remembered) }
	offer, why, found := repair.Offline{Gate: shellGate, Names: f.session.Names, History: history}.Suggest(attempts)
	if !found {
		f.progress.offlineSpent = true
		return gate.Outcome{}, false, nil
	}
	f.Streams.Notice(why)
	outcome, err := shellGate.Decide(ctx, offer)
	f.progress.offlineSpent = !errors.Is(err, term.ErrTypedOn)
	return outcome, true, err
}

func (f *fixer) offerFromModel(ctx context.Context, attempts repair.Attempts) (gate.Outcome, error) {
	if err := f.await(ctx, f.connect); err != nil {
		return gate.Outcome{}, err
	}
	if allowed, err := f.maySend(ctx); !allowed {
		return gate.Outcome{}, err
	}
	shellGate, err := f.gateFor(f.modelDialect())
	if err != nil {
		return gate.Outcome{}, err
	}
	if isRepeat := f.history.noteAsked(attempts.Last(), shellGate.Workspace().Dir); isRepeat && !f.requested {
		return gate.Outcome{}, nil
	}
	var proposer *propose.Proposer
	err = f.await(ctx, func(ctx context.Context) (err error) {
		proposer, err = f.proposer(ctx, shellGate)
		if err == nil && f.progress.proposal.Commands == nil {
			f.progress.proposal, err = f.awaitProposal(ctx, proposer, attempts)
		}
		return err
	})
	if errors.Is(err, propose.ErrNoCommand) {
		return gate.Outcome{}, nil
	} else if err != nil {
		return gate.Outcome{}, err
	}
	outcome, err := proposer.ReviewRepair(ctx, f.progress.proposal, attempts.Commands(), attempts.Last().Command)
	if !errors.Is(err, term.ErrTypedOn) {
		f.progress.proposal = propose.Proposal{}
	}
	return outcome, err
}

// maySend asks for consent if that is not settled, or was refused and the user now wants a fix.
func (f *fixer) maySend(ctx context.Context) (bool, error) {
	allowed, settled := f.consented(ctx)
	if allowed || (settled && !f.requested) {
		return allowed, nil
	}
	return f.askConsent(ctx)
}

// await calls wait. Unless the user asked for the fix, any key cuts it short.
func (f *fixer) await(ctx context.Context, wait func(context.Context) error) error {
	if !f.requested {
		var stop func()
		ctx, stop = f.terminal.UntilTyped(ctx)
		defer stop()
	}
	return cmp.Or(wait(ctx), context.Cause(ctx))
}

// awaitProposal shows nothing of the reply until it is whole, so that giving way leaves no half of one.
func (f *fixer) awaitProposal(
	ctx context.Context, proposer *propose.Proposer, attempts repair.Attempts,
) (propose.Proposal, error) {
	if f.progress.pending == nil {
		situation := f.history.situation(attempts.Fixes()...)
		situation.Dir = proposer.Gate.Workspace().Dir
		situation.Failed = true
		f.progress.pending = new(proposer.Begin(f.lifetime, propose.Request{Situation: situation}))
	}
	pending := f.progress.pending
	stop := f.terminal.Spin("Looking for a fix")
	select {
	case <-pending.Finished():
		stop()
	case <-ctx.Done():
		stop()
		return propose.Proposal{}, context.Cause(ctx)
	}
	f.progress.pending = nil
	return pending.Finish(ctx)
}
