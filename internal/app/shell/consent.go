package shell

import "context"

// consented reports whether the user's commands and their output may go to the model, and whether
// that has been settled.
func (a *assistant) consented(ctx context.Context) (allowed, settled bool) {
	destination := a.agent.Client.PossibleDestinations(ctx)
	if destination == "" {
		return true, true
	}
	return a.Tasks.Consent.Of(destination)
}

func (a *assistant) askConsent(ctx context.Context) (bool, error) {
	destination := a.agent.Client.PossibleDestinations(ctx)
	explanation := "To find a fix or answer a question, nacre would send your last few commands and " +
		"the output of the latest to " + destination + ", with secrets masked."
	allowed, settled, err := a.Tasks.Consent.Ask(ctx, a.terminal, destination, explanation)
	if settled && !allowed {
		a.say("Nothing will be sent unasked. FIX() asks again.")
	}
	return allowed, err
}
