package calc

import (
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"

	"nacre/internal/base/lazy"
)

type kind int

const (
	symbol kind = iota
	numeral
	word
	superscript
	end
)

type token struct {
	kind   kind
	text   string // in lower case, and in its usual spelling
	spaced bool   // white space comes before it
}

// tokenPattern has a group for each kind from numeral to superscript. A numeral takes in some
// mistakes, such as 1.2.3 and 0b12, so that they are refused whole and not read as two things.
var tokenPattern = lazy.Regexp(`^(?:(0[xob][0-9a-f_.]+|\.?\d[\d_.]*(?:e[-+]?\d[\d_.]*|e\b)?)` +
	`|x[\d.]|(?:(?:math|numpy|np)\.)?([a-z_][a-z\d_]*|[πτφ])|(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)|\*\*|//|<<|>>|(?s:.))`)

// scan splits expression into tokens, of which the last is an end.
func scan(expression string) []token {
	rest := strings.NewReplacer("×", "*", "·", "*", "⋅", "*", "∗", "*", "÷", "/", "∕", "/", "⁄", "/",
		"−", "-", "–", "-").Replace(strings.ToLower(expression))
	// "2+2=" and "2+2=?" ask the same as "2+2", and so does a spreadsheet's "=2+2".
	rest = strings.TrimSuffix(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(rest), "?")), "=")
	rest = strings.TrimSpace(strings.TrimPrefix(rest, "="))
	var tokens []token
	for rest != "" {
		trimmed := strings.TrimLeftFunc(rest, unicode.IsSpace)
		match := tokenPattern().FindStringSubmatch(trimmed)
		next := token{symbol, match[0], len(trimmed) < len(rest)}
		for k := numeral; k <= superscript; k++ {
			if match[k] != "" {
				next.kind, next.text = k, match[k]
			}
		}
		length := len(match[0])
		if next.kind == symbol && next.text[0] == 'x' { // the x of 3x4
			next.kind, next.text = word, "x"
			length = 1
		}
		tokens = append(tokens, next)
		rest = trimmed[length:]
	}
	return append(tokens, token{kind: end})
}

// lowered spells a superscript in ordinary characters.
func lowered(text string) string {
	const raised, plain = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-"
	return strings.Map(func(r rune) rune {
		before, _, _ := strings.Cut(raised, string(r))
		return rune(plain[utf8.RuneCountInString(before)])
	}, text)
}

// literal is the value of a numeral.
func (m *machine) literal(text string) number {
	if n, ok := new(big.Int).SetString(text, 0); ok && strings.ContainsAny(text, "xob") {
		return whole(n)
	}
	if len(text) > 1 && text[0] == '0' && unicode.IsDigit(rune(text[1])) {
		panic(failf("%.40q has a leading zero: "+
			"leave out leading zeros and thousands separators, and write octal as 0o17", text))
	}
	// The exponent goes through pow, which checks its size first.
	digits, exponent, scaled := strings.Cut(text, "e")
	if !scaled {
		exponent = "0"
	}
	value, valueOK := new(big.Rat).SetString(digits)
	power, powerOK := new(big.Int).SetString(strings.ReplaceAll(exponent, "_", ""), 10)
	if !valueOK || !powerOK || strings.ContainsAny(text, "xob") {
		panic(failf("%.40q is not a valid number", text))
	}
	return m.mul(exactly(value), m.pow(small(10), whole(power)))
}
