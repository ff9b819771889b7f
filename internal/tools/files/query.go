package files

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nacre/internal/tools/web"
)

// query is what a question is about. Each term has a bit: first the figures, and then the stems.
type query struct {
	// figures are the words with a digit, such as an id or a time, which a line's shape does not show.
	figures []string
	stems   []string
}

// The bits above those of the terms.
const (
	mostTerms = 24
	alarming  = 1 << mostTerms
	heading   = alarming << 1
)

func newQuery(question string) (q query) {
	const leastBytes, mostFigures = 3, 6
	hasDigit := func(word string) bool { return strings.ContainsAny(word, "0123456789") }
	for word := range strings.FieldsSeq(strings.ToLower(question)) {
		word = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		isNew := len(q.figures) < mostFigures && !slices.Contains(q.figures, word)
		if hasDigit(word) && len(word) >= leastBytes && isNew {
			q.figures = append(q.figures, word)
		}
	}
	for _, stem := range web.Stems(question) {
		if len(stem) >= leastBytes && !hasDigit(stem) && len(q.figures)+len(q.stems) < mostTerms {
			q.stems = append(q.stems, stem)
		}
	}
	return q
}

// figuresIn returns the bits of the figures that stand in a line, which is in lower case, and not inside
// a longer number.
func (q query) figuresIn(line string) (terms uint32) {
	isDigit := func(at int) bool { return at >= 0 && at < len(line) && wordBytes[line[at]] == digit }
	for i, figure := range q.figures {
		for at := indexFrom(line, figure, 0); at < len(line); at = indexFrom(line, figure, at+1) {
			if !isDigit(at-1) && !isDigit(at+len(figure)) {
				terms |= 1 << i
				break
			}
		}
	}
	return terms
}

var (
	alarms      = [...]string{"err", "fatal", "panic", "exception", "fail", "warn", "crit", "killed", "denied", "traceback"}
	definitions = [...]string{"# ", "## ", "### ", "func ", "type ", "class ", "def ", "fn ", "pub ", "export ", "chapter "}
)

// termsIn returns the bits of the stems in a line, with alarming and heading. buffer must be as long as the line.
func (q query) termsIn(buffer []byte, line string) (terms uint32) {
	if utf8.RuneCountInString(line) == len(line) {
		line = lowerASCII(buffer, line)
	} else {
		line = web.Fold(line)
	}
	for i, stem := range q.stems {
		if strings.Contains(line, stem) {
			terms |= 1 << (len(q.figures) + i)
		}
	}
	if slices.ContainsFunc(alarms[:], func(word string) bool { return strings.Contains(line, word) }) {
		terms |= alarming
	}
	if slices.ContainsFunc(definitions[:], func(word string) bool { return strings.HasPrefix(line, word) }) {
		terms |= heading
	}
	return terms
}
