package display

import (
	"nacre/internal/markdown"
	"nacre/internal/term"
)

// passage is one unbroken stretch of reasoning or of text. The zero passage is closed.
type passage struct {
	out      *term.Output
	style    term.Style
	renderer *markdown.Renderer // nil if the text is shown as it was written
}

func (d Display) open(out *term.Output, options markdown.Options) passage {
	opened := passage{out: out, style: options.Base}
	options.Unstyled = !out.Styled()
	if d.Markdown && out.Capable() {
		out.EndLine()
		opened.renderer = markdown.New(options)
	}
	return opened
}

func (p passage) write(text string) {
	if p.renderer == nil {
		p.out.Print(p.style.Text(text))
		return
	}
	columns, _ := p.out.Size()
	p.out.Draw(p.renderer.Write(text, columns))
}

func (p passage) close() {
	if p.renderer != nil {
		columns, _ := p.out.Size()
		p.out.Draw(p.renderer.Close(columns), term.Draft{})
	} else if p.out != nil {
		p.out.EndLine()
	}
}
