package highlight

import (
	"strings"

	"nacre/internal/term"
)

// region is a comment or a string.
type region struct {
	open, close string // with no close, it ends with the line
	style       term.Style
	multiline   bool
	escapes     bool // a backslash hides the next character
	afterSpace  bool // it opens only at the start of a word
	notInWord   bool // an apostrophe inside a word does not open it

	// within is how far to look for the close before opening. If character is set, the region does
	// not open without one. Otherwise a colon after the close makes the string a key.
	within    int
	character bool
}

func (r *region) follows(previous byte) bool {
	return (!r.afterSpace || previous <= ' ') && (!r.notInWord || !inWord(previous))
}

// end returns where the close begins in text, or where it may be beginning, or else len(text).
func (r *region) end(text string) int {
	for at := 0; r.close != "" && at < len(text); at++ {
		switch rest := text[at:]; {
		case rest[0] == r.close[0] && (strings.HasPrefix(rest, r.close) || strings.HasPrefix(r.close, rest)):
			return at
		case r.escapes && rest == `\`:
			return at
		case r.escapes && rest[0] == '\\':
			at++
		}
	}
	return len(text)
}

func lineComment(open string) region { return region{open: open, style: term.Comment} }

func blockComment(open, end string) region {
	return region{open: open, close: end, style: term.Comment, multiline: true}
}

func quoted(mark string) region {
	return region{open: mark, close: mark, style: term.Quoted, escapes: true}
}

func (r region) long() region {
	r.multiline = true
	return r
}

func (r region) raw() region {
	r.escapes = false
	return r
}
