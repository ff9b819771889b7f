package interp

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
)

// parameter returns the values of an expansion: several for "$@" and for arrays.
func (w *walker) parameter(node *syntax.ParamExp) []string {
	name := node.Param.Value
	value := w.lookUp(name)
	plain := node.Exp == nil && node.Repl == nil && node.Slice == nil && node.Index == nil && !node.Excl && !node.Length
	several := name == "@" || name == "*" || node.Index != nil || node.Names != 0
	switch {
	case plain && name == "@" && w.params != nil:
		return w.params[1:]
	case plain && !several:
		return []string{value}
	}

	operandsKnown := w.operands(node)
	assignsDefault := node.Exp != nil && strings.HasSuffix(node.Exp.Op.String(), "=")
	if assignsDefault && (value == "" || !hole.Known(value) || several) {
		w.assign(name, hole.AnyText, false)
		value = hole.AnyText
	}
	switch {
	case node.Length:
		return []string{hole.SomeNumber}
	case node.Excl && !several, node.Exp != nil && node.Exp.Op == syntax.OtherParamOps:
		w.Doubt("expands " + name + " in a way that can run commands")
		w.searchCode(value)
	case several:
		return []string{hole.AnyText, hole.AnyText}
	case hole.Known(value) && operandsKnown && node.Slice == nil:
		config := &expand.Config{Env: expand.FuncEnviron(w.lookUp)}
		result, err := expand.Literal(config, &syntax.Word{Parts: []syntax.WordPart{node}})
		if err == nil && value != "" {
			return []string{result}
		}
	}
	if node.Exp != nil && strings.ContainsAny(node.Exp.Op.String(), "-=") && !hole.Known(value) && operandsKnown {
		return []string{hole.AnyText, w.text(node.Exp.Word)} // the default is one thing that it may well be
	}
	return []string{hole.AnyText}
}

// operands walks the words inside an expansion, and reports whether the library can evaluate them.
func (w *walker) operands(node *syntax.ParamExp) bool {
	w.arithmetic(node.Index)
	if node.Slice != nil {
		w.arithmetic(node.Slice.Offset)
		w.arithmetic(node.Slice.Length)
	}
	var words []*syntax.Word
	if node.Exp != nil {
		words = append(words, node.Exp.Word)
	}
	if node.Repl != nil {
		words = append(words, node.Repl.Orig, node.Repl.With)
	}
	simple := true
	for _, word := range words {
		text := w.text(word)
		// Shells differ on "&" in a replacement and on anchors. Quotes inside an expansion may be plain text.
		mayAnchor := node.Repl != nil && strings.ContainsAny(text, "#%")
		simple = simple && hole.Known(text) && !strings.ContainsAny(text, "&(") && !mayAnchor
		if strings.Contains(text, "$(") || strings.Contains(text, "`") {
			w.Doubt("hides a substitution inside an expansion")
			w.searchCode(text)
		}
	}
	return simple
}
