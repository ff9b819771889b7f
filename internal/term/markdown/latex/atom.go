package latex

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// class decides the space around an atom, much as it does in TeX.
type class int

const (
	ordinary class = iota
	function       // sin, lim, ∑
	binary
	relation
	opening
	closing
	punctuation
	space
	quotient // a/b, which needs brackets beside anything that it could swallow
)

type atom struct {
	class      class
	box        box
	afterSpace bool // in the source
	openEnded  bool // it ends in a script such as ^q, which what follows must not seem part of
	radical    bool
	raised     bool // it has a superscript, which another would run into
}

func one(class class, text string) []atom { return []atom{{class: class, box: box{text}}} }

func character(token string) []atom {
	switch {
	case token == "~":
		return one(space, " ")
	case token == "'":
		return one(closing, "′")
	case strings.ContainsAny(token, "+-*−×÷±·"):
		return one(binary, token)
	case strings.ContainsAny(token, "=<>≤≥≠≈→∈"):
		return one(relation, token)
	case strings.ContainsAny(token, "(["):
		return one(opening, token)
	case strings.ContainsAny(token, ")]!"):
		return one(closing, token)
	case strings.ContainsAny(token, ",;:"):
		return one(punctuation, token)
	}
	return one(ordinary, token)
}

// set puts atoms side by side with the spaces that belong between them.
func set(atoms []atom) box {
	atoms = slices.Clone(atoms)
	var boxes []box
	for i := range atoms {
		this := &atoms[i]
		before, after := at(atoms, i-1), at(atoms, i+1)
		if this.class == binary && !before.endsValue() && (before.class != space || !at(atoms, i-2).endsValue()) {
			this.class = opening // a sign
		}
		switch {
		case this.class == quotient && isMixedNumber(before, *this) && !after.startsValue():
			this.box = box{" " + this.box[0]}
		case this.class == quotient && swallows(neighbour(atoms, i, -1), neighbour(atoms, i, 1)),
			this.radical && after.is("!"):
			this.bracket()
		}
		if i > 0 && spaceBetween(before, *this) {
			boxes = append(boxes, box{" "})
		}
		boxes = append(boxes, this.box)
	}
	return beside(boxes...)
}

func isMixedNumber(whole, fraction atom) bool {
	return isNumber(whole.box[0]) && isNumber(strings.Replace(fraction.box[0], "/", "", 1))
}

// neighbour returns the atom that is step away from atoms[i], looking past a thin space.
func neighbour(atoms []atom, i, step int) atom {
	if next := at(atoms, i+step); next.class != space || !next.is(" ") {
		return next
	}
	return at(atoms, i+2*step)
}

// swallows reports whether a/b between two atoms would seem to take either in.
func swallows(before, after atom) bool {
	afterFactor := before.endsValue() && !strings.HasSuffix(before.box[0], " ")
	return afterFactor || before.is("÷") || before.class == function || after.startsValue() || after.is("!")
}

func (a *atom) bracket() { *a = atom{box: box{"(" + a.box[0] + ")"}, afterSpace: a.afterSpace} }

// line is set for atoms that are one row high.
func line(atoms []atom) string { return set(atoms)[0] }

// at returns atoms[i], or past either end something that asks nothing of its neighbour.
func at(atoms []atom, i int) atom {
	if i < 0 || i >= len(atoms) {
		return atom{class: punctuation, box: box{""}}
	}
	return atoms[i]
}

func (a atom) is(text string) bool { return a.box[0] == text }

func (a atom) endsValue() bool {
	return a.class == ordinary || a.class == closing || a.class == quotient
}

func (a atom) startsValue() bool {
	if a.class == ordinary {
		return !a.is(".") && !strings.HasPrefix(a.box[0], " ")
	}
	return a.class == opening || a.class == function || a.class == quotient
}

func spaceBetween(before, after atom) bool {
	left, right := before.box[0], after.box[0]
	switch {
	case len(before.box) > 1 || len(after.box) > 1:
		return before.class != space && after.class != space && after.class != punctuation
	case left == "" || right == "" || strings.HasSuffix(left, " ") || strings.HasPrefix(right, " "):
		return false
	case before.class == relation && after.class == relation:
		return after.afterSpace
	case before.class == opening || after.class == closing:
		return false
	case before.class == binary || before.class == relation || after.class == binary || after.class == relation:
		return true
	case before.class == punctuation || after.is(":") || before.is("|") || after.is("|"):
		return after.afterSpace
	case after.class == punctuation || after.is("."):
		return false
	case before.class == function:
		return !after.is("(") || !isLetter(left[0]) || before.openEnded
	}
	words := isAlphanumeric(left[len(left)-1]) && isAlphanumeric(right[0])
	indexedRoot := after.radical && !strings.ContainsRune("√∛∜", []rune(right)[0])
	joinsScript := before.openEnded && after.class != opening
	return after.class == function || indexedRoot || joinsScript || (words && after.afterSpace)
}

func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }

// factors returns how many things are multiplied together in atoms, taking what is in brackets as
// one, or -1 if atoms is more than a product.
func factors(atoms []atom) int {
	count, depth := 0, 0
	for i, a := range atoms {
		switch {
		case a.class == opening:
			depth++
			if depth == 1 && at(atoms, i-1).class != function {
				count++
			}
		case a.class == closing:
			depth = max(depth-1, 0)
		case depth > 0:
		case a.class == function && at(atoms, i+1).class == opening, a.isFactor():
			count++
		default:
			return -1
		}
	}
	return count
}

func (a atom) isFactor() bool {
	return a.class == ordinary && (a.radical || !strings.ContainsAny(a.box[0], " /+-−*×·=") || isBracketed(a.box[0]))
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, digits) == "" }

func isBracketed(text string) bool {
	text = strings.TrimRight(strings.TrimPrefix(text, "C"), superscripts.to)
	return strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")")
}

// unit returns atoms in brackets unless they are a single thing already.
func unit(atoms []atom) string {
	if factors(atoms) == 1 {
		return line(atoms)
	}
	return "(" + line(atoms) + ")"
}

// script attaches the superscript or subscript that comes next to the last of atoms.
func (p *parser) script(atoms []atom) []atom {
	if len(atoms) == 0 {
		atoms = one(ordinary, "")
	}
	mark := p.next()
	base := &atoms[len(atoms)-1]
	argument := p.argument()
	text := line(argument)
	needsSpaces := func(a atom) bool { return a.class == function || strings.Contains(a.box[0], " ") }
	if !slices.ContainsFunc(argument, needsSpaces) {
		text = strings.ReplaceAll(text, " ", "")
	}
	if base.class == quotient || base.radical || (base.raised && mark == "^") {
		base.bracket()
	}
	base.raised = base.raised || mark == "^"
	alphabet, row := superscripts, 0
	if mark == "_" {
		alphabet, row = subscripts, len(base.box)-1
	}
	small, exists := alphabet.spell(text)
	isName := mark == "_" && strings.Trim(strings.ToUpper(text), capitals+digits) == ""
	switch {
	case exists:
	case utf8.RuneCountInString(text) == 1, strings.Trim(text, digits+".") == "", isName:
		small, base.openEnded = mark+text, true
	default:
		small, base.openEnded = mark+"("+text+")", true
	}
	base.box[row] += small
	return atoms
}
