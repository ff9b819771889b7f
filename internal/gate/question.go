package gate

import (
	"context"
	"slices"
	"strconv"

	"nacre/internal/term"
)

// answer is a decision, with the cards that it is about.
type answer struct {
	Decision
	cards []int
}

// ask deals with the answers that leave the offer as it is, and returns any other.
func (g *Gate) ask(ctx context.Context, terminal *term.Terminal, cards []card, offer Offer) (answer, error) {
	for {
		given, err := g.choose(ctx, terminal, cards, offer)
		if err != nil {
			return given, err
		}
		switch c := cards[given.cards[0]]; given.Decision {
		case auto:
			*g.AutoRun = true
			g.record(auto, "")
			terminal.Paragraph(term.Dim.Text("From now on, commands that are read-only or writes run without a question."))
			if c.unattended() {
				return answer{Run, given.cards}, nil
			}
			terminal.Paragraph(term.Caution.Text("! this one still needs your y"))
		case view:
			g.view(terminal.Output, cards)
		case preview:
			g.record(preview, c.command)
			if err := g.previewAtPrompt(ctx, terminal, c); err != nil {
				return given, err
			}
		default:
			return given, nil
		}
	}
}

func choice(key string, decision Decision) term.Choice {
	return term.Choice{Key: key, Word: string(decision)}
}

func (g *Gate) choose(ctx context.Context, terminal *term.Terminal, cards []card, offer Offer) (answer, error) {
	var (
		all              []int
		numbers, choices []term.Choice
	)
	runnable := !slices.ContainsFunc(cards, func(c card) bool { return c.blocked != "" })
	offerIf := func(condition bool, more ...term.Choice) {
		if condition {
			choices = append(choices, more...)
		}
	}
	for i, c := range cards {
		all, numbers = append(all, i), append(numbers, term.Choice{Key: strconv.Itoa(i + 1), Word: strconv.Itoa(i + 1)})
		offerIf(len(cards) > 1 && c.blocked == "", numbers[i])
	}
	question, onEnter := "Run it?", term.No
	switch {
	case len(cards) > 1 && runnable:
		question = "Run all, or which?"
	case len(choices) > 0:
		question = "Run which?"
	case !runnable:
		question = "What now?"
	case cards[0].unattended() && g.Live == nil:
		onEnter = term.Yes
	}
	offerIf(runnable, term.Yes)
	offerIf(true, term.No)
	offerIf(runnable && len(cards) == 1 && !*g.AutoRun, choice("a", auto))
	offerIf(runnable && g.Live != nil, choice("t", tell))
	offerIf(g.Live != nil, choice("v", view))
	offerIf(true, choice("p", preview), choice("e", edit))
	offerIf(!offer.NoModel, choice("r", Revise), choice("x", Explain))
	offerIf(true, choice("c", Copy))

	chosen, err := terminal.Choose(ctx, question, onEnter, choices...)
	decision := Decision(chosen.Word)
	switch {
	case err != nil || chosen == term.No:
		return answer{Decline, all}, err
	case chosen == term.Yes:
		return answer{Run, all}, nil
	case slices.Contains(numbers, chosen):
		return answer{Run, []int{slices.Index(numbers, chosen)}}, nil
	case len(cards) == 1 || decision == tell || decision == view:
		return answer{decision, all}, nil
	}
	if chosen, err = terminal.Choose(ctx, "Which one?", numbers[0], numbers...); err != nil || chosen == term.No {
		return answer{Decline, all}, err
	}
	return answer{decision, []int{slices.Index(numbers, chosen)}}, nil
}
