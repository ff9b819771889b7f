package agent

import (
	"fmt"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/secret"
)

func (a *Agent) restoring() *secret.Stream {
	if a.DrawsMarkdown {
		return a.Masker.RestoringMarkdown()
	}
	return a.Masker.Restoring()
}

// ReportRestored accounts for the secrets in text of the model's that the user has been given. notify
// hears if any were put back. The error says that a placeholder stands where a secret should.
func (a *Agent) ReportRestored(text string, notify func(string)) error {
	restoration := a.Masker.Restoration(text)
	if restoration.Secrets > 0 && !a.Masker.SendsInClear {
		secrets := amount.Of(restoration.Secrets, "secret")
		notify("put " + secrets + " back into the answer (--no-restore keeps them out)")
	}
	if restoration.Left == nil {
		return nil
	}
	err := fmt.Errorf("the answer is not whole: %w", restoration.Left)
	return problem.WithHint(err, remedy(restoration.Left.Obstacle))
}

func remedy(obstacle secret.Obstacle) string {
	switch obstacle {
	case secret.NotHeld:
		return "attach the file that holds the secret again, or put it in yourself"
	case secret.Altered:
		return "ask again, or put the secret in yourself"
	case secret.InNewLink:
		return "check where the link leads, and only then put the secret in yourself"
	}
	return "put the secret in yourself, quoted for that place, or ask for it to be read from a variable"
}
