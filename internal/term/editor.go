package term

import (
	"context"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/base/safetext"
	"nacre/internal/term/key"
	"nacre/internal/term/lineedit"
)

// Edit lets the user change text in a line editor, or in their own editor if it is taller than the
// screen, and returns the result. Hidden characters in text are replaced by their escapes. Ctrl-D
// on an empty line gives io.EOF.
func (t *Terminal) Edit(ctx context.Context, label, text string) (string, error) {
	text = safetext.Exact(text).String()
	if _, height := t.Size(); t.Capable() && strings.Count(text, "\n") >= height-2 {
		return t.EditExternally(ctx, text)
	}
	line, err := t.NewPrompt(PromptOptions{}).read(ctx, Accent.Text(label), text)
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
	// Typing is called for each key, and must not wait.
	Typing func()
}

// Prompt reads one line after another, with the earlier ones as its history.
type Prompt struct {
	PromptOptions
	terminal *Terminal
	editor   lineedit.Editor

	label      Span
	action     lineedit.Action // what ended the editing
	candidates []Span          // of the last key, if it was Tab
	drawn      drawnPrompt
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
	line, err := p.read(ctx, label, "")
	if err == nil {
		p.History.Add(line)
	}
	return line, err
}

// ReadVerbatim is Read for a line of some longer text: a backslash and a tab are only text, and the
// line is not added to the history.
func (p *Prompt) ReadVerbatim(ctx context.Context, label Span) (string, error) {
	return p.terminal.NewPrompt(PromptOptions{Vi: p.Vi, Style: p.Style}).read(ctx, label, "")
}

func (p *Prompt) read(ctx context.Context, label Span, initial string) (string, error) {
	t := p.terminal
	editor := &p.editor
	p.label = label
	t.EndLine()
	if !t.Capable() {
		return p.readPlainly(ctx, initial)
	}
	editor.History = p.History.lines()
	editor.Vi = p.Vi
	editor.Continues = p.Continues
	editor.Reset(initial)
	introducers := allIntroducers
	if p.Vi {
		introducers = viIntroducers
	}
	for {
		p.action = lineedit.None
		p.drawn = drawnPrompt{}
		if err := t.interact(ctx, p, introducers, "", p.lastFrame); err != nil {
			return "", err
		}
		switch p.action {
		case lineedit.Accept:
			return editor.Text(), nil
		case lineedit.Interrupt:
			return editor.Text(), errInterrupted
		case lineedit.EndOfInput:
			return "", io.EOF
		case lineedit.Suspend:
			suspend()
		case lineedit.ClearScreen:
			t.control(ansi.CursorHomePosition + ansi.EraseEntireScreen)
		case lineedit.OpenEditor:
			if text, err := t.EditExternally(ctx, editor.Text()); err == nil {
				editor.Replace(0, len(editor.Text()), text)
			} else {
				t.streams.Report(err)
			}
		}
	}
}

func (p *Prompt) press(pressed key.Key) (done bool, err error) {
	p.candidates = nil
	p.action = p.editor.Press(pressed)
	if p.Typing != nil && p.action == lineedit.None {
		p.Typing()
	}
	if p.action == lineedit.Complete {
		p.action = lineedit.None
		p.complete()
	}
	return p.action != lineedit.None, nil
}

// readPlainly serves a terminal that cannot edit in place: the text is retyped, or kept by Enter.
func (p *Prompt) readPlainly(ctx context.Context, initial string) (string, error) {
	if initial != "" {
		p.terminal.Paragraph(Plain.Text("Type the new text, or press Enter to keep it."))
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
