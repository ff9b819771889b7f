package files

import (
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// matcher finds the lines that match a regular expression. Go's engine reads some tens of megabytes a
// second, so it is given only the lines that hold one of the literals that any match must hold.
type matcher struct {
	expression *regexp.Regexp
	literals   []string // none if any line may match
	// folds is set if the literals are in lower case, and are to be sought in text that is.
	folds bool
}

func newMatcher(expression *regexp.Regexp) matcher {
	m := matcher{expression: expression}
	if tree, err := syntax.Parse(expression.String(), syntax.Perl); err == nil {
		m.literals = m.required(tree.Simplify())
	}
	if m.folds {
		for i, literal := range m.literals {
			m.literals[i] = lowerASCII(make([]byte, len(literal)), literal)
		}
	}
	return m
}

// required returns strings of which each match of tree holds one, or nil.
func (m *matcher) required(tree *syntax.Regexp) (literals []string) {
	const mostLiterals = 24
	switch tree.Op {
	case syntax.OpLiteral:
		if tree.Flags&syntax.FoldCase != 0 {
			if slices.ContainsFunc(tree.Rune, func(r rune) bool { return r > unicode.MaxASCII }) {
				return nil
			}
			m.folds = true
		}
		return []string{string(tree.Rune)}
	case syntax.OpCapture, syntax.OpPlus:
		return m.required(tree.Sub[0])
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if found := m.required(part); shortest(found) > shortest(literals) {
				literals = found
			}
		}
	case syntax.OpAlternate:
		for _, choice := range tree.Sub {
			found := m.required(choice)
			literals = append(literals, found...)
			if found == nil || len(literals) > mostLiterals {
				return nil
			}
		}
	}
	return literals
}

func shortest(literals []string) int {
	if len(literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}

// lowerASCII returns text with its ASCII letters in lower case, in the memory of buffer. It takes eight
// bytes at a time.
func lowerASCII(buffer []byte, text string) string {
	const ones = 0x0101010101010101
	buffer = buffer[:copy(buffer, text)]
	rest := buffer
	for ; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		low := word & (0x7f * ones)
		isUpper := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) &^ word & (0x80 * ones)
		binary.LittleEndian.PutUint64(rest, word|isUpper>>2)
	}
	for i, c := range rest {
		if c >= 'A' && c <= 'Z' {
			rest[i] = c | 0x20
		}
	}
	return asString(buffer)
}

// linesWith calls visit with the start and end of each line of text that holds one of literals, or of
// every line if there are none. The line end is not included.
func linesWith(text string, literals []string, visit func(start, end int)) {
	next := slices.Repeat([]int{-1}, len(literals)) // where each literal comes next
	for from := 0; from < len(text); {
		at := from
		for i, literal := range literals {
			if next[i] < from {
				next[i] = indexFrom(text, literal, from)
			}
		}
		if len(literals) > 0 {
			at = slices.Min(next)
		}
		if at == len(text) {
			return
		}
		end := indexFrom(text, "\n", at)
		visit(from+strings.LastIndexByte(text[from:at], '\n')+1, end)
		from = end + 1
	}
}

// indexFrom returns len(text) if there is no such literal.
func indexFrom(text, literal string, from int) int {
	if at := strings.Index(text[from:], literal); at >= 0 {
		return from + at
	}
	return len(text)
}

// longestHit is how much is shown of a line that matches. Of a longer one, each match is shown in the
// middle of a part of that length.
const longestHit = 400

// find calls visit with each match in a block of lines, and its index there.
func (m matcher) find(lines string, visit func(shown string, index int)) {
	sought := lines
	if m.folds {
		block := blocks.Get().(*[blockSize]byte)
		defer blocks.Put(block)
		sought = lowerASCII(block[:], lines)
	}
	linesWith(sought, m.literals, func(start, end int) {
		line := strings.TrimSuffix(lines[start:end], "\r")
		if len(line) <= longestHit {
			if m.expression.MatchString(line) {
				visit(line, start)
			}
			return
		}
		covered := 0
		for _, match := range m.expression.FindAllStringIndex(line, -1) {
			if match[0] >= covered {
				from := max(match[0]-longestHit/2, 0)
				covered = min(from+longestHit, len(line))
				visit(line[from:covered], start+from)
			}
		}
	})
}
