package interp

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
)

// jumpTarget walks a loop's body or a function, and then allows for having left it early.
func (w *walker) jumpTarget(walk func()) {
	first := len(w.jumps)
	walk()
	for _, jump := range w.jumps[first:] {
		w.orElse(jump)
	}
	if len(w.jumps) > first { // "break 2" and "return" go further, so the next one out must hear too
		w.jumps = append(w.jumps[:first], w.state)
	}
}

// repeat walks a body that may run any number of times, until another round would change nothing.
func (w *walker) repeat(body func()) {
	defer w.Repeatedly()()
	for round := 1; !w.Exhausted(); round++ {
		before := w.state
		w.jumpTarget(body)
		w.orElse(before)
		if round > 1 && w.equal(before) {
			return
		}
	}
}

// each walks body with each of items in the variable name.
func (w *walker) each(name string, items []string, body []*syntax.Stmt) {
	const mostFollowed = 5000
	if len(items) == 0 || len(items) > mostFollowed {
		items = []string{hole.AnyText}
	}
	w.shareInput()
	round := func(item string) {
		w.assign(name, item, false)
		w.statements(body)
	}
	defer w.Repeatedly()()
	for _, item := range items {
		before := w.state
		w.jumpTarget(func() { round(item) })
		w.orElse(before)
	}
	defer func(outer bool) { w.rehearsing = outer }(w.rehearsing)
	w.rehearsing = true
	w.repeat(func() { round(items[0]) })
}

func (w *walker) forLoop(node *syntax.ForClause) {
	switch loop := node.Loop.(type) {
	case *syntax.WordIter:
		items := w.fields(loop.Items...)
		if !loop.InPos.IsValid() && w.params != nil {
			items = w.params[1:]
		}
		w.each(loop.Name.Value, items, node.Do)
	case *syntax.CStyleLoop:
		w.shareInput()
		w.arithmetic(loop.Init)
		w.repeat(func() {
			w.arithmetic(loop.Cond)
			w.jumpTarget(func() { w.statements(node.Do) })
			w.arithmetic(loop.Post)
		})
	}
}

func (w *walker) whileLoop(node *syntax.WhileClause) {
	if name, separator, reads := w.readsItems(node); reads {
		w.TakesInput = w.TakesInput || w.input.IsTerminal()
		w.each(name, w.input.Items(separator), node.Do)
		w.assign(name, hole.AnyText, false)
		return
	}
	w.shareInput()
	w.repeat(func() {
		w.statements(node.Cond)
		w.jumpTarget(func() { w.statements(node.Do) })
	})
	w.statements(node.Cond)
}

// readsItems recognises "while read -r NAME" and its usual variations, where NAME gets each item of
// the input unchanged.
func (w *walker) readsItems(node *syntax.WhileClause) (name, separator string, reads bool) {
	isPlainTest := len(node.Cond) == 1 && !node.Until && len(node.Cond[0].Redirs) == 0 && !node.Cond[0].Negated
	if !isPlainTest || w.functions["read"].body != nil {
		return "", "", false
	}
	call, isCall := node.Cond[0].Cmd.(*syntax.CallExpr)
	setsMore := func(assignment *syntax.Assign) bool { return !clearsIFS(assignment) }
	if !isCall || len(call.Args) < 2 || call.Args[0].Lit() != "read" || slices.ContainsFunc(call.Assigns, setsMore) {
		return "", "", false
	}
	words := w.fields(call.Args[1:]...)
	if len(words) == 0 {
		return "", "", false
	}
	name, flags := words[len(words)-1], words[:len(words)-1]
	for _, usual := range [][]string{{}, {"-r"}, {"-d", ""}, {"-r", "-d", ""}, {"-rd", ""}, {"-d", "", "-r"}} {
		if slices.Equal(flags, usual) {
			separator, reads = "\n", true
		}
	}
	if slices.Contains(flags, "") {
		separator = "\x00"
	}
	return name, separator, reads && syntax.ValidName(name) && w.input.SurvivesRead(separator)
}

func clearsIFS(assignment *syntax.Assign) bool {
	return assignment.Name.Value == "IFS" && assignment.Value == nil && assignment.Index == nil
}

func (w *walker) define(node *syntax.FuncDecl) {
	if node.Name == nil {
		w.Doubt("has a function with no name, which zsh runs at once")
		w.callFunction(node.Body, nil)
		return
	}
	if earlier, exists := w.functions[node.Name.Value]; exists && earlier.body != node.Body {
		w.Doubt("defines " + node.Name.Value + " twice")
	}
	w.functions = with(w.functions, node.Name.Value, function{body: node.Body})
	if !slices.Contains(w.uncalled, node.Body) {
		w.uncalled = append(w.uncalled, node.Body)
	}
}

func (w *walker) callFunction(body *syntax.Stmt, args []string) hole.Data {
	if slices.Contains(w.callStack, body) {
		w.Raise(report.Risky, "has a function that calls itself, as a fork bomb does")
		return hole.AnyData
	}
	w.uncalled = slices.DeleteFunc(w.uncalled, func(other *syntax.Stmt) bool { return other == body })
	before := w.state
	outerLocals := len(w.locals)
	w.callStack = append(w.callStack, body)
	w.params = nil
	if args != nil {
		w.params = slices.Concat([]string{hole.AnyText}, args)
	}
	w.shareInput()
	w.jumpTarget(func() { w.statement(body) })
	w.callStack, w.params = w.callStack[:len(w.callStack)-1], before.params
	w.unwind(w.locals[outerLocals:], before)
	w.locals = w.locals[:outerLocals]
	return hole.AnyData
}

// unwind allows for the named variables going back to what they were before.
func (w *walker) unwind(names []string, before state) {
	for _, name := range names {
		w.variables = with(w.variables, name, w.joinVariable(name, w.state, before))
	}
}

// uncalledFunctions walks what is only defined, since a shell calls some functions by itself and
// keeps the others for later.
func (w *walker) uncalledFunctions() {
	for len(w.uncalled) > 0 && !w.Exhausted() {
		w.perhaps(func() { w.callFunction(w.uncalled[0], nil) })
	}
}
