package shell

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"nacre/internal/app/propose"
	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/gate"
	"nacre/internal/llm/provider"
	"nacre/internal/sh/fix"
	"nacre/internal/term"
)

// failure is a command that failed, and how far the search for its fix has got.
type failure struct {
	gate.Outcome
	offlineSpent bool             // there is no offline fix, or it was declined
	pending      *propose.Pending // a request that the user did not wait for
	proposal     propose.Proposal // one that they have not answered
}

func (a *assistant) forgetFailure() {
	a.dropRequest()
	a.failure = nil
}

// repair offers a fix for the last failure, and then for each fix that fails in turn.
func (a *assistant) repair(ctx context.Context, asked bool) error {
	var failed []string
	for {
		a.session.Borrow().Unasked, failed = !asked, append(failed, a.failure.Command)
		outcome, err := a.offerFix(ctx, asked, failed)
		if asked = false; !a.ran(outcome) || err != nil {
			return err
		}
		if len(failed) >= a.MaxRepairs {
			a.say("It still fails after " + amount.Of(len(failed), "repair") + ". FIX() tries another.")
			return nil
		}
	}
}

// ran notes what became of an offer, and reports whether that calls for a fix.
func (a *assistant) ran(outcome gate.Outcome) bool {
	if outcome.Decision != gate.Run {
		return false
	}
	a.accepted = append(a.accepted, outcome.Checkpoints)
	a.note(outcome)
	return a.failure != nil && a.Fixes == config.FixesAuto && a.MaxRepairs > 0 && a.failure.WorthRepairing()
}

func (a *assistant) offerFix(ctx context.Context, asked bool, failed []string) (gate.Outcome, error) {
	if !asked && len(a.session.Borrow().Typed) > 0 {
		return gate.Outcome{}, term.ErrTypedOn
	}
	outcome, offered, err := a.offerOffline(ctx, failed)
	if !offered && err == nil {
		outcome, err = a.offerModels(ctx, asked, failed)
	}
	switch {
	case asked || offered || err == nil || problem.Silent(err) || errors.Is(err, term.ErrTypedOn):
		return outcome, err
	case errors.Is(err, provider.ErrNoProvider), a.complained: // nobody asked, so nobody is waiting to hear
		return outcome, nil
	}
	a.complained = true
	return outcome, err
}

func (a *assistant) offerOffline(ctx context.Context, failed []string) (outcome gate.Outcome, offered bool, err error) {
	f := a.failure
	if f.offlineSpent {
		return outcome, false, nil
	}
	through, err := a.gateFor(a.ownShell)
	if err != nil {
		return outcome, false, err
	}
	const remembered = 2000
	path, _ := through.Judge.Getenv("PATH")
	suggestion, found := fix.Suggest(fix.Failure{
		Command: f.Command, Output: f.Output, Status: f.Status, Shell: through.Shell.Name, Dir: through.Judge.Dir, Home: through.Places.Home, Path: path,
		Names: a.session.Names, History: func() []string { return a.session.History(remembered) },
	})
	if f.offlineSpent = !found || slices.Contains(failed, suggestion.Command); f.offlineSpent {
		return outcome, false, nil
	}
	a.Streams.Notice(suggestion.Why)
	outcome, err = through.Decide(ctx, gate.Offer{Commands: []string{suggestion.Command}, Given: f.Command, NoModel: true})
	f.offlineSpent = !errors.Is(err, term.ErrTypedOn)
	return outcome, true, err
}

func (a *assistant) offerModels(ctx context.Context, asked bool, failed []string) (gate.Outcome, error) {
	f := a.failure
	if err := a.patiently(ctx, asked, a.connect); err != nil {
		return gate.Outcome{}, err
	}
	if allowed, settled := a.consented(ctx); !allowed {
		if settled && !asked {
			return gate.Outcome{}, nil
		}
		if allowed, err := a.askConsent(ctx); !allowed {
			return gate.Outcome{}, err
		}
	}
	through, err := a.gateFor(a.scriptShell)
	if err != nil {
		return gate.Outcome{}, err
	}
	var proposer *propose.Proposer
	err = a.patiently(ctx, asked, func(ctx context.Context) (err error) {
		if proposer, err = a.proposer(ctx, through); err == nil && f.proposal.Commands == nil {
			f.proposal, err = a.awaitProposal(ctx, proposer, through.Judge.Dir)
		}
		return err
	})
	if errors.Is(err, propose.ErrNoCommand) {
		return gate.Outcome{}, nil
	} else if err != nil {
		return gate.Outcome{}, err
	}
	fresh, err := f.proposal.Without(through.Shell, failed)
	if err != nil {
		f.proposal = propose.Proposal{}
		return gate.Outcome{}, err
	}
	outcome, err := proposer.Review(ctx, through, fresh.Offer(f.Command))
	if !errors.Is(err, term.ErrTypedOn) {
		f.proposal = propose.Proposal{}
	}
	return outcome, err
}

// patiently calls wait. Unless the user asked for this, any key cuts it short.
func (a *assistant) patiently(ctx context.Context, asked bool, wait func(context.Context) error) error {
	if !asked {
		var stop func()
		ctx, stop = a.terminal.UntilTyped(ctx)
		defer stop()
	}
	return cmp.Or(wait(ctx), context.Cause(ctx))
}

// awaitProposal shows nothing of the reply until it is whole, so that giving way leaves no half of one.
func (a *assistant) awaitProposal(ctx context.Context, proposer *propose.Proposer, dir string) (propose.Proposal, error) {
	f := a.failure
	if f.pending == nil {
		situation := a.situation(dir, true)
		situation.Failed = true
		f.pending = new(proposer.Begin(a.lifetime, propose.Request{Situation: situation}))
	}
	stop := a.terminal.Spin("Looking for a fix")
	select {
	case <-f.pending.Finished():
		stop()
	case <-ctx.Done():
		stop()
		return propose.Proposal{}, context.Cause(ctx)
	}
	pending := f.pending
	f.pending = nil
	return pending.Finish(ctx)
}

// dropRequest is for when the conversation moves on from where a waiting fix was asked for.
func (a *assistant) dropRequest() {
	if a.failure != nil && a.failure.pending != nil {
		a.failure.pending.Abandon()
		a.failure.pending = nil
	}
}
