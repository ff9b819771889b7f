package latex

import (
	"strings"
	"unicode/utf8"
)

// command reads the arguments of the named command, and returns what it stands for.
func (p *parser) command(name string) []atom {
	if symbol, known := symbols()[name]; known {
		return one(symbol.class, symbol.text)
	}
	if mark, known := accents()[name]; known {
		return p.accent(mark)
	}
	switch name {
	case "frac", "dfrac", "tfrac", "cfrac":
		return p.fraction()
	case "binom", "dbinom", "tbinom":
		return one(ordinary, "C("+line(p.argument())+", "+line(p.argument())+")")
	case "sqrt":
		return p.root()
	case "begin":
		return p.environment()
	case "left":
		return p.delimited()
	case "text", "textrm", "textbf", "textit", "texttt", "textsf", "textnormal", "mbox", "emph":
		return one(ordinary, p.prose(p.braced()))
	case "operatorname":
		p.accept("*")
		return one(function, line(p.argument()))
	case "mathrm", "mathbf", "mathit", "mathsf", "mathtt", "boldsymbol", "bm", "pmb",
		"mathop", "mathbin", "mathrel", "smash":
		return asWord(p.argument())
	case "mathbb", "Bbb":
		return one(ordinary, doubleStruck.restyle(line(p.argument())))
	case "mathcal", "mathscr":
		return one(ordinary, calligraphic.restyle(line(p.argument())))
	case "mathfrak":
		return one(ordinary, fraktur.restyle(line(p.argument())))
	case "boxed":
		return []atom{{box: beside(box{"[ "}, set(p.atoms(false)), box{" ]"})}}
	case "pmod":
		return one(ordinary, " (mod "+line(p.argument())+")")
	case "tag":
		return one(ordinary, "   ("+p.prose(p.braced())+")")
	case "not":
		return p.negation()
	case "substack":
		return p.nested(strings.ReplaceAll(p.braced(), `\\`, ", "))
	case "overset", "stackrel":
		return p.nested(p.relabel("^"))
	case "underset":
		return p.nested(p.relabel("_"))
	case "underbrace", "overbrace":
		return p.annotated()
	case "xrightarrow":
		return one(relation, "─"+line(p.argument())+"→")
	case "color", "textcolor", "label", "phantom", "vphantom", "hphantom":
		p.braced()
		return nil
	case "hspace":
		p.braced()
		return one(space, " ")
	case "displaystyle", "textstyle", "scriptstyle", "limits", "nolimits", "nonumber", "notag", "hline",
		"rm", "bf", "it", "!", "middle", "big", "Big", "bigg", "Bigg",
		"bigl", "Bigl", "biggl", "Biggl", "bigr", "Bigr", "biggr", "Biggr", "bigm", "Bigm":
		return nil
	}
	p.fail()
	return nil
}

func (p *parser) fraction() []atom {
	numerator, denominator := p.argument(), p.argument()
	above := line(numerator)
	if factors(numerator) < 0 {
		above = unit(numerator)
	}
	if len(denominator) == 2 && isDifferential(numerator) && isDifferential(denominator) {
		return one(quotient, above+"/"+line(denominator))
	}
	return one(quotient, above+"/"+unit(denominator))
}

func isDifferential(atoms []atom) bool {
	letter := strings.TrimRight(at(atoms, 0).box[0], superscripts.to)
	return letter == "d" || letter == "∂" || letter == "Δ"
}

func (p *parser) root() []atom {
	sign := "√"
	if source, given := p.verbatim('[', ']'); given {
		degree := line(p.nested(source))
		switch small, exists := superscripts.spell(degree); {
		case degree == "3":
			sign = "∛"
		case degree == "4":
			sign = "∜"
		case exists:
			sign = small + sign
		default:
			p.fail()
		}
	}
	radicand := unit(p.argument())
	if strings.HasSuffix(radicand, "!") {
		radicand = "(" + radicand + ")"
	}
	return []atom{{box: box{sign + radicand}, radical: true, openEnded: !strings.HasSuffix(radicand, ")")}}
}

func (p *parser) delimited() []atom {
	left := p.delimiter()
	inner := p.sequence()
	p.expect(`\right`)
	right := p.delimiter()
	if laidOut := set(inner); len(laidOut) > 1 {
		return []atom{{box: enclose(left, laidOut, right)}}
	}
	return append(append(one(opening, left), inner...), one(closing, right)...)
}

func (p *parser) delimiter() string {
	if p.accept(".") {
		return ""
	}
	return line(p.argument())
}

// accent puts a combining mark on each character of the argument. Only a line goes over scripts too,
// and it is kept apart from the next, which would continue it.
func (p *parser) accent(mark string) []atom {
	var marked strings.Builder
	isLine := mark == accents()["overline"]
	for _, r := range line(p.argument()) {
		marked.WriteRune(r)
		if isLine || !strings.ContainsRune(subscripts.to+superscripts.to, r) {
			marked.WriteString(mark)
		}
	}
	return []atom{{box: box{marked.String()}, openEnded: isLine}}
}

func (p *parser) negation() []atom {
	const slash = "\u0338"
	text := line(p.argument())
	if negated, exists := negations.spell(text); exists {
		return one(relation, negated)
	}
	return one(relation, text+slash)
}

// relabel rewrites \overset{label}{base} and its kin as base with a script.
func (p *parser) relabel(mark string) string {
	label := p.braced()
	return "{" + p.braced() + "}" + mark + "{" + label + "}"
}

// annotated follows what a brace spans with the brace's label.
func (p *parser) annotated() []atom {
	text := line(p.argument())
	if p.accept("_") || p.accept("^") {
		text += " [" + line(p.argument()) + "]"
	}
	return one(ordinary, text)
}

// asWord joins letters into one atom, so that a fraction takes \mathrm{kg} as one thing.
func asWord(atoms []atom) []atom {
	notLetter := func(r rune) bool { return r >= utf8.RuneSelf || !isLetter(byte(r)) }
	if text := line(atoms); !strings.ContainsFunc(text, notLetter) {
		return one(ordinary, text)
	}
	return atoms
}

// prose converts the argument of \text, where spaces count and dollars lead back to mathematics.
func (p *parser) prose(source string) string {
	var text strings.Builder
	for inner := (parser{rest: source, depth: p.depth}); inner.rest != ""; {
		switch token := inner.peek(); {
		case token == "$":
			var formula string
			formula, inner.rest, _ = strings.Cut(inner.rest[1:], "$")
			text.WriteString(line(p.nested(formula)))
		case token[0] == '\\':
			text.WriteString(line(inner.argument()))
		default:
			inner.rest = inner.rest[len(token):]
			if strings.ContainsAny(token, "~\n\t") {
				token = " "
			}
			text.WriteString(strings.Trim(token, "{}"))
		}
		if inner.failed {
			p.fail()
		}
	}
	return text.String()
}
