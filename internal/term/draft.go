package term

import (
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// Draft is text at the end of the cursor's line that may yet be taken back. It must fit on the line.
type Draft struct {
	Spans     []Span
	Column    int // where it starts, counting from 0
	FillsLine bool
}

// Draw writes settled for good, and then next until the following write to the terminal replaces
// it. The output must be capable.
func (o *Output) Draw(settled []Span, next Draft) {
	o.mu.Lock()
	defer o.mu.Unlock()
	spans := slices.Concat(settled, next.Spans)
	if rest, extends := o.screen.draft.continuedBy(spans); extends {
		spans = rest
		o.screen.draft = Draft{}
	}
	o.advance(settled)
	if text := o.screen.draft.erase() + o.render(spans); text != "" {
		o.write(text)
	}
	o.screen.draft = next
}

// erase forgets the draft, and returns the sequence that removes it from the screen. Moving left
// holds even if the terminal has rewrapped its lines since; but where the cursor is after the last
// column, terminals disagree.
func (d *Draft) erase() string {
	shown := *d
	*d = Draft{}
	width := Width(shown.Spans...)
	switch {
	case width == 0:
		return ""
	case shown.FillsLine:
		return ansi.CursorHorizontalAbsolute(shown.Column+1) + ansi.EraseLineRight
	}
	return ansi.CursorBackward(width) + ansi.EraseLineRight
}

// continuedBy returns what follows the draft in spans, if they begin with it.
func (d Draft) continuedBy(spans []Span) (rest []Span, ok bool) {
	rest = slices.Clone(spans)
	for _, shown := range d.Spans {
		for text := shown.String(); text != ""; {
			if len(rest) == 0 {
				return nil, false
			}
			next := rest[0].String()
			common := min(len(text), len(next))
			if text[:common] != next[:common] || (common > 0 && rest[0].style != shown.style) {
				return nil, false
			}
			text = text[common:]
			if common == len(next) {
				rest = rest[1:]
			} else {
				rest[0] = rest[0].style.Text(next[common:])
			}
		}
	}
	return rest, true
}
