package risk

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// walker goes through one command as its shell would, taking every branch.
type walker struct {
	Assessment
	state
	footprint
	protection
	landings
	judge   *Judge
	world   *world
	dialect string
	flavour flavour
	// ambiguous names a program whose words the other flavour reads differently, if there is one.
	ambiguous string
	// escaped holds what the command does where undo cannot reach.
	escaped []string

	input        stream // of the command in hand; the zero value is the terminal
	substituted  stream // what the latest process substitution prints
	keptVariable string // the one that the grep after the command in hand looks for
	vouch        vouch
	onlyRisky    bool // the text in hand may not be a command at all
	// unordered is set while a command has words that may come in any order, or not at all. emptied is
	// set while it is tried without them.
	unordered, emptied bool
	steps, depth       int

	escapes   []state // at each break, continue or return that has yet to land
	locals    []string
	uncalled  []*syntax.Stmt
	callStack []*syntax.Stmt

	inChild   bool                    // in a new shell, which has none of the user's Customisations
	expanding []string                // aliases
	bodies    map[string]*syntax.Stmt // of the user's functions

	listFound                       bool // find yields real names instead of holes
	searchedHere, searchedElsewhere bool
	beyondHoles                     bool // something is Unknown that no search would settle
	fetched                         bool // something is downloaded or decoded
	runsUnseen                      bool // code runs that is not in the command
	personal                        bool // the environment's values are used
}

// The bounds on the work for one command. A step is a file looked at, and a statement costs several.
const (
	mostSteps      = 200_000
	statementSteps = 4
	mostDepth      = 100
)

func (w *walker) exhausted() bool { return w.steps > mostSteps }

// statements returns the output only of a lone statement.
func (w *walker) statements(list []*syntax.Stmt) stream {
	if len(list) == 1 {
		return w.statement(list[0])
	}
	w.shareInput()
	for _, statement := range list {
		w.statement(statement)
	}
	return unknownStream
}

// shareInput is for input that several commands may each take a part of.
func (w *walker) shareInput() {
	if w.input != (stream{}) {
		w.input = unknownStream
	}
}

func (w *walker) subshell(list []*syntax.Stmt) stream {
	defer func(input stream) { w.input = input }(w.input)
	defer w.leaveSubshell(w.enterSubshell())
	return w.statements(list)
}

func (w *walker) processSubstitution(node *syntax.ProcSubst) {
	defer func(input stream) { w.input = input }(w.input)
	w.input = unknownStream
	before := w.changes
	w.substituted = w.subshell(node.Stmts)
	if w.changes > before { // the shell does not wait for it
		w.pass("detaches", "a process substitution")
	}
}

func (w *walker) statement(node *syntax.Stmt) stream {
	if w.steps += statementSteps; w.depth > mostDepth {
		w.steps = mostSteps + 1
	}
	if node == nil || w.exhausted() {
		return unknownStream
	}
	w.depth++
	defer func(input stream) { w.input, w.depth = input, w.depth-1 }(w.input)
	if node.Background || node.Coprocess {
		defer w.leaveJob(w.enterSubshell())
	}
	if len(node.Redirs) > 0 { // if one fails, the command is skipped
		defer w.orElse(w.state)
	}
	diverted := w.redirections(node.Redirs)
	if output := w.command(node.Cmd); !diverted {
		return output
	}
	return unknownStream
}

func (w *walker) command(command syntax.Command) stream {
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
		w.pass("detaches", "coproc")
		w.subshell([]*syntax.Stmt{node.Stmt})
	default:
		w.doubt("uses syntax that nacre cannot follow")
	}
	return unknownStream
}

func (w *walker) binary(node *syntax.BinaryCmd) stream {
	if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
		w.keptVariable = w.variableKeptBy(node)
		w.input = w.subshell([]*syntax.Stmt{node.X})
		w.keptVariable = ""
		if node.Op == syntax.PipeAll || w.input == (stream{}) {
			w.input = unknownStream
		}
		defer w.orElse(w.enterSubshell()) // some shells run the last part themselves, and some in a subshell
		defer w.abandonJobs()
		return w.statement(node.Y)
	}
	w.shareInput()
	if node.Op == syntax.OrStmt {
		first := w.landingCount
		w.statement(node.X)
		w.instead(first, func() { w.perhaps(func() { w.statement(node.Y) }) })
		return unknownStream
	}
	var stopped []state
	tested := false // something has come that is there to say yes or no
	for _, link := range chain(node) {
		before, dirs := w.changes, w.dirs
		w.statement(link)
		w.approximate = w.approximate || tested && w.changes > before
		tested = tested || w.changes == before && slices.Equal(dirs, w.dirs)
		stopped = append(stopped, w.state)
		if call, isCall := link.Cmd.(*syntax.CallExpr); isCall && w.arrivedAt != nil && !link.Negated && w.isPlainCd(call) {
			w.dirs = w.arrivedAt // what follows runs only if the cd worked
		}
	}
	for _, earlier := range stopped {
		w.orElse(earlier)
	}
	return unknownStream
}

func (w *walker) isPlainCd(call *syntax.CallExpr) bool {
	_, redefined := w.functions["cd"]
	if define := w.judge.Customisations.Define; define != nil {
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
	before := w.changes
	walk()
	w.approximate = w.approximate || w.changes > before
}

func (w *walker) ifClause(node *syntax.IfClause) {
	w.shareInput()
	w.statements(node.Cond)
	untaken, first := w.state, w.landingCount
	w.perhaps(func() { w.statements(node.Then) })
	if node.Else != nil {
		defer w.orElse(w.state)
		w.state = untaken
		w.instead(first, func() { w.ifClause(node.Else) })
	}
}

func (w *walker) caseClause(node *syntax.CaseClause) {
	w.shareInput()
	w.text(node.Word)
	first := w.landingCount
	for _, item := range node.Items {
		w.perhaps(func() {
			for _, pattern := range item.Patterns {
				w.text(pattern)
			}
			w.instead(first, func() { w.statements(item.Stmts) })
		})
	}
}
