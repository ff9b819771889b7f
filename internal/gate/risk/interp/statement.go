package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
)

// statements returns the output only of a lone statement.
func (w *walker) statements(list []*syntax.Stmt) hole.Data {
	if len(list) == 1 {
		return w.statement(list[0])
	}
	w.shareInput()
	for _, statement := range list {
		w.statement(statement)
	}
	return hole.AnyData
}

// shareInput is for input that several commands may each take a part of.
func (w *walker) shareInput() {
	if !w.input.IsTerminal() {
		w.input = hole.AnyData
	}
}

func (w *walker) subshell(list []*syntax.Stmt) hole.Data {
	defer func(input hole.Data) { w.input = input }(w.input)
	defer w.leaveSubshell(w.enterSubshell())
	return w.statements(list)
}

func (w *walker) processSubstitution(node *syntax.ProcSubst) {
	defer func(input hole.Data) { w.input = input }(w.input)
	w.input = hole.AnyData
	before := w.ChangeCount()
	w.substituted = w.subshell(node.Stmts)
	if w.ChangeCount() > before { // the shell does not wait for it
		w.Pass("detaches", "a process substitution")
	}
}

func (w *walker) statement(node *syntax.Stmt) hole.Data {
	w.Spend(statementSteps)
	if w.depth > mostDepth {
		w.GiveUp()
	}
	if node == nil || w.Exhausted() {
		return hole.AnyData
	}
	w.depth++
	defer func(input hole.Data) {
		w.input = input
		w.depth--
	}(w.input)
	if node.Background || node.Coprocess {
		defer w.leaveJob(w.enterSubshell())
	}
	if len(node.Redirs) > 0 { // if one fails, the command is skipped
		defer w.orElse(w.state)
	}
	diverted := w.redirections(node.Redirs)
	output := w.command(node.Cmd)
	if !diverted {
		return output
	}
	return hole.AnyData
}

func (w *walker) command(command syntax.Command) hole.Data {
	switch node := command.(type) {
	case nil:
	case *syntax.CallExpr:
		return w.simple(node)
	case *syntax.BinaryCmd:
		return w.binary(node)
	case *syntax.Subshell:
		return w.subshell(node.Stmts)
	case *syntax.Block:
		return w.statements(node.Stmts)
	case *syntax.TimeClause:
		defer w.orElse(w.state) // in some shells it is a program
		return w.statement(node.Stmt)
	case *syntax.IfClause:
		w.ifClause(node)
	case *syntax.CaseClause:
		w.caseClause(node)
	case *syntax.WhileClause:
		w.whileLoop(node)
	case *syntax.ForClause:
		w.forLoop(node)
	case *syntax.FuncDecl:
		w.define(node)
	case *syntax.DeclClause:
		w.declaration(node)
	case *syntax.TestClause:
		w.condition(node.X)
	case *syntax.ArithmCmd:
		w.arithmetic(node.X)
	case *syntax.LetClause:
		for _, expression := range node.Exprs {
			w.arithmetic(expression)
		}
	case *syntax.CoprocClause:
		w.Pass("detaches", "coproc")
		w.subshell([]*syntax.Stmt{node.Stmt})
	default:
		w.Doubt("uses syntax that nacre cannot follow")
	}
	return hole.AnyData
}

func (w *walker) binary(node *syntax.BinaryCmd) hole.Data {
	if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
		w.keptVariable = w.variableKeptBy(node)
		w.input = w.subshell([]*syntax.Stmt{node.X})
		w.keptVariable = ""
		if node.Op == syntax.PipeAll || w.input.IsTerminal() {
			w.input = hole.AnyData
		}
		defer w.orElse(w.enterSubshell()) // some shells run the last part themselves, and some in a subshell
		defer w.abandonJobs()
		return w.statement(node.Y)
	}
	w.shareInput()
	if node.Op == syntax.OrStmt {
		first := w.LandingsSoFar()
		w.statement(node.X)
		w.Instead(first, func() { w.perhaps(func() { w.statement(node.Y) }) })
		return hole.AnyData
	}
	var stopped []state
	tested := false // something has come that is there to say yes or no
	for _, link := range chain(node) {
		before := w.ChangeCount()
		dirs := w.dirs
		w.statement(link)
		if w.ChangeCount() > before {
			w.Approximate = w.Approximate || tested
		} else if slices.Equal(dirs, w.dirs) {
			tested = true
		}
		stopped = append(stopped, w.state)
		call, isCall := link.Cmd.(*syntax.CallExpr)
		if isCall && w.arrivedAt != nil && !link.Negated && w.isPlainCd(call) {
			w.dirs = w.arrivedAt // what follows runs only if the cd worked
		}
	}
	for _, earlier := range stopped {
		w.orElse(earlier)
	}
	return hole.AnyData
}

func (w *walker) isPlainCd(call *syntax.CallExpr) bool {
	_, redefined := w.functions["cd"]
	if define := w.customisations.Define; define != nil {
		redefined = redefined || define("cd").Exists()
	}
	return len(call.Args) > 0 && call.Args[0].Lit() == "cd" && !redefined
}

// chain returns the statements that are joined by &&.
func chain(node *syntax.BinaryCmd) (links []*syntax.Stmt) {
	for {
		links = append(links, node.Y)
		left, isBinary := node.X.Cmd.(*syntax.BinaryCmd)
		if !isBinary || left.Op != syntax.AndStmt {
			links = append(links, node.X)
			slices.Reverse(links)
			return links
		}
		node = left
	}
}

// perhaps walks what may or may not run.
func (w *walker) perhaps(walk func()) {
	defer w.orElse(w.state)
	before := w.ChangeCount()
	walk()
	w.Approximate = w.Approximate || w.ChangeCount() > before
}

func (w *walker) ifClause(node *syntax.IfClause) {
	w.shareInput()
	w.statements(node.Cond)
	untaken := w.state
	first := w.LandingsSoFar()
	w.perhaps(func() { w.statements(node.Then) })
	if node.Else != nil {
		defer w.orElse(w.state)
		w.state = untaken
		w.Instead(first, func() { w.ifClause(node.Else) })
	}
}

func (w *walker) caseClause(node *syntax.CaseClause) {
	w.shareInput()
	w.text(node.Word)
	first := w.LandingsSoFar()
	for _, item := range node.Items {
		w.perhaps(func() {
			for _, pattern := range item.Patterns {
				w.text(pattern)
			}
			w.Instead(first, func() { w.statements(item.Stmts) })
		})
	}
}

// variableKeptBy returns NAME for a pipe such as "env | grep NAME", if that is a variable which is set.
func (w *walker) variableKeptBy(pipe *syntax.BinaryCmd) string {
	_, fromOneCommand := pipe.X.Cmd.(*syntax.CallExpr)
	filter, isCall := pipe.Y.Cmd.(*syntax.CallExpr)
	if !fromOneCommand || len(pipe.X.Redirs) > 0 || !isCall || len(filter.Args) != 2 || filter.Args[0].Lit() != "grep" {
		return ""
	}
	name := strings.Trim(filter.Args[1].Lit(), "^=")
	if _, isSet := w.World.Getenv(name); !isSet || len(name) < len("HOME") { // a short name is in many others
		return ""
	}
	return name
}
