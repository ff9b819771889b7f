package gate

import (
	"context"
	"errors"
	"fmt"

	"nacre/internal/base/problem"
	"nacre/internal/base/safetext"
	"nacre/internal/term"
)

// Show presents offer on standard output, and runs nothing.
func (g *Gate) Show(ctx context.Context, offer Offer) error {
	g.present(ctx, g.Streams.Out, offer)
	g.record("dry-run", "")
	return g.Streams.Out.Err()
}

// Print writes the command alone to standard output, where it may well be run unread. So it
// refuses whatever would have needed the user's attention.
func (g *Gate) Print(ctx context.Context, offer Offer) error {
	cards := g.examine(ctx, offer)
	objection := cards[0].objectionToPrinting()
	if len(cards) > 1 {
		objection = fmt.Sprintf("the model gave %d commands to choose from", len(cards))
	}
	if objection != "" {
		g.show(g.Streams.Err, cards)
		g.record("refused", "")
		return problem.WithHint(errors.New("nothing was printed: "+objection), "run it without --print to choose or edit, or word the task more exactly")
	}
	if missing := cards[0].missingNote(); missing != "" {
		g.Streams.Notice(missing)
	}
	g.record("print", cards[0].command)
	g.Streams.Out.Line(term.Plain.Text(cards[0].command))
	return g.Streams.Out.Err()
}

const onlyMentioned = "the command was picked out of the model's prose, which may only mention it"

func (c *card) objectionToPrinting() string {
	switch {
	case c.fromProse:
		return onlyMentioned
	case len(c.blanks) > 0:
		return "the command has a placeholder to fill in"
	case c.blocked != "":
		return c.blocked
	case c.runnable != c.command:
		return "the command needs one of your secrets"
	case safetext.Hides(c.command):
		return "the command holds hidden characters"
	}
	return ""
}
