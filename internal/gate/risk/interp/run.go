package interp

import (
	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
)

// simple walks a command with its assignments.
func (w *walker) simple(node *syntax.CallExpr) hole.Data {
	defer func(outer bool) { w.unordered = outer }(w.unordered)
	w.unordered = false
	args := w.fields(node.Args...)
	if w.unordered && !w.emptied {
		w.withNone(func() { w.simple(node) })
	}
	before := w.state
	var names []string
	for _, assignment := range node.Assigns {
		if len(args) > 0 && args[0] == "read" && assignment.Name.Value == "IFS" && assignment.Index == nil {
			w.text(assignment.Value)
			continue
		}
		w.assignment(assignment, len(args) > 0)
		names = append(names, assignment.Name.Value)
	}
	if len(args) == 0 {
		return hole.AnyData
	}
	defer w.unwind(names, before)

	if output, isCustom := w.userDefined(node, args); isCustom {
		return output
	}
	defined, isFunction := w.functions[args[0]]
	if !isFunction {
		output := w.run(args)
		if !w.programs.IsBuiltin(args[0]) {
			w.influentialVariable = before.influentialVariable
		}
		return output
	}
	if defined.doubtful {
		w.perhaps(func() { w.run(args) })
	}
	return w.callFunction(defined.body, args[1:])
}

// withNone walks a command as it would be if its list of files were empty.
func (w *walker) withNone(walk func()) {
	defer func(emptied, approximate bool) { w.emptied, w.Approximate = emptied, approximate }(w.emptied, w.Approximate)
	w.emptied = true
	w.perhaps(walk)
}

// run judges a program or a built-in command with its arguments.
func (w *walker) run(args []string) hole.Data {
	if !w.Spend(statementSteps+len(args)/4) || len(args) == 0 {
		return hole.AnyData
	}
	outer := w.SetVouch(report.Vouch{})
	defer w.SetVouch(outer)
	name, trusted := w.programs.Identify(args[0])
	isBuiltin := w.programs.IsBuiltin(name)
	if w.influentialVariable != "" && !isBuiltin {
		w.Doubt("sets " + w.influentialVariable + ", which may change what " + hole.Shown(name) + " does")
	}
	if !isBuiltin || name != args[0] { // a process cannot change the shell that starts it
		defer func(outer state) { w.state = outer }(w.state)
	}
	return w.programs.Analyze(name, trusted, args)
}
