package term

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/base/lazy"
	"nacre/internal/base/worker"
)

// Loan is the terminal while it is borrowed from a shell, for which the user may be typing. Keys that
// are not an answer are kept, instead of being dropped.
type Loan struct {
	Typed []byte
	// Unasked is for a dialogue that the user did not start, until they answer in it. Any key typed
	// ahead ends it, and only a choice's Key is an answer, since its Word may be a command.
	Unasked bool
}

// ErrTypedOn ends a dialogue on a borrowed terminal, because the user is typing for the shell.
var ErrTypedOn = errors.New("the user has typed on")

var reports = lazy.Regexp(`\x1b\[(?:[?>][0-9;]*c|\d+;\d+R|[IO])|\x1b\]1[01];rgba?:[0-9a-fA-F/]*(?:\a|\x1b\\)`)

// WithoutReports drops from input what the terminal said rather than the user: changes of focus, and
// late answers to a shell's queries.
func WithoutReports(input []byte) []byte { return reports().ReplaceAll(input, nil) }

// Borrow keeps keys off the screen, and has questions follow loan, until giveBack is called. Ctrl-C
// interrupts, but no key can stop or quit nacre.
func (t *Terminal) Borrow(loan *Loan) (giveBack func()) {
	restore, err := t.Raw()
	if err != nil {
		return func() {}
	}
	t.setRaw(false)
	allowOnlyInterrupt(int(t.in.Fd()))
	t.control(ansi.SetModeBracketedPaste) // so that a paste cannot pass for an answer
	t.loan = loan
	return func() {
		t.control(ansi.ResetModeBracketedPaste)
		loan.Typed = append(loan.Typed, t.typed...)
		t.typed = nil
		t.loan = nil
		restore()
	}
}

// UntilTyped returns a context that any key ends, with ErrTypedOn. The terminal must be borrowed, and
// nothing else may read it before stop is called.
func (t *Terminal) UntilTyped(parent context.Context) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	var reading worker.Group
	if len(t.loan.Typed) > 0 {
		cancel(ErrTypedOn)
	}
	reading.Go(func() {
		keys := make([]byte, 4096)
		if n, _ := t.ReadKeys(ctx, keys); n > 0 {
			t.loan.Typed = append(t.loan.Typed, keys[:n]...)
			cancel(ErrTypedOn)
		}
	})
	return ctx, func() {
		cancel(nil)
		reading.Wait()
	}
}

// chooseOnLoan reads keys for as long as they could be an answer.
func (t *Terminal) chooseOnLoan(ctx context.Context, prompt []Span, onEnter Choice, choices []Choice) (Choice, error) {
	t.EndLine()
	t.discardTyped(ctx)
	if t.loan.Unasked && len(t.loan.Typed) > 0 {
		return No, ErrTypedOn
	}
	find := func(matches func(answer string) bool) int {
		takesWords := !t.loan.Unasked
		return slices.IndexFunc(choices, func(c Choice) bool {
			return matches(c.Key) || (takesWords && matches(c.Word))
		})
	}
	answered := func(choice Choice) Choice {
		t.typed = t.typed[1:] // the Enter
		t.loan.Unasked = false
		return choice
	}
	t.Print(t.fitQuestion(prompt...)...)
	defer t.EndLine()
	var line string
	for {
		if len(t.typed) == 0 {
			keys := make([]byte, 4096)
			n, err := t.ReadKeys(ctx, keys)
			t.typed = keys[:n]
			if err != nil {
				return No, err
			}
		}
		pressed := t.typed[0]
		chosen := find(func(answer string) bool { return strings.EqualFold(answer, line) })
		longer := strings.ToLower(line + string(pressed))
		couldBeAnswer := find(func(answer string) bool { return strings.HasPrefix(answer, longer) }) >= 0
		isEnter := pressed == '\r' || pressed == '\n'
		backsOut := len(t.typed) == 1 && (pressed == ansi.ESC || pressed == ansi.EOT)
		switch {
		case isEnter && line == "":
			return answered(onEnter), nil
		case isEnter && chosen >= 0:
			return answered(choices[chosen]), nil
		case backsOut && !t.loan.Unasked: // given that key, a shell would lose the next, or exit
			t.typed = nil
			return No, ErrTypedOn
		case pressed == ansi.DEL || pressed == ansi.BS:
			t.control(strings.Repeat("\b \b", min(len(line), 1)))
			line = line[:max(len(line)-1, 0)]
		case couldBeAnswer:
			line += string(pressed)
			t.Print(Plain.Text(string(pressed)))
		default:
			t.control(strings.Repeat("\b \b", len(line)))
			t.loan.Typed = append(t.loan.Typed, line...)
			return No, ErrTypedOn
		}
		t.typed = t.typed[1:]
	}
}
