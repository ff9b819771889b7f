package term

import (
	"context"
	"time"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/term/key"
)

// Select asks a yes or no question about a preference, with arrows or a single key. It starts on
// Yes, so for anything that could do harm, use Confirm.
func (t *Terminal) Select(ctx context.Context, question string) (bool, error) {
	if !t.Capable() {
		return t.Confirm(ctx, question, Yes)
	}
	s := &selector{question: question, yes: true, lastLetter: &t.lastLetter}
	if err := t.question(ctx, s, "", "\r"+ansi.EraseLineRight); err != nil {
		return false, err
	}
	answer := No
	if s.yes {
		answer = Yes
	}
	t.Line(Plain.Line(question), Accent.Text(" "+answer.Word))
	return s.yes, nil
}

type selector struct {
	question string
	yes      bool
	// lastLetter is when a letter last answered such a question.
	lastLetter *time.Time
}

// habitualEnter is how soon after a letter an Enter belongs to that answer, and not to the next question.
const habitualEnter = 400 * time.Millisecond

func (s *selector) frame(out *Output, columns, _ int) string {
	option := func(word string, chosen bool) Span {
		if chosen {
			return Command.Text("  ❯ " + word)
		}
		return Dim.Text("    " + word)
	}
	options := []Span{option("Yes", s.yes), option("No", !s.yes)}
	line := append(Clip([]Span{Bold.Line(s.question)}, columns-1-Width(options...), "…"), options...)
	return "\r" + out.render(Clip(line, columns-1, "")) + ansi.EraseLineRight
}

func (s *selector) press(pressed key.Key) (done bool, err error) {
	switch pressed {
	case key.CtrlC:
		return false, errInterrupted
	case key.Left, key.Right, key.Up, key.Down, key.Tab, " ":
		s.yes = !s.yes
		return false, nil
	case "y", "Y", "n", "N":
		s.yes = pressed == "y" || pressed == "Y"
		*s.lastLetter = time.Now()
	case key.Escape, key.CtrlD:
		s.yes = false
	case key.Enter:
		isHabit := time.Since(*s.lastLetter) < habitualEnter
		*s.lastLetter = time.Time{}
		return !isHabit, nil
	default:
		return false, nil
	}
	return true, nil
}
