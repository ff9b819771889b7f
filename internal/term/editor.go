package term

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/reeflective/readline"
	xterm "golang.org/x/term"

	"nacre/internal/problem"
	"nacre/internal/safetext"
)

// Edit lets the user change text in a line editor, or in their own editor if it is taller than the
// screen, and returns the result. Hidden characters in text are replaced by their escapes. Ctrl-D
// on an empty line gives io.EOF.
func (t *Terminal) Edit(ctx context.Context, label, text string) (string, error) {
	text = safetext.Exact(text).String()
	prompt := t.NewPrompt(PromptOptions{})
	prompt.label = Accent.Text(label)
	if _, height := t.Size(); t.Capable() && prompt.rows(text) >= height-1 {
		return t.EditExternally(ctx, text)
	}
	line, err := prompt.read(ctx, text)
	return strings.TrimSpace(line), err
}

// PromptOptions says how a Prompt behaves. All of it is optional.
type PromptOptions struct {
	History *History
	Vi      bool
	// Style is for what is typed.
	Style Style
	// Continues lets a backslash before Enter start another line.
	Continues bool
	// Complete is given the line up to the cursor when Tab is pressed.
	Complete func(line string) Completions
}

// Prompt reads one line after another, with the earlier ones as its history.
type Prompt struct {
	PromptOptions
	terminal *Terminal
	label    Span
	// The editor is kept from line to line, since it holds keys that were typed ahead.
	editor    *readline.Shell
	cursorRow int
	folds     folds
	suspend   func()
}

// NewPrompt returns a Prompt.
func (t *Terminal) NewPrompt(options PromptOptions) *Prompt {
	if options.History == nil {
		options.History = &History{}
	}
	return &Prompt{PromptOptions: options, terminal: t}
}

// Read shows label and returns the next line as it was typed. Ctrl-C gives what had been typed and
// an error with the status for an interrupt, and Ctrl-D on an empty line gives io.EOF.
func (p *Prompt) Read(ctx context.Context, label Span) (string, error) {
	p.label = label
	line, err := p.read(ctx, "")
	if err == nil {
		p.History.Add(line)
	}
	return line, err
}

// ReadVerbatim is Read for a line of some longer text: a backslash and a tab are only text, and the
// line is not added to the history.
func (p *Prompt) ReadVerbatim(ctx context.Context, label Span) (string, error) {
	defer func(options PromptOptions) { p.PromptOptions = options }(p.PromptOptions)
	p.label, p.Continues, p.Complete = label, false, nil
	return p.read(ctx, "")
}

func (p *Prompt) read(ctx context.Context, initial string) (string, error) {
	t := p.terminal
	if t.abandoned {
		return "", io.EOF
	}
	t.EndLine()
	if !t.Capable() {
		return p.readPlainly(ctx, initial)
	}
	modes, err := xterm.GetState(int(t.in.Fd()))
	if err != nil {
		return "", err
	}
	giveBack, err := t.lendStandardStreams()
	if err != nil {
		return p.readPlainly(ctx, initial)
	}
	defer giveBack()
	tidy := func() {
		_ = xterm.Restore(int(t.in.Fd()), modes)
		t.control(ansi.ResetModeBracketedPaste + ansi.SetCursorStyle(0) + "\n")
	}

	type outcome struct {
		line string
		err  error
	}
	finished := make(chan outcome, 1)
	p.prepare(initial, tidy)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				finished <- outcome{err: fmt.Errorf("%w: %v", ErrEditorFailed, cause)}
			}
		}()
		line, err := p.editor.Readline()
		finished <- outcome{line, err}
	}()
	select {
	case result := <-finished:
		if errors.Is(result.err, readline.ErrInterrupt) {
			result.err = problem.Exit(problem.StatusInterrupted)
		}
		if errors.Is(result.err, ErrEditorFailed) {
			p.editor = nil
		}
		return p.folds.open(result.line), result.err
	case <-ctx.Done():
		// The editor cannot be stopped, so undo what it did to the terminal and read no more from it.
		t.abandoned = true
		tidy()
		return "", context.Cause(ctx)
	}
}

// ErrEditorFailed is a fault in the line editor, after which the next line can still be read. One
// comes when Ctrl-X Ctrl-E leaves an empty file.
var ErrEditorFailed = errors.New("the line editor failed")

// readPlainly serves a terminal that cannot edit in place: the text is retyped, or kept by Enter.
func (p *Prompt) readPlainly(ctx context.Context, initial string) (string, error) {
	if initial != "" {
		p.terminal.Line(Plain.Text("Type the new text, or press Enter to keep it."))
	}
	ctx, stop := UntilInterrupted(ctx)
	defer stop()
	line, err := p.terminal.readLine(ctx, p.label)
	for err == nil && p.Continues && strings.HasSuffix(line, `\`) {
		var next string
		next, err = p.terminal.readLine(ctx, Gap(Width(p.label)))
		line = strings.TrimSuffix(line, `\`) + "\n" + next
	}
	if line == "" && err == nil {
		return initial, nil
	}
	return line, err
}

// rows returns the height of text in the editor, which indents each line by the label.
func (p *Prompt) rows(text string) int {
	const tabWidth = 5 // as the editor draws one
	columns, _ := p.terminal.Size()
	rows := 0
	for line := range strings.SplitSeq(text, "\n") {
		rows += 1 + (Width(p.label)+ansi.StringWidth(line)+tabWidth*strings.Count(line, "\t"))/columns
	}
	return rows
}
