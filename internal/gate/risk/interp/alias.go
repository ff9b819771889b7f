package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
)

// userDefined walks a command whose name is the user's own alias or function, and reports whether it is.
func (w *walker) userDefined(node *syntax.CallExpr, args []string) (hole.Data, bool) {
	custom := w.customisations
	if custom.Define == nil || w.inChild || !hole.Known(args[0]) {
		return hole.AnyData, false
	}
	for _, word := range node.Args {
		if name := word.Lit(); name != "" && slices.Contains(custom.GlobalAliases, name) {
			w.Doubt(name + " is a global alias")
			w.searchCode(custom.Define(name).Alias)
		}
	}
	name := args[0]
	defined := custom.Define(args[0])
	if defined.Unknown {
		w.Doubt("the shell did not say what " + hole.Shown(name) + " means")
	}
	if defined.Alias != "" && node.Args[0].Lit() == name && !slices.Contains(w.expanding, name) {
		return w.expand(name, defined.Alias, args[1:]), true
	}
	if _, redefined := w.functions[name]; defined.Function == "" || redefined {
		return hole.AnyData, false
	}
	if body := w.bodyOf(name, defined.Function); body != nil && !slices.Contains(w.callStack, body) {
		return w.callFunction(body, args[1:]), true
	}
	w.Doubt(hole.Shown(name) + " is a function of your shell that nacre cannot follow")
	w.searchCode(strings.ReplaceAll(defined.Function, "$argv", hole.AnyText))
	return hole.AnyData, false
}

// expand walks the text of an alias with args after it.
func (w *walker) expand(name, text string, args []string) hole.Data {
	defer func(params, expanding []string) { w.params, w.expanding = params, expanding }(w.params, w.expanding)
	w.params = slices.Concat([]string{hole.AnyText}, args)
	w.expanding = append(slices.Clip(w.expanding), name)
	if len(args) == 0 {
		return w.script(text)
	}
	// After a final blank, the shell expands the next word too.
	if next := w.customisations.Define(args[0]).Alias; strings.HasSuffix(text, " ") && next != "" {
		w.params = slices.Delete(w.params, 1, 2)
		text += next
	}
	return w.script(text + ` "$@"`)
}

func (w *walker) bodyOf(name, source string) *syntax.Stmt {
	if body, seen := w.bodies[name]; seen {
		return body
	}
	var body *syntax.Stmt
	tree, err := parse(source, syntax.LangBash)
	if err == nil && len(tree.Stmts) == 1 && w.dialect != "fish" && !w.peculiar(source, tree) {
		if declared, isFunction := tree.Stmts[0].Cmd.(*syntax.FuncDecl); isFunction {
			body = declared.Body
		}
	}
	w.bodies = with(w.bodies, name, body)
	return body
}
