package calc

import "slices"

// parser computes as it reads, by recursive descent.
type parser struct {
	*machine
	tokens    []token
	at        int // the next token
	depth     int
	calls     int // argument lists now open
	openEnded int // where the latest exponent or radical ended
}

func parse(m *machine, tokens []token) number {
	if tokens[0].kind == end {
		panic(failf("the expression is empty"))
	}
	p := parser{machine: m, tokens: tokens}
	x := p.expression()
	if p.peek(0).kind != end {
		panic(p.unexpected("an operator"))
	}
	return x
}

// peek returns the token so many places after the next one. Out of range there are only ends.
func (p *parser) peek(offset int) token {
	if at := p.at + offset; at >= 0 && at < len(p.tokens) {
		return p.tokens[at]
	}
	return token{kind: end}
}

// accept consumes the next token if it is one of texts.
func (p *parser) accept(texts ...string) bool {
	found := slices.Contains(texts, p.peek(0).text)
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(closer string) {
	if !p.accept(closer) {
		panic(p.unexpected(`"` + closer + `"`))
	}
}

func (p *parser) unexpected(wanted string) failure {
	switch next := p.peek(0); {
	case next.kind == end:
		return failf("syntax error: the expression ends where %s is expected", wanted)
	case next.text == ",":
		return failf("syntax error: unexpected comma; write numbers as 1234.5, with a decimal point and no separators")
	default:
		return failf("syntax error: found %.40q where %s is expected", next.text, wanted)
	}
}

func (p *parser) expression() number { return p.bits(0) }

// bits reads the bitwise operators from the given level of precedence upward.
func (p *parser) bits(level int) number {
	levels := [][]string{{"|"}, {"^"}, {"&"}, {"<<", ">>"}}
	if level == len(levels) {
		return p.sum()
	}
	x := p.bits(level + 1)
	for p.accept(levels[level]...) {
		operator := p.peek(-1).text
		x = p.bitwise(operator, x, p.bits(level+1))
	}
	return x
}

func (p *parser) sum() number {
	x := p.product()
	for p.accept("+", "-") {
		operator := p.peek(-1).text
		start := p.at
		y := p.product()
		p.refuseAddedPercentage(x, start)
		if operator == "-" {
			y = y.neg()
		}
		x = p.add(x, y)
	}
	return x
}

func (p *parser) product() number {
	x := p.signed()
	divided := false
	for {
		apply, divides := p.mul, true
		switch {
		case p.accept("/"):
			apply = p.div
		case p.accept("//"):
			apply = p.floorDiv
		case p.accept("%", "mod"):
			apply = p.modulo
		case p.accept("*") || p.acceptTimes() || p.acceptImplied(divided):
			divides = false
		default:
			return x
		}
		x = apply(x, p.signed())
		divided = divides
	}
}

// signed reads a power with its prefix operators. Every recursion passes through it.
func (p *parser) signed() number {
	p.depth++
	if p.depth > maxDepth {
		panic(failf("the expression is nested too deeply: the limit is %d levels", maxDepth))
	}
	defer func() { p.depth-- }()
	switch {
	case p.accept("+"):
		return p.signed()
	case p.accept("-"):
		return p.signed().neg()
	case p.accept("~"):
		return p.sub(small(-1), whole(p.integer(p.signed(), "the operand of ~")))
	case p.accept("√"):
		return p.sqrt(p.operand())
	case p.accept("∛"):
		return p.cbrt(p.operand())
	}
	x := p.suffixed()
	if p.accept("**") {
		return p.pow(x, p.operand())
	}
	return x
}

// operand reads an exponent or what is under a radical, and notes if no bracket shows where it ends.
func (p *parser) operand() number {
	x := p.signed()
	if p.peek(-1).text != ")" {
		p.openEnded = p.at
	}
	return x
}

func (p *parser) suffixed() number {
	x := p.primary()
	for {
		switch next := p.peek(0); {
		case p.accept("!"):
			if p.accept("!") {
				panic(failf("!! is ambiguous: for the factorial of a factorial, write (n!)!"))
			}
			x = p.factorial(x)
		case p.accept("°"), p.peek(-1).kind == numeral && p.accept("deg", "degree", "degrees"):
			x = p.radians(x)
		case p.acceptPercent():
			x = p.div(x, small(100))
		case next.kind == superscript:
			p.at++
			x = p.pow(x, parse(p.machine, scan(lowered(next.text))))
		default:
			return x
		}
	}
}

func (p *parser) primary() number {
	switch next := p.peek(0); {
	case next.kind == numeral:
		return p.literal(p.groupedNumeral())
	case next.kind == word:
		p.at++
		f := lookUp(next.text)
		if f.most == 0 {
			return f.apply(p.machine, nil)
		}
		if !p.accept("(") {
			panic(failf("%s is a function: write %[1]s(...)", next.text))
		}
		return f.call(p.machine, next.text, p.arguments(")"))
	case p.accept("("):
		x := p.expression()
		p.expect(")")
		return x
	case p.accept("["):
		if items := p.arguments("]"); len(items) == 1 {
			return items[0]
		}
		panic(failf("a list needs a function, as in sum([1, 2])"))
	}
	panic(p.unexpected("a number"))
}

// arguments reads up to and including closer. A list, as in sum([1, 2]), stands for its items.
func (p *parser) arguments(closer string) []number {
	p.calls++
	defer func() { p.calls-- }()
	var values []number
	if closer == ")" && p.accept("[") {
		values = p.arguments("]")
		p.expect(closer)
		return values
	}
	var tight, loose bool
	for p.peek(0).text != closer {
		values = append(values, p.expression())
		if p.peek(0).text != "," {
			break
		}
		tight = tight || p.atThousands()
		loose = loose || p.peek(1).spaced
		p.at++
	}
	if tight && loose { // as in sum(1,200, 3,400)
		panic(failf("the commas are ambiguous: " +
			"inside a call, leave out thousands separators and put a space after each comma"))
	}
	p.expect(closer)
	return values
}
