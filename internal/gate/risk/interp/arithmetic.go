package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
)

// arithmetic walks an expression. Shells evaluate a variable's text as an expression in turn, and run
// any substitution in it, so only numbers are harmless.
func (w *walker) arithmetic(expression syntax.ArithmExpr) {
	w.Counting = w.Counting || expression != nil
	switch node := expression.(type) {
	case nil:
	case *syntax.BinaryArithm:
		target, _ := node.X.(*syntax.Word)
		operator := node.Op.String()
		assigns := strings.HasSuffix(operator, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, operator)
		if operator != "=" || target == nil || target.Lit() == "" {
			w.arithmetic(node.X)
		}
		w.arithmetic(node.Y)
		if assigns {
			w.counted(target)
		}
	case *syntax.UnaryArithm:
		w.arithmetic(node.X)
		if node.Op == syntax.Inc || node.Op == syntax.Dec {
			target, _ := node.X.(*syntax.Word)
			w.counted(target)
		}
	case *syntax.ParenArithm:
		w.arithmetic(node.X)
	case *syntax.Word:
		w.operand(w.text(node))
	default:
		w.Doubt("uses arithmetic that nacre cannot follow")
	}
}

func (w *walker) operand(text string) {
	if slices.Contains(counters, text) {
		return
	}
	if syntax.ValidName(text) && !slices.Contains(volatile, text) {
		v, isSet := w.variableIn(w.state, text)
		if !isSet && w.dialect != "zsh" && text != strings.ToUpper(text) { // the shell's own are in capitals
			return
		}
		text = v.value
	}
	digits, isHex := strings.CutPrefix(text, "0x")
	if isHex && strings.Trim(digits, "0123456789abcdefABCDEF") == "" {
		return
	}
	if strings.Trim(text, "0123456789 +-*/%()#.@"+hole.SomeNumber) != "" {
		w.Doubt("does arithmetic on text, which can run commands")
		w.searchCode(text)
	}
}

func (w *walker) counted(target *syntax.Word) {
	if target != nil && target.Lit() != "" {
		w.assign(target.Lit(), hole.SomeNumber, false)
	}
}

// condition walks the inside of [[ ]].
func (w *walker) condition(expression syntax.TestExpr) {
	switch node := expression.(type) {
	case *syntax.BinaryTest:
		compares := slices.Contains([]string{"-eq", "-ne", "-lt", "-le", "-gt", "-ge"}, node.Op.String())
		for _, side := range []syntax.TestExpr{node.X, node.Y} {
			if word, isWord := side.(*syntax.Word); isWord && compares {
				w.arithmetic(word)
			} else {
				w.condition(side)
			}
		}
	case *syntax.UnaryTest:
		if word, isWord := node.X.(*syntax.Word); isWord && (node.Op == syntax.TsVarSet || node.Op == syntax.TsRefVar) {
			w.variableNamed(w.text(word))
		} else if isWord && node.Op == syntax.TsFdTerm {
			w.arithmetic(word)
		} else {
			w.condition(node.X)
		}
	case *syntax.ParenTest:
		w.condition(node.X)
	case *syntax.Word:
		w.text(node)
	}
}

// variableNamed is for a word that is taken as a name, in which a subscript would be evaluated.
func (w *walker) variableNamed(name string) {
	if !syntax.ValidName(name) {
		w.Doubt("takes " + hole.Shown(name) + " as the name of a variable, which can run commands")
		w.searchCode(name)
	}
}
