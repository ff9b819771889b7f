package lineedit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/base/safetext"
)

// buffer is text with a cursor, which is an offset between two characters as a reader sees them.
type buffer struct {
	text   string
	cursor int
}

func (b *buffer) insert(text string) {
	b.text = b.text[:b.cursor] + text + b.text[b.cursor:]
	b.cursor += len(text)
}

func (b *buffer) cut(from, to int) (removed string) {
	removed = b.text[from:to]
	b.text = b.text[:from] + b.text[to:]
	b.cursor = from
	return removed
}

func (b *buffer) before(at int) int { return safetext.LastCharacter(b.text[:at]) }

func (b *buffer) after(at int) int {
	character, _ := ansi.FirstGraphemeCluster(b.text[at:], ansi.GraphemeWidth)
	return at + len(character)
}

func (b *buffer) lineStart(at int) int { return strings.LastIndexByte(b.text[:at], '\n') + 1 }

func (b *buffer) lineEnd(at int) int { return b.skip(at, func(c rune) bool { return c != '\n' }) }

func (b *buffer) skip(at int, over func(rune) bool) int {
	return len(b.text) - len(strings.TrimLeftFunc(b.text[at:], over))
}

func (b *buffer) skipBack(at int, over func(rune) bool) int {
	return len(strings.TrimRightFunc(b.text[:at], over))
}

func (b *buffer) wordBefore() int { return b.skipBack(b.skipBack(b.cursor, not(isWord)), isWord) }

func (b *buffer) wordAfter() int { return b.skip(b.skip(b.cursor, not(isWord)), isWord) }

// runeAt returns the rune at an offset, or a space at the end of the text.
func (b *buffer) runeAt(at int) rune {
	c, _ := utf8.DecodeRuneInString(b.text[at:min(at+utf8.UTFMax, len(b.text))] + " ")
	return c
}

func isSpace(c rune) bool { return unicode.IsSpace(c) }

func isWord(c rune) bool { return c == '_' || unicode.In(c, unicode.L, unicode.M, unicode.N) }

func not(is func(rune) bool) func(rune) bool { return func(c rune) bool { return !is(c) } }
