package term

import "nacre/internal/safetext"

// Style is a way of showing text. The styles use the terminal's own palette, so they are readable
// on light and dark backgrounds alike.
type Style struct{ sgr string }

// The styles.
var (
	Plain   = Style{}
	Bold    = Style{"1"}
	Dim     = Style{"2"}
	Thought = Style{"2;3"}
	Accent  = Style{"36"}
	Command = Style{"1;36"}
	Good    = Style{"32"}
	Caution = Style{"33"}
	Bad     = Style{"1;31"}
)

// Span is inert text in one style.
type Span struct {
	style Style
	text  safetext.Text
}

// Span styles text that is already inert.
func (s Style) Span(text safetext.Text) Span { return Span{s, text} }

// Text styles prose, which may have several lines.
func (s Style) Text(text string) Span { return Span{s, safetext.Prose(text)} }

// Line styles text that must stay on one line.
func (s Style) Line(text string) Span { return Span{s, safetext.Line(text)} }
