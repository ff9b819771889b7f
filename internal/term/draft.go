package term

import (
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// draft is text at the end of the cursor's line that may yet be taken back. It is erased by moving
// left, never up or to a column, which holds even if the terminal has rewrapped its lines since.
type draft []Span

// Draw writes settled for good, and then next until the following write to the terminal replaces
// it. next must end before the last column of the line that it starts on. The output must be capable.
func (o *Output) Draw(settled, next []Span) {
	o.mu.Lock()
	defer o.mu.Unlock()
	spans := slices.Concat(settled, next)
	if rest, extends := o.screen.draft.continuedBy(spans); extends {
		spans, o.screen.draft = rest, nil
	}
	o.advance(settled)
	if text := o.screen.draft.erase() + o.render(spans); text != "" {
		o.write(text)
	}
	o.screen.draft = next
}

// erase forgets the draft, and returns the sequence that removes it from the screen.
func (d *draft) erase() string {
	width := Width(*d...)
	if *d = nil; width == 0 {
		return ""
	}
	return ansi.CursorBackward(width) + ansi.EraseLineRight
}

// continuedBy returns what follows the draft in spans, if they begin with it.
func (d draft) continuedBy(spans []Span) (rest []Span, ok bool) {
	rest = slices.Clone(spans)
	for _, shown := range d {
		for text := shown.String(); text != ""; {
			if len(rest) == 0 {
				return nil, false
			}
			next := rest[0].String()
			common := min(len(text), len(next))
			if text[:common] != next[:common] || rest[0].style != shown.style {
				return nil, false
			}
			if text = text[common:]; common == len(next) {
				rest = rest[1:]
			} else {
				rest[0] = rest[0].style.Text(next[common:])
			}
		}
	}
	return rest, true
}
