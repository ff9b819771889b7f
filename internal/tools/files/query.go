package files

import (
	"math/bits"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"nacre/internal/tools/web"
)

// query is what a question is about. Each term has a bit: first the figures, and then the stems.
type query struct {
	// figures are the words with a digit, such as an id or a time, which a line's shape does not show.
	figures []string
	// words holds the stems, and then the alarms.
	words []string
	stems int
	// openings has, for each hash of three bytes, a bit for each word that begins with them. One pass over
	// a line then rules out most words, which is far quicker than a search for each.
	openings *[1 << openingBits]uint64
}

// The bits above those of the terms.
const (
	mostTerms = 24
	alarming  = 1 << mostTerms
	heading   = alarming << 1
)

const openingBits = 12

// openingHash takes three bytes, the first in the highest place, and ignores any above them.
func openingHash(bytes uint32) uint32 {
	const scatter = 2654435761
	return (bytes << 8) * scatter >> (32 - openingBits)
}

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
		if len(stem) >= leastBytes && !hasDigit(stem) && len(q.figures)+len(q.words) < mostTerms {
			q.words = append(q.words, stem)
		}
	}
	q.stems = len(q.words)
	q.words = append(q.words, alarms[:]...)
	q.openings = new([1 << openingBits]uint64)
	for i, word := range q.words {
		q.openings[openingHash(uint32(word[0])<<16|uint32(word[1])<<8|uint32(word[2]))] |= 1 << i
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
	alarms = [...]string{
		"err", "fatal", "panic", "exception", "fail", "warn", "crit", "killed", "denied", "traceback",
	}
	definitions = [...]string{
		"# ", "## ", "### ", "func ", "type ", "class ", "def ", "fn ", "pub ", "export ", "chapter ",
	}
)

// termsIn returns the bits of the stems in a line, with alarming and heading. buffer must be as long as the line.
func (q query) termsIn(buffer []byte, line string) (terms uint32) {
	line = fold(buffer, line)
	var (
		possible uint64
		recent   uint32
	)
	for i := range len(line) {
		recent = recent<<8 | uint32(line[i])
		possible |= q.openings[openingHash(recent)]
	}
	for ; possible != 0; possible &= possible - 1 {
		switch i := bits.TrailingZeros64(possible); {
		case !strings.Contains(line, q.words[i]):
		case i < q.stems:
			terms |= 1 << (len(q.figures) + i)
		default:
			terms |= alarming
		}
	}
	if slices.ContainsFunc(definitions[:], func(word string) bool { return strings.HasPrefix(line, word) }) {
		terms |= heading
	}
	return terms
}

// foldedLetters holds web.Fold of each character in the alphabets that have capitals or accents.
var foldedLetters = sync.OnceValue(func() []string {
	table := make([]string, 0x2000)
	for r := range table {
		table[r] = web.Fold(string(rune(r)))
	}
	return table
})

// fold is web.Fold a character at a time, which is many times faster. It writes over buffer.
func fold(buffer []byte, line string) string {
	if utf8.RuneCountInString(line) == len(line) {
		return lowerASCII(buffer, line)
	}
	table := foldedLetters()
	folded := buffer[:0]
	for _, r := range line {
		switch {
		case r < utf8.RuneSelf:
			folded = append(folded, table[r][0])
		case int(r) < len(table):
			folded = append(folded, table[r]...)
		default:
			folded = utf8.AppendRune(folded, r)
		}
	}
	return asString(folded)
}
