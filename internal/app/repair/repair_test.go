package repair

import (
	"context"
	"errors"
	"testing"

	"nacre/internal/gate"
	"nacre/internal/testkit/want"
)

func TestWhenTheLoopEnds(t *testing.T) {
	var (
		failed   = gate.Outcome{Decision: gate.Run, Command: "make", Status: 2, Output: "broken"}
		passed   = gate.Outcome{Decision: gate.Run, Command: "make"}
		saidNo   = gate.Outcome{Decision: gate.Run, Command: "diff a b", Status: 1, Output: "< a"}
		timedOut = gate.Outcome{Decision: gate.Run, Command: "make", Status: 124, TimedOut: true}
		declined = gate.Outcome{Decision: gate.Decline}
	)
	for _, c := range want.Cases(t, map[string]struct {
		loop   Loop
		first  gate.Outcome
		offers []gate.Outcome // each must be asked for
		fixes  int
		err    error
	}{
		"at once after a success": {Loop{Limit: 3}, passed, nil, 0, nil},
		"at once after a no":      {Loop{Limit: 3}, saidNo, nil, 0, nil},
		"at once with no limit":   {Loop{}, failed, nil, 0, nil},
		"at a success":            {Loop{Limit: 3}, failed, []gate.Outcome{failed, passed}, 2, nil},
		"at a timeout":            {Loop{Limit: 3}, failed, []gate.Outcome{timedOut}, 1, nil},
		"at a refusal":            {Loop{Limit: 3}, failed, []gate.Outcome{failed, declined}, 1, nil},
		"at the limit":            {Loop{Limit: 2}, failed, []gate.Outcome{failed, failed}, 2, LimitError{2}},
		"after a requested fix":   {Loop{OffersFirst: true}, saidNo, []gate.Outcome{failed}, 1, nil},
		"counting that fix":       {Loop{OffersFirst: true, Limit: 1}, failed, []gate.Outcome{failed}, 1, LimitError{1}},
	}) {
		offered := 0
		c.loop.Offer = func(context.Context, Attempts) (gate.Outcome, error) {
			offered++
			if offered > len(c.offers) {
				return gate.Outcome{}, errors.New("one offer too many")
			}
			return c.offers[offered-1], nil
		}
		attempts, err := c.loop.Run(t.Context(), Attempts{c.first})
		want.Equal(t, err, c.err)
		want.Equal(t, [2]int{offered, len(attempts.Fixes())}, [2]int{len(c.offers), c.fixes})
	}
}

func TestAFixThatRanIsKeptAlongWithAnError(t *testing.T) {
	offer := func(context.Context, Attempts) (gate.Outcome, error) {
		return gate.Outcome{Decision: gate.Run, Command: "fix", Status: 2}, errors.New("its output was lost")
	}
	attempts, err := Loop{Offer: offer, Limit: 3}.Run(t.Context(), Attempts{{Command: "first", Status: 2}})
	want.Error(t, err, "lost")
	want.Equal(t, attempts.Commands(), []string{"first", "fix"})
}
