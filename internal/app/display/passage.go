package display

import (
	"strings"

	"nacre/internal/base/safetext"
	"nacre/internal/term"
	"nacre/internal/term/markdown"
)

// passage is one unbroken stretch of reasoning or of text. The zero passage is closed.
type passage struct {
	out      *term.Output
	style    term.Style
	renderer *markdown.Renderer // nil if the text is shown as it was written
	held     string             // a carriage return, until it is known whether it ends a line
}

// Draws reports whether Markdown that goes to out is drawn.
func (d Display) Draws(out *term.Output) bool { return d.Markdown && out.Capable() }

func (d Display) open(out *term.Output, options markdown.Options) passage {
	opened := passage{out: out, style: options.Base}
	options.Unstyled = !out.Styled()
	if d.Draws(out) {
		out.EndLine()
		opened.renderer = markdown.New(options)
	}
	return opened
}

func (p *passage) write(text string) {
	switch {
	case p.renderer != nil:
		columns, _ := p.out.Size()
		p.out.Draw(p.renderer.Write(text, columns))
	case p.out.IsTerminal():
		p.out.Print(p.style.Text(text))
	default:
		text = p.held + text
		p.held = text[len(strings.TrimSuffix(text, "\r")):]
		p.out.Print(p.style.Span(safetext.File(text)))
	}
}

func (p *passage) close() {
	if p.renderer != nil {
		columns, _ := p.out.Size()
		p.out.Draw(p.renderer.Close(columns), term.Draft{})
	} else if p.out != nil {
		p.out.EndLine()
	}
}
