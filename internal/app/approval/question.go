package approval

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/secret"
	"nacre/internal/term"
)

// These answers only show more, so the gate never hears of them.
const (
	preview gate.Decision = "preview"
	view    gate.Decision = "view"
)

// Approve implements [gate.Approver].
func (u user) Approve(ctx context.Context, question gate.Question) (gate.Answer, error) {
	terminal := u.streams.Terminal()
	if terminal == nil {
		u.record("unanswered", "")
		return gate.Answer{}, u.nobodyToAsk(question.Assessments[0])
	}
	if question.AfterRefusal {
		return offerFreeRun(ctx, terminal, question)
	}
	for {
		answer, err := u.choose(ctx, terminal, question)
		if err != nil {
			return gate.Answer{}, err
		}
		chosen := question.Assessments[answer.Chosen[0]]
		switch answer.Decision {
		case view:
			showInFull(terminal.Output, question.Assessments)
		case preview:
			u.record(preview, chosen.Action.String())
			if err := u.previewAtPrompt(ctx, terminal, chosen); err != nil {
				return gate.Answer{}, err
			}
		default:
			answer.Text, err = u.followUp(ctx, terminal, answer.Decision, chosen)
			return answer, err
		}
	}
}

// followUp does what a decision needs of the terminal, and returns any text that the user typed for it.
func (u user) followUp(
	ctx context.Context, terminal *term.Terminal, decision gate.Decision, chosen gate.Assessment,
) (string, error) {
	command := chosen.Action.String()
	switch decision {
	case gate.Revise:
		return editLine(ctx, terminal, "change › ", "")
	case gate.Amend:
		return editLine(ctx, terminal, "edit › ", command)
	case gate.Copy:
		if err := terminal.Copy(command); err != nil {
			return "", err
		}
		if len(secret.Placeholders(command)) > 0 {
			u.streams.Notice("the copy has the placeholder, not your secret")
		}
	case gate.Auto:
		terminal.Paragraph(term.Dim.Text("From now on, nacre asks only about what is risky or cannot run confined."))
		if !chosen.Safe() && !chosen.NeedsConfining() {
			terminal.Paragraph(term.Caution.Text("! this one still needs your y"))
		}
	}
	return "", nil
}

// editLine returns "" if the user gives up on the line.
func editLine(ctx context.Context, terminal *term.Terminal, prompt, text string) (string, error) {
	line, err := terminal.Edit(ctx, prompt, text)
	gaveUp := errors.Is(err, io.EOF) || problem.Status(err) == problem.StatusInterrupted
	if gaveUp && ctx.Err() == nil {
		return "", nil
	}
	return line, err
}

// choose asks for a decision, and then for which action if that is not plain.
func (u user) choose(ctx context.Context, terminal *term.Terminal, question gate.Question) (gate.Answer, error) {
	var (
		all     []int
		numbers []term.Choice
	)
	for i := range question.Assessments {
		all = append(all, i)
		numbers = append(numbers, term.Choice{Key: strconv.Itoa(i + 1), Word: strconv.Itoa(i + 1)})
	}
	onEnter := term.No
	if question.EnterApproves {
		onEnter = term.Yes
	}
	text, choices := u.word(question, numbers)
	chosen, err := terminal.Choose(ctx, text, onEnter, choices...)
	for err == nil && chosen == listKeys {
		showKeys(terminal.Output, u.keysFor(question))
		chosen, err = terminal.Choose(ctx, text, onEnter, choices...)
	}
	decision := gate.Decision(chosen.Word)
	switch {
	case err != nil || chosen == term.No:
		return gate.Answer{Decision: gate.Decline, Chosen: all}, err
	case chosen == term.Yes:
		return gate.Answer{Decision: gate.Run, Chosen: all}, nil
	case slices.Contains(numbers, chosen):
		return gate.Answer{Decision: gate.Run, Chosen: []int{slices.Index(numbers, chosen)}}, nil
	case len(all) == 1 || decision == gate.Tell || decision == view:
		return gate.Answer{Decision: decision, Chosen: all}, nil
	}
	chosen, err = terminal.Choose(ctx, "Which one?", numbers[0], numbers...)
	if err != nil || chosen == term.No {
		return gate.Answer{Decision: gate.Decline, Chosen: all}, err
	}
	return gate.Answer{Decision: decision, Chosen: []int{slices.Index(numbers, chosen)}}, nil
}

// word returns the text of a question, and its answers.
func (u user) word(question gate.Question, numbers []term.Choice) (text string, choices []term.Choice) {
	several := len(question.Assessments) > 1
	runnable := true
	verb := "Run"
	for i, assessed := range question.Assessments {
		if assessed.Blocked != "" {
			runnable = false
		} else if several {
			choices = append(choices, numbers[i])
		}
		switch assessed.Action.(type) {
		case gate.Edit:
			verb = "Write"
		case gate.Read:
			verb = "Read"
		}
	}
	switch {
	case several && runnable:
		text = "Run all, or which?"
	case len(choices) > 0:
		text = "Run which?"
	case !runnable:
		text = "What now?"
	default:
		text = verb + " it?"
	}
	if runnable {
		choices = append(choices, term.Yes)
	}
	choices = append(choices, term.No)
	for _, key := range u.keysFor(question) {
		choices = append(choices, key.choice())
	}
	return text, append(choices, listKeys)
}

func errNoTerminal(cause string) error {
	return errors.New("not run: " + cause + ", and there is no terminal to ask on")
}

func (u user) nobodyToAsk(first gate.Assessment) error {
	if first.FromProse {
		return problem.With(errNoTerminal(onlyMentioned),
			"run it on a terminal, or word the task more exactly", problem.StatusNotRun)
	}
	cause := "it needs your approval"
	if _, isCommand := first.Action.(gate.Command); !isCommand {
		return u.nobodyToAskAboutFile(first)
	}
	if first.Blocked != "" { // a terminal would not help
		return gate.Blocked(first.Blocked)
	}
	if u.Gate.AutoRuns() {
		cause = fmt.Sprintf("--yes does not cover a command that is %s", first.Risk.Level)
		if first.Unconfinable != "" {
			cause += " and cannot run confined"
		}
	}
	return problem.With(errNoTerminal(cause),
		"run it on a terminal, or take the command with --print", problem.StatusNotRun)
}

func (u user) nobodyToAskAboutFile(assessed gate.Assessment) error {
	advice := "run it on a terminal"
	_, isRead := assessed.Action.(gate.Read)
	if assessed.Safe() {
		advice += ", or pass --yes"
	} else if isRead {
		advice += ", or attach the file with -f"
	}
	return problem.With(errNoTerminal("it needs your approval"), advice, problem.StatusNotRun)
}

// ApproveUnprotected implements [gate.Approver].
func (u user) ApproveUnprotected(ctx context.Context, shortfall gate.Shortfall) (bool, error) {
	causes := [...]string{
		gate.NoCheckpoint:     "there is no checkpoint, so it could not be undone",
		gate.LessThanForecast: "the checkpoint holds less than expected",
		gate.NotAllCovered:    "undo cannot cover all that it changes",
	}
	terminal := u.streams.Terminal()
	if terminal == nil {
		const hint = "the cause is above, and the limits are under [undo] in the config; " +
			"`nacre run --yes` goes ahead regardless"
		return false, problem.With(errNoTerminal(causes[shortfall]), hint, problem.StatusNotRun)
	}
	terminal.Paragraph(term.Caution.Text("! " + causes[shortfall]))
	return terminal.Confirm(ctx, "Run it anyway?", term.No)
}
