package approval

import (
	"context"
	"errors"
	"fmt"

	"nacre/internal/base/problem"
	"nacre/internal/base/safetext"
	"nacre/internal/gate"
	"nacre/internal/term"
)

// Show presents offer on standard output, and runs nothing.
func (d *Dialogue) Show(ctx context.Context, offer gate.Offer) error {
	show(d.streams.Out, d.Gate.Examine(ctx, offer))
	d.record("dry-run", "")
	return d.streams.Out.Err()
}

// Print writes the command alone to standard output, where it may well be run unread. So it
// refuses whatever would have needed the user's attention.
func (d *Dialogue) Print(ctx context.Context, offer gate.Offer) error {
	assessments := d.Gate.Examine(ctx, offer)
	if objection := objectionToPrinting(assessments); objection != "" {
		show(d.streams.Err, assessments)
		d.record("refused", "")
		return problem.WithHint(errors.New("nothing was printed: "+objection),
			"run it without --print to choose or edit, or word the task more exactly")
	}
	if missing := assessments[0].Missing; len(missing) > 0 {
		d.streams.Notice(notInstalled(missing))
	}
	command := assessments[0].Action.String()
	d.record("print", command)
	d.streams.Out.Line(term.Plain.Text(command))
	return d.streams.Out.Err()
}

func objectionToPrinting(assessments []gate.Assessment) string {
	first := assessments[0]
	_, isCommand := first.Action.(gate.Command)
	switch {
	case len(assessments) > 1:
		return fmt.Sprintf("the model gave %d commands to choose from", len(assessments))
	case !isCommand:
		return "an edit is not a command"
	case first.FromProse:
		return onlyMentioned
	case len(first.Blanks) > 0:
		return "the command has a placeholder to fill in"
	case first.Blocked != "":
		return first.Blocked
	case first.HasSecrets:
		return "the command needs one of your secrets"
	case safetext.Hides(first.Action.String()):
		return "the command holds hidden characters"
	}
	return ""
}
