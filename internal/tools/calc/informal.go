package calc

// This file holds the notation that people write and Python lacks. Each form is accepted where it has
// one reading, and refused where it has two.

import (
	"strings"

	"nacre/internal/base/lazy"
)

var thousandsPattern = lazy.Regexp(`^\d{1,3},\d{3}(?:$|[.e])`)

// atThousands reports whether the next token could be the comma of 1,234.
func (p *parser) atThousands() bool {
	comma, after := p.peek(0), p.peek(1)
	tight := comma.text == "," && !comma.spaced && !after.spaced
	return tight && thousandsPattern().MatchString(p.peek(-1).text+","+after.text)
}

// groupedNumeral consumes a numeral and, outside any call, its groups of thousands.
func (p *parser) groupedNumeral() string {
	text := p.peek(0).text
	for p.at++; p.calls == 0 && p.atThousands(); p.at += 2 {
		text += p.peek(1).text
	}
	return text
}

func (t token) startsValue() bool {
	opens := t.kind == symbol && strings.ContainsAny(t.text, "([√∛")
	return t.kind == numeral || t.kind == word || opens
}

// acceptTimes consumes the x of "3 x 4", but not that of "3x + 4".
func (p *parser) acceptTimes() bool { return p.peek(1).startsValue() && p.accept("x") }

// acceptImplied reports whether a factor follows without an operator, as in 2pi, 2(3+4) and 5% of 80.
// Divided says that the factor before it was a divisor.
func (p *parser) acceptImplied(divided bool) bool {
	if next := p.peek(0); next.kind == numeral || !next.startsValue() {
		return false
	}
	fractionOf := p.peek(-1).text != "%" && p.peek(0).text == "of" // 2/3 of 90
	if !fractionOf && (divided || p.openEnded == p.at) {
		if next := p.peek(0); next.kind == word && next.text != "of" {
			lookUp(next.text) // an unknown word is the greater mistake
		}
		panic(failf("multiplication without * is ambiguous after a division, power or root: add * or parentheses"))
	}
	p.accept("of")
	return true
}

// acceptPercent consumes a % that cannot be the remainder operator.
func (p *parser) acceptPercent() bool {
	sign, next := p.peek(0), p.peek(1)
	negativeFollows := next.text == "-" && !p.peek(2).spaced
	switch {
	case sign.text != "%":
		return false
	case next.text == "of" || next.text == "x":
	case sign.spaced || next.startsValue() || next.text == "~" || negativeFollows:
		return false
	case next.text == "+" || next.text == "-":
		panic(ambiguousPercent())
	}
	return p.accept("%")
}

// modulo is the remainder operator, once its divisor has been read. It refuses 50%-10%.
func (p *parser) modulo(x, y number) number {
	if p.peek(-1).text == "%" {
		panic(ambiguousPercent())
	}
	return p.mod(x, y)
}

// refuseAddedPercentage stops "200 + 10%", which is 220 to some and 200.1 to others, but not
// "1 + 10%", on which they agree. The term just read began at start, and x is what it is added to.
func (p *parser) refuseAddedPercentage(x number, start int) {
	if p.peek(-1).text != "%" {
		return
	}
	for _, t := range p.tokens[start:p.at] {
		if t.text == "*" || t.text == "/" || t.text == "x" { // 200 + 200*10% says what it is a share of
			return
		}
	}
	if p.compare(x, small(1)) != 0 {
		panic(ambiguousPercent())
	}
}

func ambiguousPercent() failure {
	return failf("%% is ambiguous beside + or -: " +
		"write a percentage as a decimal, as in 200 * 1.15, or a remainder as 7 %% (-3)")
}
