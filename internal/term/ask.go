package term

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	xterm "golang.org/x/term"
)

// Ask shows prompt and returns the line typed in answer, trimmed. Keys typed before the prompt
// appeared are dropped, so they cannot answer it. Ctrl-D gives io.EOF.
func (t *Terminal) Ask(ctx context.Context, prompt ...Span) (string, error) {
	if t.unhush != nil {
		t.unhush()
		defer t.Hush()
	}
	t.EndLine()
	t.discardTyped(ctx)
	line, err := t.readLine(ctx, t.fitQuestion(prompt...)...)
	return strings.TrimSpace(line), err
}

func (t *Terminal) readLine(ctx context.Context, prompt ...Span) (string, error) {
	t.Print(prompt...)
	var line []byte
	buffer := make([]byte, 4096)
	for !slices.Contains(line, '\n') {
		n, err := t.ReadKeys(ctx, buffer)
		if n > 0 && buffer[n-1] == ansi.ETX { // see FromShell
			err = errInterrupted
		}
		if err != nil {
			t.EndLine()
			return "", err
		}
		line = append(line, buffer[:n]...)
	}
	t.noteLineEnded()
	return strings.TrimRight(ansi.Strip(string(line)), "\r\n"), nil
}

// Choice is one answer to a question. The user types its Key or its Word.
type Choice struct {
	Key, Word string
	// Hidden keeps it out of the question, which takes it all the same.
	Hidden bool
}

// The commonest choices.
var (
	Yes = Choice{Key: "y", Word: "yes"}
	No  = Choice{Key: "n", Word: "no"}
)

// Choose asks question until the answer is one of choices. A bare Enter gives onEnter, and Ctrl-D
// gives No.
func (t *Terminal) Choose(ctx context.Context, question string, onEnter Choice, choices ...Choice) (Choice, error) {
	var answers []Span
	for _, choice := range choices {
		if !choice.Hidden {
			answers = append(answers, choice.label(choice == onEnter)...)
		}
	}
	prompt := t.withAnswers(Bold.Text(question), append(answers, Accent.Text(" › ")))
	if t.loan != nil {
		return t.chooseOnLoan(ctx, prompt, onEnter, choices)
	}
	for {
		answer, err := t.Ask(ctx, prompt...)
		switch {
		case errors.Is(err, io.EOF):
			return No, nil
		case err != nil:
			return No, err
		case answer == "":
			return onEnter, nil
		}
		for _, choice := range choices {
			if strings.EqualFold(answer, choice.Key) || strings.EqualFold(answer, choice.Word) {
				return choice, nil
			}
		}
		t.Paragraph(Dim.Text("Type one of the keys in brackets, then Enter."))
	}
}

// label shows the key inside its word, as in e[x]plain, and in capitals if it is the default.
func (c Choice) label(isDefault bool) []Span {
	before, after, _ := strings.Cut(c.Word, c.Key)
	key := c.Key
	if isDefault {
		key = strings.ToUpper(key)
	}
	return []Span{Plain.Text(" " + before), Accent.Text("[" + key + "]"), Plain.Text(after)}
}

// Confirm asks a yes or no question.
func (t *Terminal) Confirm(ctx context.Context, question string, onEnter Choice) (bool, error) {
	choice, err := t.Choose(ctx, question, onEnter, Yes, No)
	return choice == Yes, err
}

// AskSecret is Ask with nothing echoed.
func (t *Terminal) AskSecret(ctx context.Context, prompt string) (string, error) {
	t.EndLine()
	t.discardTyped(ctx)
	restore, err := t.Raw()
	if err != nil {
		return "", err
	}
	defer t.EndLine()
	defer restore()
	t.Print(t.fitQuestion(Bold.Text(prompt))...)
	secret, err := xterm.NewTerminal(secretKeys{ctx, t}, "").ReadPassword("")
	return strings.TrimSpace(secret), err
}

// secretKeys reads a raw terminal for AskSecret, and discards the echo.
type secretKeys struct {
	ctx      context.Context
	terminal *Terminal
}

func (k secretKeys) Read(p []byte) (int, error) {
	n, err := k.terminal.ReadKeys(k.ctx, p)
	if slices.Contains(p[:n], ansi.ETX) {
		return 0, errInterrupted
	}
	return n, err
}

func (secretKeys) Write(p []byte) (int, error) { return len(p), nil }
