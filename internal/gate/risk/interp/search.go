package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
)

// searchCode takes text that may hold shell commands, in any dialect, and judges each piece that parses.
func (w *walker) searchCode(text string) {
	const deepest = 20
	w.programs.Skim(text)
	if w.depth > deepest {
		return
	}
	defer func(outer state, dialect string, onlyRisky bool, input hole.Data) {
		w.state = outer
		w.dialect = dialect
		w.onlyRisky = onlyRisky
		w.input = input
		w.depth--
	}(w.state, w.dialect, w.onlyRisky, w.input)
	w.dialect = "bash"
	w.onlyRisky = true
	w.depth++

	pieces := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(";\n(){}`", r) })
	if len(pieces) > 1 {
		pieces = append(pieces, text)
	}
	for _, piece := range pieces {
		piece = strings.TrimLeft(piece, " \t!&|")
		if first, rest, _ := strings.Cut(piece, " "); slices.Contains(leadingKeywords, first) {
			piece = rest
		}
		if !w.Spend(len(piece)/8 + 1) {
			return
		}
		if tree, err := parse(strings.TrimRight(piece, "$<>= "), syntax.LangBash); err == nil {
			w.statements(tree.Stmts)
		}
	}
}

var leadingKeywords = []string{"if", "then", "else", "elif", "while", "until", "do"}
