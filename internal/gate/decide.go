package gate

import (
	"context"
	"slices"
)

// Decide puts an offer to the user, and carries out what they approve. The offer must have an action.
// The user's amendments are made in offer.Actions, so they last if the offer is made again.
func (g *Gate) Decide(ctx context.Context, offer Offer) (Outcome, error) {
	outcome, _, err := g.decide(ctx, offer, false)
	return outcome, err
}

// decide also returns the gate for whatever follows.
func (g *Gate) decide(ctx context.Context, offer Offer, stale bool) (Outcome, *Gate, error) {
	for {
		shown := g.examine(ctx, offer, g.AutoRuns() && len(offer.Actions) == 1)
		isUnasked := len(shown) == 1 && g.runsUnasked(shown[0])
		shown[0].IsUnaskedStep = isUnasked && g.task.isBounded()
		g.user.Present(slices.Clone(shown), stale)
		stale = false
		if isUnasked {
			g.record(autoRun, shown[0].Action.String())
			if shown[0].RunsConfined {
				return g.runUnread(ctx, shown[0], offer)
			}
			return g.runApproved(ctx, shown[0])
		}
		answer, err := g.ask(ctx, shown, offer)
		if err != nil {
			return Outcome{}, g, err
		}
		first := answer.Chosen[0]
		switch decision := answer.Decision; {
		case decision == Run || decision == Tell:
			return g.runInOrder(ctx, shown, answer, offer)
		case decision == Auto:
			return g.runUnread(ctx, shown[0], offer)
		case (decision == Amend || decision == Revise) && answer.Text == "":
			// The user thought better of it.
		case decision == Amend:
			offer.Actions[first] = Command{Source: g.options.Masker.Outgoing(answer.Text)}
			offer.FromProse = false
			g.record(Amend, answer.Text)
		default:
			outcome := Outcome{Decision: decision, Command: shown[first].Action.String(), Revision: answer.Text}
			g.record(decision, outcome.Command)
			return outcome, g, nil
		}
	}
}

func (g *Gate) runsUnasked(assessed Assessment) bool {
	if assessed.Allowed {
		return g.AutoRuns() || g.policy.isAttended()
	}
	return assessed.RunsConfined || (g.AutoRuns() && assessed.Safe())
}

// ask returns an answer that has a choice, and is not Always. It is Auto only for a command to run confined.
func (g *Gate) ask(ctx context.Context, shown []Assessment, offer Offer) (Answer, error) {
	oneSafeAction := len(shown) == 1 && shown[0].Safe()
	anyBlocked := slices.ContainsFunc(shown, func(assessed Assessment) bool { return assessed.Blocked != "" })
	for {
		answer, err := g.user.Approve(ctx, Question{
			Assessments:   slices.Clone(shown),
			EnterApproves: g.policy.EnterApproves && oneSafeAction,
			OffersAuto:    !anyBlocked && len(shown) == 1 && !g.AutoRuns(),
			OffersTell:    !anyBlocked && !g.policy.SharesOutput,
			OffersModel:   !offer.NoModel,
			OffersAlways:  len(shown) == 1 && g.canAllow(shown[0]),
		})
		if len(answer.Chosen) == 0 {
			answer = Answer{Decision: Decline, Chosen: []int{0}}
		}
		if err == nil && answer.Decision == Always {
			g.allow(shown[0])
			answer.Decision = Run
		}
		if err != nil || answer.Decision != Auto {
			return answer, err
		}
		*g.options.AutoRun = true
		g.record(Auto, "")
		if oneSafeAction {
			return Answer{Decision: Run, Chosen: answer.Chosen}, nil
		}
		if shown[0].NeedsConfining() {
			return answer, nil
		}
	}
}

// runInOrder stops at the first failure. An action that has come to mean more than it did when it was
// shown, perhaps by the doing of those before it, is put to the user again.
func (g *Gate) runInOrder(ctx context.Context, shown []Assessment, answer Answer, offer Offer) (Outcome, *Gate, error) {
	var (
		all  Outcome
		here = g
	)
	for _, index := range answer.Chosen {
		var (
			next Outcome
			err  error
		)
		if blocked := shown[index].Blocked; blocked != "" {
			return all, here, Blocked(blocked)
		}
		current := here.Assess(ctx, shown[index].Action)
		if current.goesBeyond(shown[index], all.Ran()) {
			again := Offer{Actions: []Action{current.Action}, Given: offer.Given, NoModel: offer.NoModel || all.Ran()}
			next, here, err = here.decide(ctx, again, true)
		} else {
			g.record(Run, current.Action.String())
			next, here, err = here.runApproved(ctx, current)
		}
		if answer.Decision == Tell {
			next.Private = false
		}
		all = all.followedBy(next)
		if err != nil || !next.Ran() || next.Status != 0 {
			return all, here, err
		}
	}
	return all, here, nil
}
