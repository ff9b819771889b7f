// Package highlight colours source code as it arrives. It knows comments, strings, numbers and
// keywords, which is as much as can be told without looking far ahead or ever going back.
package highlight

import (
	"strings"

	"nacre/internal/term"
)

// Lexer follows one block of code. A copy goes on independently. The zero Lexer colours nothing.
type Lexer struct {
	language *language
	inside   *region // the comment or string that is open
	previous byte    // the last byte of the line so far, or 0
	started  bool    // the line has more than indentation
	lineWide term.Style
}

// For returns the Lexer for a code fence's label.
func For(label string) Lexer { return Lexer{language: find(strings.ToLower(label))} }

// Next returns the style and length of the token that begins text, which is all that has arrived of
// the current line; whole says that no more will. The length is 0 if that depends on what follows.
func (l *Lexer) Next(text string, whole bool) (term.Style, int) {
	style, length := l.token(text, whole)
	if length > 0 {
		l.previous = text[length-1]
		l.started = l.started || strings.Trim(text[:length], " \t-") != ""
	}
	return style, length
}

// EndLine must be called at the end of each line.
func (l *Lexer) EndLine() {
	if l.inside != nil && !l.inside.multiline {
		l.inside = nil
	}
	l.previous, l.started = 0, false
}

func (l *Lexer) token(text string, whole bool) (term.Style, int) {
	switch {
	case l.language == nil:
		return term.Plain, len(text)
	case l.language.diff:
		if l.previous == 0 {
			l.lineWide = diffStyle(text[0])
		}
		return l.lineWide, len(text)
	case l.inside != nil:
		style := l.inside.style
		return style, l.restOfRegion(text, whole)
	case text[0] == ' ' || text[0] == '\t':
		return term.Plain, len(text) - len(strings.TrimLeft(text, " \t"))
	}
	for i := range l.language.regions {
		switch region := &l.language.regions[i]; {
		case text[0] != region.open[0] || !region.follows(l.previous):
		case !whole && len(text) < len(region.open) && strings.HasPrefix(region.open, text):
			return term.Plain, 0
		case strings.HasPrefix(text, region.open):
			return l.enter(region, text, whole)
		}
	}
	return l.word(text, whole)
}

func diffStyle(first byte) term.Style {
	switch first {
	case '+':
		return term.Quoted
	case '-':
		return term.Removed
	case '@':
		return term.Literal
	}
	return term.Plain
}

// enter opens region, unless a little looking ahead shows it to be something else.
func (l *Lexer) enter(region *region, text string, whole bool) (term.Style, int) {
	if region.within > 0 {
		ahead := text[:min(len(text), region.within)]
		end := region.end(ahead[len(region.open):]) + len(region.open) + len(region.close)
		closed := end <= len(ahead)
		switch {
		case !whole && end >= len(ahead) && len(ahead) < region.within:
			return term.Plain, 0
		case region.character && !closed: // a lifetime, or a transpose
			return term.Plain, len(region.open)
		case !region.character && end < len(ahead) && ahead[end] == ':':
			return term.Name, end
		}
	}
	l.inside = region
	return region.style, len(region.open)
}

func (l *Lexer) restOfRegion(text string, whole bool) int {
	region := l.inside
	end := region.end(text)
	switch {
	case region.close != "" && strings.HasPrefix(text[end:], region.close):
		l.inside = nil
		return end + len(region.close)
	case whole:
		return len(text)
	}
	return end
}

func (l *Lexer) word(text string, whole bool) (term.Style, int) {
	language := l.language
	length := 1
	sigil := strings.IndexByte(language.sigils, text[0]) >= 0
	if !sigil && !inWord(text[0]) {
		if text[0] == '\\' { // what is escaped opens nothing
			length = 2
			if len(text) < 2 && !whole {
				return term.Plain, 0
			}
		}
		return term.Plain, min(length, len(text))
	}
	number := text[0] >= '0' && text[0] <= '9'
	const longest = 256 // so that a run of hex is not scanned afresh with each piece
	if len(text) > longest {
		text, whole = text[:longest], true
	}
	continues := func(c byte) bool {
		return inWord(c) || (number && c == '.') || strings.IndexByte(language.joiners, c) >= 0
	}
	for length < len(text) && continues(text[length]) {
		length++
	}
	word, after := text[:length], text[length:]
	if !whole && (after == "" || (after == " " && language.keyed)) {
		return term.Plain, 0
	}
	if language.anyCase {
		word = strings.ToLower(word)
	}
	style, reserved := language.reserved[word]
	assigns := strings.HasPrefix(after, ":") || strings.HasPrefix(strings.TrimPrefix(after, " "), "=")
	switch {
	case sigil, language.keyed && !l.started && assigns:
		return term.Name, length
	case number:
		return term.Literal, length
	case reserved && l.previous != '.' && l.previous != '-' && l.previous != '/':
		return style, length
	case strings.HasPrefix(after, "("):
		return term.Name, length
	}
	return term.Plain, length
}

func inWord(c byte) bool {
	return c == '_' || c >= 0x80 || (c >= '0' && c <= '9') || (c|0x20 >= 'a' && c|0x20 <= 'z')
}
