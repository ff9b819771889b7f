package term

import (
	"errors"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"
	xterm "golang.org/x/term"

	"nacre/internal/safetext"
)

// This file fits the readline library to a Prompt.

// prepare readies the editor for one line. tidy gives the terminal back as it was before the line.
func (p *Prompt) prepare(initial string, tidy func()) {
	if p.editor == nil {
		p.editor = readline.NewShell()
		p.configure()
		p.bindKeys()
	}
	p.cursorRow = 0
	p.suspend = func() {
		fd := int(p.terminal.in.Fd())
		p.editor.Display.CursorBelowLine()
		tidy()
		suspend()
		_, _ = xterm.MakeRaw(fd)
		p.terminal.control(ansi.SetModeBracketedPaste)
		p.cursorRow = 0
		p.editor.Display.PrintPrimaryPrompt()
	}
	if !p.editor.Keymap.IsEmacs() {
		p.editor.Keymap.SetMain("vi-insert")
	}
	if initial != "" {
		p.editor.Line().Set([]rune(initial)...)
		p.editor.History.Accept(true, false, nil) // "accept and hold" is the editor's way to start with text
	}
}

func (p *Prompt) configure() {
	editor := p.editor
	// Without the first five, the editor drops accented letters, takes a pasted newline as Enter,
	// and hangs on a terminal that does not answer queries.
	for name, value := range map[string]bool{
		"convert-meta": false, "input-meta": true, "output-meta": true, "enable-bracketed-paste": true, "cursor-position-probe": false,
		"multiline-column": false, "echo-control-characters": false,
	} {
		_ = editor.Config.Set(name, value)
	}
	if p.Vi {
		editor.Keymap.SetMain("vi-insert")
	}
	editor.Prompt.Primary(func() string {
		// This is called before each redraw. The editor needs a spare row below its text, and
		// without querying the terminal it cannot make one at the bottom of the screen.
		text := *editor.Line()
		_, height := p.terminal.Size()
		if below := min(p.rows(string(text)), height-1) - p.cursorRow; below > 0 {
			p.terminal.control(strings.Repeat(ansi.Index, below) + ansi.CursorUp(below))
		}
		p.cursorRow = p.rows(string(text[:min(editor.Cursor().Pos(), len(text))])) - 1
		return p.terminal.render([]Span{p.label})
	})
	if p.Style != Plain {
		editor.SyntaxHighlighter = func(line []rune) string { return p.terminal.render([]Span{p.Style.Text(string(line))}) }
	}
	var lastPaste string
	editor.PasteTransformer = func(text string) string {
		lastPaste = p.fold(string(*editor.Line()), safetext.Prose(text).String())
		return lastPaste
	}
	editor.AcceptMultiline = func(line []rune) bool {
		typed := lastPaste == "" || !strings.HasSuffix(string(line), lastPaste)
		if last := len(line) - 1; p.Continues && typed && last >= 0 && line[last] == '\\' && editor.Cursor().Pos() > last {
			editor.Line().Cut(last, last+1)
			editor.Cursor().Set(last)
			return false
		}
		return true
	}
	editor.History.Add("history", recall{p})
}

func (p *Prompt) bindKeys() {
	editor := p.editor
	erase := editor.Keymap.Commands()["backward-delete-char"]
	editor.Keymap.Register(map[string]func(){
		"backward-delete-char": func() {
			for range max(p.folds.endingLabel(string((*editor.Line())[:editor.Cursor().Pos()])), 1) {
				erase()
			}
		},
		"complete": p.complete, // the library's own counts bytes for characters, and eats the line
		"new-line": func() { editor.Cursor().InsertAt('\n') },
		"suspend":  func() { p.suspend() },
	})
	// By default the arrows go straight to the history, and cannot reach the other lines of a text.
	moves := map[string]string{"previous-history": "up-line-or-history", "next-history": "down-line-or-history"}
	for keymap, binds := range editor.Config.Binds {
		for keys, bind := range binds {
			if move, ok := moves[bind.Action]; ok {
				_ = editor.Config.Bind(keymap, keys, move, false)
			}
		}
	}
	for _, keymap := range []string{"emacs", "vi-insert", "vi-command"} {
		_ = editor.Config.Bind(keymap, inputrc.Unescape(`\C-z`), "suspend", false)
		_ = editor.Config.Bind(keymap, ansi.BracketedPasteStart, "bracketed-paste-begin", false)
	}
	_ = editor.Config.Bind("emacs", "\x1b\r", "new-line", false)
}

// recall shows a Prompt's History to the editor, which must not add to it: it sees folded text.
type recall struct{ prompt *Prompt }

func (r recall) Write(string) (int, error) { return r.Len(), nil }

func (r recall) Len() int { return len(r.prompt.History.lines()) }

func (r recall) GetLine(position int) (string, error) {
	lines := r.prompt.History.lines()
	if position < 0 || position >= len(lines) {
		return "", errors.New("there is no such line")
	}
	return r.prompt.fold("", safetext.Prose(lines[position]).String()), nil
}

func (r recall) Dump() any { return r.prompt.History.lines() }
