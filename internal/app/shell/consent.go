package shell

import (
	"context"
	"maps"

	"nacre/internal/term"
)

// consented reports whether the user's commands and their output may go to the model, and whether
// that has been settled.
func (a *assistant) consented(ctx context.Context) (allowed, settled bool) {
	destination := a.agent.Client.PossibleDestinations(ctx)
	if destination == "" {
		return true, true
	}
	if a.consent == nil {
		a.consent, _ = a.Consent.Load()
	}
	allowed, settled = a.consent[destination]
	return allowed, settled
}

var notNow = term.Choice{Key: "l", Word: "later"}

func (a *assistant) askConsent(ctx context.Context) (bool, error) {
	destination := a.agent.Client.PossibleDestinations(ctx)
	a.terminal.Paragraph(term.Plain.Line("To find a fix, nacre would send the failed command, its output and " +
		"your last few commands to " + destination + ", with secrets masked."))
	answer, err := a.terminal.Choose(ctx, "Allow that from now on?", notNow, term.Yes, term.No, notNow)
	if err != nil || answer == notNow {
		return false, err
	}
	stored, _ := a.Consent.Load() // another shell may have added to it
	a.consent = map[string]bool{}
	maps.Copy(a.consent, stored)
	a.consent[destination] = answer == term.Yes
	a.Consent.Keep(a.consent)
	if answer == term.No {
		a.say("Nothing will be sent unasked. FIX() asks again.")
	}
	return answer == term.Yes, nil
}
