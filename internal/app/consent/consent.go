// Package consent asks whether something may be sent to another machine, and remembers the answer.
package consent

import (
	"context"
	"maps"

	"nacre/internal/base/store"
	"nacre/internal/term"
)

// Answers is what the user has said, by subject. Several processes may share its file.
type Answers struct {
	File store.Memo[map[string]bool]

	// unsaved has this process's own answers, which hold even if the file cannot be written.
	unsaved map[string]bool
}

// Of reports whether the user allows subject, and whether they have said.
func (a *Answers) Of(subject string) (allowed, settled bool) {
	if allowed, settled = a.unsaved[subject]; !settled {
		stored, _ := a.File.Load()
		allowed, settled = stored[subject]
	}
	return allowed, settled
}

var later = term.Choice{Key: "l", Word: "later"}

// Ask explains what would be sent, and keeps the user's answer unless they put it off.
func (a *Answers) Ask(
	ctx context.Context, terminal *term.Terminal, subject, explanation string,
) (allowed, settled bool, err error) {
	terminal.Paragraph(term.Plain.Line(explanation))
	answer, err := terminal.Choose(ctx, "Allow that from now on?", later, term.Yes, term.No, later)
	if err != nil || answer == later {
		return false, false, err
	}
	if a.unsaved == nil {
		a.unsaved = map[string]bool{}
	}
	a.unsaved[subject] = answer == term.Yes
	stored, _ := a.File.Load()
	all := map[string]bool{}
	maps.Copy(all, stored)
	all[subject] = answer == term.Yes
	a.File.Keep(all)
	return answer == term.Yes, true, nil
}
