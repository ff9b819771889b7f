package secret

import (
	"iter"
	"strings"
)

// escapeSpellings are the escape character, and how JSON, programs, cat -v and syslog write it.
var escapeSpellings = [...]string{"\x1b", `\u001b`, `\u001B`, `\x1b`, `\x1B`, `\033`, `\e`, "^[", "#033"}

// nextColour returns the first control sequence in text, or an empty extent at its end.
func nextColour(text string) extent {
	const longestParameters = 64
	for at := 0; ; at++ {
		skipped := strings.IndexByte(text[at:], '[')
		if skipped < 0 {
			return extent{len(text), len(text)}
		}
		at += skipped
		if !oneOf(byteAt(text, at-1), "\x1bbB3e[") {
			continue
		}
		final := skipAny(upTo(text, at+longestParameters), at+1, "0123456789;:?")
		if !letter.at(text, final) {
			continue
		}
		for _, escape := range escapeSpellings {
			before, found := strings.CutSuffix(text[:at], escape)
			if !found {
				continue
			}
			if escape[0] == '\\' {
				before = strings.TrimRight(before, `\`) // doubled in a string inside a string
			}
			// To end a style, terminfo also resets the character set.
			before = strings.TrimSuffix(before, escape+"(B")
			return extent{len(before), skipAny(text, final+1, "\x0f")}
		}
	}
}

// colourRuns yields each stretch of plain text with the control sequence that follows it.
func colourRuns(text string) iter.Seq2[string, string] {
	return func(yield func(plain, code string) bool) {
		for rest := text; rest != ""; {
			code := nextColour(rest)
			if !yield(rest[:code.start], code.in(rest)) {
				return
			}
			rest = rest[code.end:]
		}
	}
}

// withoutColour returns text as it reads on a terminal.
func withoutColour(text string) string {
	if nextColour(text).start == len(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for plain := range colourRuns(text) {
		out.WriteString(plain)
	}
	return out.String()
}

// recoloured puts the control sequences of original into masked, which is its plain text with a
// placeholder for each span. One that stood inside a secret comes after the placeholder.
func recoloured(original, masked string, spans []span) string {
	var out strings.Builder
	out.Grow(len(original) + growthBy(spans))
	var plainAt, secretEnd, growth, copied int
	for plain, code := range colourRuns(original) {
		plainAt += len(plain)
		for len(spans) > 0 && spans[0].start < plainAt {
			secretEnd = spans[0].end
			growth += placeholderLength - (secretEnd - spans[0].start)
			spans = spans[1:]
		}
		maskedAt := max(plainAt, secretEnd) + growth
		out.WriteString(masked[copied:maskedAt])
		out.WriteString(code)
		copied = maskedAt
	}
	return out.String()
}
