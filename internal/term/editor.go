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
func (t *Terminal) Edit(ctx context.Context, prompt, text string) (string, error) {
	text = safetext.Exact(text).String()
	editor := t.NewPrompt(prompt)
	if _, height := t.Size(); t.capable() && editor.rows(text) >= height-1 {
		return t.editExternally(ctx, text)
	}
	return editor.read(ctx, text)
}

// Prompt reads one line after another, with the earlier ones as its history.
type Prompt struct {
	terminal *Terminal
	label    Span
	history  readline.History
}

// NewPrompt returns a Prompt that shows label.
func (t *Terminal) NewPrompt(label string) *Prompt {
	return &Prompt{terminal: t, label: Accent.Text(label), history: readline.NewInMemoryHistory()}
}

// Read returns the next line. Ctrl-C gives an error with the status for an interrupt, and Ctrl-D on
// an empty line gives io.EOF.
func (p *Prompt) Read(ctx context.Context) (string, error) { return p.read(ctx, "") }

func (p *Prompt) read(ctx context.Context, initial string) (string, error) {
	t := p.terminal
	if t.abandoned {
		return "", io.EOF
	}
	t.EndLine()
	if !t.capable() {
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

	type outcome struct {
		line string
		err  error
	}
	finished := make(chan outcome, 1)
	editor := p.newEditor(initial)
	go func() {
		defer func() { // it panics, for one, when Ctrl-X Ctrl-E leaves an empty file
			if cause := recover(); cause != nil {
				finished <- outcome{err: fmt.Errorf("the line editor failed: %v", cause)}
			}
		}()
		line, err := editor.Readline()
		finished <- outcome{line, err}
	}()
	select {
	case result := <-finished:
		if errors.Is(result.err, readline.ErrInterrupt) {
			return "", problem.Exit(problem.StatusInterrupted)
		}
		return strings.TrimSpace(result.line), result.err
	case <-ctx.Done():
		// The editor cannot be stopped, so undo what it did to the terminal and read no more from it.
		t.abandoned = true
		_ = xterm.Restore(int(t.in.Fd()), modes)
		t.control(ansi.ResetModeBracketedPaste + ansi.SetCursorStyle(0) + "\n")
		return "", context.Cause(ctx)
	}
}

// readPlainly serves a terminal that cannot edit in place: the text is retyped, or kept by Enter.
func (p *Prompt) readPlainly(ctx context.Context, initial string) (string, error) {
	if initial != "" {
		p.terminal.Line(Plain.Text("Type the new text, or press Enter to keep it."))
	}
	line, err := p.terminal.readLine(ctx, p.label)
	if line == "" && err == nil {
		return initial, nil
	}
	return line, err
}

func (p *Prompt) newEditor(initial string) *readline.Shell {
	editor := readline.NewShell()
	// Without these, the editor drops accented letters, takes a pasted newline as Enter, and
	// hangs on a terminal that does not answer queries.
	for name, value := range map[string]bool{
		"convert-meta": false, "input-meta": true, "output-meta": true,
		"enable-bracketed-paste": true, "cursor-position-probe": false,
	} {
		_ = editor.Config.Set(name, value)
	}
	// By default the arrows go straight to the history, and cannot reach the other lines of a text.
	moves := map[string]string{"previous-history": "up-line-or-history", "next-history": "down-line-or-history"}
	for keymap, binds := range editor.Config.Binds {
		for keys, bind := range binds {
			if move, ok := moves[bind.Action]; ok {
				_ = editor.Config.Bind(keymap, keys, move, false)
			}
		}
	}
	label := p.terminal.render([]Span{p.label})
	cursorRow := 0
	editor.Prompt.Primary(func() string {
		// This is called before each redraw. The editor needs a spare row below its text, and
		// without querying the terminal it cannot make one at the bottom of the screen.
		text := *editor.Line()
		_, height := p.terminal.Size()
		if below := min(p.rows(string(text)), height-1) - cursorRow; below > 0 {
			p.terminal.control(strings.Repeat(ansi.Index, below) + ansi.CursorUp(below))
		}
		cursorRow = p.rows(string(text[:min(editor.Cursor().Pos(), len(text))])) - 1
		return label
	})
	editor.PasteTransformer = func(text string) string { return safetext.Prose(text).String() }
	editor.History.Add("history", p.history)
	if initial != "" {
		editor.Line().Set([]rune(initial)...)
		editor.History.Accept(true, false, nil) // "accept and hold" is the editor's way to start with text
	}
	return editor
}

// rows returns the height of text in the editor, which indents each line by the label.
func (p *Prompt) rows(text string) int {
	columns, _ := p.terminal.Size()
	rows := 0
	for line := range strings.SplitSeq(text, "\n") {
		rows += 1 + (p.label.width()+ansi.StringWidth(line))/columns
	}
	return rows
}
