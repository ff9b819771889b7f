// Package repair is the one loop that follows a failure: offer a fix, and if that is run and fails in
// turn, offer another. A front end says where its fixes come from, and words how the loop ended.
package repair

import (
	"context"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/gate"
	"nacre/internal/gate/repo"
	"nacre/internal/sh/fix"
)

// Attempts is a command, followed by each fix that has been run for it. It is never empty.
type Attempts []gate.Outcome

// Last returns the latest attempt.
func (a Attempts) Last() gate.Outcome { return a[len(a)-1] }

// Fixes returns the attempts after the first.
func (a Attempts) Fixes() []gate.Outcome { return a[1:] }

// Commands returns what has been tried.
func (a Attempts) Commands() []string {
	var commands []string
	for _, attempt := range a {
		commands = append(commands, attempt.Command)
	}
	return commands
}

// Loop offers fixes until one succeeds, none is run, or the limit is reached.
type Loop struct {
	// Offer takes a fix for the last attempt to the gate. It returns a zero Outcome if it has none.
	Offer func(context.Context, Attempts) (gate.Outcome, error)
	// Limit is the most fixes that are run for one command.
	Limit int
	// OffersFirst has the first fix offered whatever the Limit and the failure, as when the user asks for one.
	OffersFirst bool
}

// LimitError reports that the last fix which the limit allows has failed too.
type LimitError struct{ Repairs int }

func (e LimitError) Error() string { return "still failing after " + amount.Of(e.Repairs, "repair") }

// Run returns attempts with each fix that was run added, even along with an error.
func (l Loop) Run(ctx context.Context, attempts Attempts) (Attempts, error) {
	for {
		repairs := len(attempts.Fixes())
		switch {
		case l.OffersFirst && repairs == 0:
		case l.Limit == 0 || !Worthwhile(attempts.Last()):
			return attempts, nil
		case repairs >= l.Limit:
			return attempts, LimitError{repairs}
		}
		outcome, err := l.Offer(ctx, attempts)
		if outcome.Ran() {
			attempts = append(attempts, outcome)
		}
		if err != nil || !outcome.Ran() {
			return attempts, err
		}
	}
}

// Worthwhile reports whether a command has failed in a way that calls for a fix. It has not if its status
// is the user's doing, or is an answer in itself. Status 1 with no output counts as one from any program.
func Worthwhile(outcome gate.Outcome) bool {
	const closedPipe = 141
	stopped := outcome.TimedOut || outcome.Interrupted || outcome.Status == closedPipe
	silentNo := outcome.Status == 1 && strings.TrimSpace(outcome.Output) == ""
	return outcome.Status != 0 && !stopped && !silentNo && !outcome.AnsweredNo()
}

// Offline finds fixes without a model.
type Offline struct {
	Gate *gate.Gate
	// Names and History are as in [fix.Failure].
	Names, History func() []string
}

// Suggest returns an offer for the last attempt, and why it is made. It never repeats an attempt.
func (o Offline) Suggest(attempts Attempts) (offer gate.Offer, why string, found bool) {
	workspace, failed := o.Gate.Workspace(), attempts.Last()
	suggestion, found := fix.Suggest(fix.Failure{
		Command: failed.Command, Output: failed.Output, Status: failed.Status,
		Shell: workspace.Shell.Name, Dir: workspace.Dir, Home: workspace.Home(), Path: workspace.Getenv("PATH"),
		Names: o.Names, History: o.History, Git: repo.Names,
	})
	repeats := func(tried string) bool { return o.Gate.Shell().Same(suggestion.Command, tried) }
	if !found || slices.ContainsFunc(attempts.Commands(), repeats) {
		return gate.Offer{}, "", false
	}
	offer = gate.Offer{Actions: gate.Commands(suggestion.Command), Given: failed.Command, NoModel: true}
	return offer, suggestion.Why, true
}
