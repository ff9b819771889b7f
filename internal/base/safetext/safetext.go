// Package safetext makes text inert on a terminal: it cannot move the cursor, set the title,
// write the clipboard or reorder what is around it.
//
// Prose works one character at a time, so a stream may be converted in pieces.
package safetext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text is a string that is safe to write to a terminal. Only this package can make one.
type Text struct{ inert string }

func (t Text) String() string { return t.inert }

// Prose keeps lines and tabs, shows other control characters as their pictures (␛), and drops
// carriage returns and bidi overrides.
func Prose(s string) Text { return Text{strings.Map(proseRune, s)} }

// File is Prose that keeps the carriage return of each CRLF, for text that may be saved. A stream must not
// be cut between the two.
func File(s string) Text {
	lines := strings.Split(s, "\r\n")
	for i, line := range lines {
		lines[i] = Prose(line).inert
	}
	return Text{strings.Join(lines, "\r\n")}
}

func proseRune(r rune) rune {
	const controlPictures, deletePicture = 0x2400, '␡'
	switch {
	case r >= ' ' && r < 0x7f, r == '\n', r == '\t':
		return r
	case r == '\r', isBidiOverride(r):
		return -1
	case r < ' ':
		return controlPictures + r
	case r == 0x7f:
		return deletePicture
	case unicode.IsControl(r):
		return utf8.RuneError
	}
	return r
}

func isBidiOverride(r rune) bool {
	return (r >= 0x202a && r <= 0x202e) || (r >= 0x2066 && r <= 0x2069)
}

// Line is Prose on a single line, with each run of white space as one space.
func Line(s string) Text { return Prose(strings.Join(strings.Fields(s), " ")) }

// JSON returns encoded JSON with the characters that JSON allows raw, but a terminal acts on,
// written as escapes. It decodes to the same value.
func JSON(encoded []byte) Text {
	var out strings.Builder
	out.Grow(len(encoded))
	for _, r := range string(encoded) {
		if proseRune(r) == r {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return Text{out.String()}
}

// Exact shows every character of s, those that would be invisible as escapes (\r, \x1b, \u202e).
// It is for text that the user is asked to approve.
func Exact(s string) Text {
	var out strings.Builder
	previous := ' '
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\r':
			out.WriteString(`\r`)
		case size == 1 && (r == utf8.RuneError || isHidden(previous, r)):
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case !isHidden(previous, r):
			out.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&out, `\U%08x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
		previous = r
		s = s[size:]
	}
	return Text{out.String()}
}

// Name is Exact on a single line, for the name of a file.
func Name(s string) Text {
	return Text{strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(Exact(s).inert)}
}

// Hides reports whether s holds a character that a reader would not see as it is.
func Hides(s string) bool { return Exact(s).inert != s }

func isHidden(previous, r rune) bool {
	const (
		nonJoiner    = 0x200c
		joiner       = 0x200d
		emojiStyle   = 0xfe0f
		brailleBlank = 0x2800
	)
	switch r {
	case '\n', '\t', ' ':
		return false
	case nonJoiner, joiner, emojiStyle:
		// Emoji and several scripts are spelt with these; only after ASCII do they disguise a word.
		return previous < utf8.RuneSelf || previous == r || !unicode.IsGraphic(previous)
	case brailleBlank:
		return true
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Z, unicode.Variation_Selector,
		unicode.Other_Default_Ignorable_Code_Point)
}
