package gate

import (
	"context"
	"slices"
	"strconv"

	"nacre/internal/term"
)

// actions are the answers that neither run nor decline. Their words are Decisions.
var actions = []term.Choice{
	{Key: "p", Word: string(preview)},
	{Key: "e", Word: string(edit)},
	{Key: "r", Word: string(Revise)},
	{Key: "x", Word: string(Explain)},
	{Key: "c", Word: string(Copy)},
}

var autoChoice = term.Choice{Key: "a", Word: string(auto)}

// ask returns the user's decision and the index of the card it is about. It deals with the answers
// that leave the offer as it is.
func (g *Gate) ask(ctx context.Context, terminal *term.Terminal, cards []card) (Decision, int, error) {
	for {
		decision, chosen, err := choose(ctx, terminal, cards, !*g.AutoRun)
		switch c := cards[chosen]; {
		case err != nil:
		case decision == auto:
			*g.AutoRun = true
			g.record(auto, "")
			terminal.Paragraph(term.Dim.Text("From now on, commands that are read-only or writes run without a question."))
			if c.unattended() {
				return Run, chosen, nil
			}
			terminal.Paragraph(term.Caution.Text("! this one still needs your y"))
			continue
		case decision == preview:
			g.record(preview, c.command)
			if err = g.previewAtPrompt(ctx, terminal, c); err == nil {
				continue
			}
		}
		return decision, chosen, err
	}
}

func choose(ctx context.Context, terminal *term.Terminal, cards []card, offerAuto bool) (Decision, int, error) {
	question, onEnter := "Run it?", term.No
	var numbers, runs []term.Choice
	for i, c := range cards {
		numbers = append(numbers, term.Choice{Key: strconv.Itoa(i + 1), Word: strconv.Itoa(i + 1)})
		if c.blocked == "" {
			runs = append(runs, numbers[i])
		}
	}
	switch {
	case len(runs) == 0:
		question = "What now?"
	case len(cards) > 1:
		question = "Run which?"
	case cards[0].unattended():
		runs, onEnter = []term.Choice{term.Yes}, term.Yes
	default:
		runs = []term.Choice{term.Yes}
	}

	choices := append(slices.Clone(runs), term.No)
	if offerAuto && len(cards) == 1 && len(runs) == 1 {
		choices = append(choices, autoChoice)
	}
	answer, err := terminal.Choose(ctx, question, onEnter, append(choices, actions...)...)
	switch {
	case err != nil || answer == term.No:
		return Decline, 0, err
	case slices.Contains(runs, answer):
		return Run, max(slices.Index(numbers, answer), 0), nil
	case len(cards) == 1:
		return Decision(answer.Word), 0, nil
	}
	number, err := terminal.Choose(ctx, "Which one?", numbers[0], numbers...)
	if err != nil || number == term.No {
		return Decline, 0, err
	}
	return Decision(answer.Word), slices.Index(numbers, number), nil
}
