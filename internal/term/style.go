package term

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/base/safetext"
)

// Style is a way of showing text. No colour is a background, and all but two are from the
// terminal's own palette, so they are readable on light and dark themes alike.
type Style struct {
	attributes uint16 // bit n stands for the SGR parameter n
	colour     uint8  // an SGR parameter, or 0 for the default
}

const (
	bold      = 1 << 1
	faint     = 1 << 2
	italic    = 1 << 3
	underline = 1 << 4
	struck    = 1 << 9
	// backticked is no parameter. It marks text whose backticks its colour stands for.
	backticked = 1 << 15

	red     = 31
	green   = 32
	yellow  = 33
	magenta = 35
	cyan    = 36
	blue    = 94 // the dark blue is lost on black
)

// midTone returns one of 256 colours to stand for a colour that most palettes make too pale for white.
// Each has a contrast of over 3 to 1 on both white and black, so the theme need not be asked for.
func midTone(colour uint8) (parameters string, isPale bool) {
	switch colour {
	case yellow:
		return "38;5;136", true
	case blue:
		return "38;5;32", true
	}
	return "", false
}

// The general styles.
var (
	Plain     = Style{}
	Bold      = Style{attributes: bold}
	Dim       = Style{attributes: faint}
	Italic    = Style{attributes: italic}
	Underline = Style{attributes: underline}
	Struck    = Style{attributes: struck}
	Accent    = Style{colour: cyan}
	Command   = Style{bold, cyan}
	Good      = Style{colour: green}
	Caution   = Style{colour: yellow}
	Bad       = Style{bold, red}
)

// The voices of a conversation.
var (
	User    = Style{colour: green}
	Model   = Style{bold, magenta}
	Tool    = Style{colour: yellow}
	Thought = Style{italic, blue}
)

// The parts of code.
var (
	Keyword = Style{colour: magenta}
	Quoted  = Style{colour: green}
	Literal = Style{colour: cyan}
	Name    = Style{colour: blue}
	Comment = Style{attributes: faint | italic}
	Removed = Style{colour: red}
)

// With returns s with other laid over it.
func (s Style) With(other Style) Style {
	return Style{s.attributes | other.attributes, cmp.Or(other.colour, s.colour)}
}

// enter writes the sequence that turns s on.
func (s Style) enter(out *strings.Builder, has256 bool) {
	separator := "\x1b["
	for parameter := range 10 {
		if s.attributes&(1<<parameter) != 0 {
			out.WriteString(separator + strconv.Itoa(parameter))
			separator = ";"
		}
	}
	if tone, isPale := midTone(s.colour); isPale && has256 {
		out.WriteString(separator + tone)
	} else if s.colour != 0 {
		out.WriteString(separator + strconv.Itoa(int(s.colour)))
	}
	out.WriteByte('m')
}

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

// Style returns the span's style.
func (s Span) Style() Style { return s.style }

func (s Span) String() string { return s.text.String() }

// Width returns the number of columns that spans take on one line.
func Width(spans ...Span) int {
	width := 0
	for _, span := range spans {
		width += ansi.StringWidth(span.String())
	}
	return width
}

// Clip returns as much of spans as fits in that many columns, ending in mark if it is not all.
func Clip(spans []Span, columns int, mark string) []Span {
	if Width(spans...) <= columns {
		return spans
	}
	var clipped []Span
	room := columns - ansi.StringWidth(mark)
	for _, span := range spans {
		if Width(span) > room {
			return append(clipped, span.style.Text(beginning(span.String(), room)+mark))
		}
		clipped = append(clipped, span)
		room -= Width(span)
	}
	return clipped
}

// beginning returns as much of text as fits in columns. ansi.Truncate takes a keycap emoji for a narrow digit.
func beginning(text string, columns int) string {
	end := 0
	for end < len(text) {
		cluster, width := ansi.FirstGraphemeCluster(text[end:], ansi.GraphemeWidth)
		columns -= width
		if columns < 0 {
			break
		}
		end += len(cluster)
	}
	return text[:end]
}

// Gap returns that many spaces, or none.
func Gap(columns int) Span { return Plain.Text(strings.Repeat(" ", max(columns, 0))) }
