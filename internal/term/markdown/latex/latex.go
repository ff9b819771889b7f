// Package latex writes mathematics in LaTeX as Unicode text. A formula is converted whole or not at
// all, since one with a part left out would say something else.
package latex

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Inline returns source on one line, with matrices as [1, 2; 3, 4].
func Inline(source string) (string, bool) {
	rows, ok := convert(source, true)
	return strings.Join(rows, ""), ok
}

// Display returns source as lines, with matrices, cases and aligned equations laid out.
func Display(source string) ([]string, bool) { return convert(source, false) }

func convert(source string, flat bool) ([]string, bool) {
	p := parser{rest: source, flat: flat}
	whole := p.grid(equations)
	for i, row := range whole {
		whole[i] = strings.TrimRight(row, " ")
	}
	return whole, !p.failed && p.rest == "" && strings.Join(whole, "") != ""
}

// deepest bounds the nesting of groups.
const deepest = 40

// parser reads a formula from left to right. After a failure it returns what it likes.
type parser struct {
	rest   string
	flat   bool // everything must be one row high
	depth  int
	failed bool
}

func (p *parser) fail() { p.failed, p.rest = true, "" }

// skipSpace reports whether there was any.
func (p *parser) skipSpace() bool {
	before := len(p.rest)
	p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	return len(p.rest) < before
}

// peek returns the next command or character.
func (p *parser) peek() string {
	if !strings.HasPrefix(p.rest, `\`) {
		_, size := utf8.DecodeRuneInString(p.rest)
		return p.rest[:size]
	}
	end := 1
	for end < len(p.rest) && isLetter(p.rest[end]) {
		end++
	}
	if end == 1 {
		_, size := utf8.DecodeRuneInString(p.rest[1:])
		end += size
	}
	return p.rest[:end]
}

func (p *parser) next() string {
	p.skipSpace()
	token := p.peek()
	p.rest = p.rest[len(token):]
	return token
}

// accept takes token if it comes next, and otherwise takes nothing.
func (p *parser) accept(token string) bool {
	before := p.rest
	if p.next() == token {
		return true
	}
	p.rest = before
	return false
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail()
	}
}

// sequence reads up to the end of the enclosing group, cell or pair of delimiters.
func (p *parser) sequence() []atom {
	var atoms []atom
	for {
		spaced := p.skipSpace()
		switch token := p.peek(); token {
		case "", "}", "&", `\\`, `\end`, `\right`:
			return atoms
		case "^", "_":
			atoms = p.script(atoms)
		default:
			read := p.atoms(true)
			if len(read) > 0 {
				read[0].afterSpace = spaced
			}
			atoms = append(atoms, read...)
		}
	}
}

// atoms reads one group, command or character, or a whole number if wholeNumber is set.
func (p *parser) atoms(wholeNumber bool) []atom {
	p.depth++
	if p.depth > deepest {
		p.fail()
	}
	defer func() { p.depth-- }()
	switch token := p.next(); {
	case token == "{":
		group := p.sequence()
		p.expect("}")
		if len(group) == 0 {
			return one(ordinary, "")
		}
		return group
	case token == "", len(token) == 1 && strings.ContainsAny(token, "}&^_$"):
		p.fail()
		return nil
	case token[0] == '\\':
		return p.command(token[1:])
	case wholeNumber && isDigit(token[0]):
		return one(ordinary, token+p.restOfNumber())
	default:
		return character(token)
	}
}

func (p *parser) restOfNumber() string {
	var number strings.Builder
	for {
		rest, separator := p.rest, ""
		for _, mark := range []string{".", ",", "{,}", "{.}"} {
			if after, found := strings.CutPrefix(p.rest, mark); found {
				rest, separator = after, strings.Trim(mark, "{}")
			}
		}
		if rest == "" || !isDigit(rest[0]) {
			return number.String()
		}
		number.WriteString(separator + rest[:1])
		p.rest = rest[1:]
	}
}

// argument reads the argument of a command that needs it on one row.
func (p *parser) argument() []atom {
	defer func(flat bool) { p.flat = flat }(p.flat)
	p.flat = true
	return p.atoms(false)
}

// verbatim reads the text between open and its matching end, if open comes next.
func (p *parser) verbatim(open, end byte) (string, bool) {
	if !p.accept(string(open)) {
		return "", false
	}
	for at, depth := 0, 0; at < len(p.rest); at++ {
		switch c := p.rest[at]; {
		case c == '\\':
			at++
		case c == open:
			depth++
		case c == end && depth > 0:
			depth--
		case c == end:
			text := p.rest[:at]
			p.rest = p.rest[at+1:]
			return text, true
		}
	}
	p.fail()
	return "", false
}

// braced reads an argument that is not mathematics.
func (p *parser) braced() string {
	text, found := p.verbatim('{', '}')
	if !found {
		p.fail()
	}
	return text
}

// nested converts source that was read verbatim.
func (p *parser) nested(source string) []atom {
	inner := parser{rest: source, flat: true, depth: p.depth}
	atoms := inner.sequence()
	if inner.failed || inner.rest != "" {
		p.fail()
	}
	return atoms
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
