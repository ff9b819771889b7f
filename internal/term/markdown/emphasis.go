package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nacre/internal/term"
)

// longestEmphasis is how far to look for the closing marks before going by what is likely.
const longestEmphasis = 200

// emphasis is the marks that opened it: *, **, _, __ or ~~.
type emphasis string

func (e emphasis) style() term.Style {
	switch {
	case e[0] == '~':
		return term.Struck
	case len(e) == 2:
		return term.Bold
	}
	return term.Italic
}

// flanks says what a run of marks can do between two characters, where 0 is the edge of the line.
// Unlike in CommonMark, stars that are doubled do not mind punctuation beside them, as Chinese and
// Japanese text needs, and a single star inside a word or a formula, as in 2*3*4, is only a star.
func flanks(before rune, marks string, after rune) (opens, closes bool) {
	blank := func(c rune) bool { return c == 0 || unicode.IsSpace(c) }
	inWord := func(c rune) bool { return isAlphanumeric(c) && (c < 0x2e80 || marks[0] == '_') }
	opens, closes = !blank(after), !blank(before)
	switch {
	case marks == "~", len(marks) > 3, marks[0] == '~' && len(marks) > 2:
		return false, false
	case marks[0] == '_' || marks == "*":
		inPathOrFormula := strings.ContainsRune(")]/.*$", before) || strings.ContainsRune(".,;:/)]", after)
		opens = opens && !inWord(before) && !inPathOrFormula
		closes = closes && !inWord(after) && !strings.ContainsRune("(/", before)
	case marks[0] == '*':
		power := (inWord(before) || before == ')') && (unicode.IsDigit(after) || after == '(' || after == '-')
		endsPhrase := strings.ContainsRune(".,;:", after) && (inWord(before) || strings.ContainsRune("/)]", before))
		opens = opens && !power && after != '/' && !endsPhrase
	}
	return opens, closes
}

func (r *Renderer) emphasis(text string, beyond horizon) (used int) {
	line := lineView(text, longestEmphasis, beyond)
	marks := line.text[:runLength(line.text)]
	rest := line.text[len(marks):]
	if rest == "" && line.growing() {
		return 0
	}
	in := &r.inline
	opens, closes := flanks(in.previous, marks, firstRune(rest))
	if closed := in.close(marks, closes); closed > 0 {
		return closed
	}
	if rest == "" && line.beyond == guessed {
		return len(marks)
	}
	if !opens || len(in.open) > 4 {
		return r.literal(marks)
	}
	switch end := closingMarks(line, marks); {
	case end == 0 && line.growing():
		return 0
	case end > 0 && marks == "__" && isDunder(line.text[:end]):
		return r.literal(line.text[:end])
	case end == 0 && line.beyond != guessed && (!line.capped || !likelyEmphasis(in.previous, marks, rest)):
		return r.literal(marks)
	}
	in.open = append(slices.Clip(in.open), emphasis(marks[:min(len(marks), 2)]))
	if len(marks) == 3 {
		in.open = append(in.open, emphasis(marks[2:]))
	}
	return len(marks)
}

// close ends the open emphases that marks match, innermost first, and returns how many marks that took.
func (in *inline) close(marks string, allowed bool) (used int) {
	for i, open := range slices.Backward(in.open) {
		rest := marks[used:]
		splitsPair := len(rest) == 2 && len(open) != 2
		if allowed && strings.HasPrefix(rest, string(open)) && !splitsPair {
			in.open = slices.Concat(in.open[:i], in.open[i+1:])
			used += len(open)
		}
	}
	return used
}

// closingMarks returns where the run that closes marks ends in line, or 0 if none has been seen.
func closingMarks(line view, marks string) int {
	text := line.text
	for at := len(marks); at < len(text); {
		if text[at] != marks[0] {
			length := protectedLength(text[at:])
			if line.growing() && mayBeProtected(text[at:], length) {
				return 0
			}
			at += max(length, 1)
			continue
		}
		run := text[at : at+runLength(text[at:])]
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		at += len(run)
		if at == len(text) && line.growing() {
			return 0
		}
		pairs := len(run) == len(marks) || len(run) == 3 || len(marks) == 3
		if _, closes := flanks(before, run, firstRune(text[at:])); closes && pairs {
			return at
		}
	}
	return 0
}

// mayBeProtected reports whether more text could change the protectedLength of text.
func mayBeProtected(text string, length int) bool {
	switch text[0] {
	case '`':
		return length == runLength(text) || length == len(text)
	case '$':
		_, known := dollarFormula(view{text: text})
		return !known
	case '\\':
		return text[:length] == `\` || text[:length] == `\(`
	}
	return false
}

// likelyEmphasis guesses about marks whose close is out of sight. A wrong yes would lose them, so it
// is kept to what models do write: a long bold passage, or a line in italics.
func likelyEmphasis(before rune, marks, rest string) bool {
	return marks[0] != '~' && (before == 0 || (before == ' ' && marks == "**" && !strings.HasPrefix(rest, "kw")))
}

// isDunder reports whether text is a name such as __init__, which is far likelier than one word in
// bold written that way.
func isDunder(text string) bool { return strings.Trim(text, "_abcdefghijklmnopqrstuvwxyz") == "" }

func firstRune(text string) rune {
	if text == "" {
		return 0
	}
	first, _ := utf8.DecodeRuneInString(text)
	return first
}
