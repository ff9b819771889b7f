package risk

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker goes through one command as its shell would, taking every branch.
type walker struct {
	Assessment
	state
	footprint
	judge   *Judge
	world   *world
	dialect string

	input        stream // of the command in hand; the zero value is the terminal
	vouched      string // the entry of Allow that the command in hand matches
	onlyRisky    bool   // the text in hand may not be a command at all
	steps, depth int

	escapes   []state // at each break, continue or return that has yet to land
	locals    []string
	uncalled  []*syntax.Stmt
	callStack []*syntax.Stmt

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
	defer func(outer state, input stream) { w.state, w.input = outer, input }(w.state, w.input)
	return w.statements(list)
}

func (w *walker) processSubstitution(node *syntax.ProcSubst) {
	defer func(input stream) { w.input = input }(w.input)
	w.input = unknownStream
	w.subshell(node.Stmts)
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
		defer func(outer state) { w.state = outer }(w.state)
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
		w.input = w.subshell([]*syntax.Stmt{node.X})
		if node.Op == syntax.PipeAll || w.input == (stream{}) {
			w.input = unknownStream
		}
		defer w.orElse(w.state) // some shells run the last part themselves, and some in a subshell
		return w.statement(node.Y)
	}
	w.shareInput()
	if node.Op == syntax.OrStmt {
		w.statement(node.X)
		w.perhaps(func() { w.statement(node.Y) })
		return unknownStream
	}
	var stopped []state
	for _, link := range chain(node) {
		w.statement(link)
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
	before := len(w.effects)
	walk()
	w.approximate = w.approximate || len(w.effects) > before
}

func (w *walker) ifClause(node *syntax.IfClause) {
	w.shareInput()
	w.statements(node.Cond)
	untaken := w.state
	w.perhaps(func() { w.statements(node.Then) })
	if node.Else != nil {
		defer w.orElse(w.state)
		w.state = untaken
		w.ifClause(node.Else)
	}
}

func (w *walker) caseClause(node *syntax.CaseClause) {
	w.shareInput()
	w.text(node.Word)
	for _, item := range node.Items {
		w.perhaps(func() {
			for _, pattern := range item.Patterns {
				w.text(pattern)
			}
			w.statements(item.Stmts)
		})
	}
}

// redirections reports whether the statement's output is other than what its command prints.
func (w *walker) redirections(list []*syntax.Redirect) (diverted bool) {
	for _, redirect := range list {
		descriptor := ""
		if redirect.N != nil {
			descriptor = redirect.N.Value
		}
		if name, named := strings.CutPrefix(descriptor, "{"); named {
			w.assign(strings.TrimSuffix(name, "}"), someNumber, false)
		}
		if redirect.Op.String()[0] == '<' && redirect.Op != syntax.RdrInOut {
			w.redirectInput(redirect, descriptor)
			continue
		}
		for _, file := range w.fields(redirect.Word) {
			diverted = diverted || descriptor != "2" || file != "/dev/null"
			switch {
			case redirect.Op != syntax.DplOut || !numeric(strings.TrimSuffix(file, "-")):
				w.change(writes, file)
			case file != "1" && file != "2" && file != "-":
				w.doubt("writes to descriptor " + shown(file))
			}
		}
	}
	return diverted
}

func (w *walker) redirectInput(redirect *syntax.Redirect, descriptor string) {
	input := unknownStream
	switch redirect.Op {
	case syntax.WordHdoc:
		input = line(w.text(redirect.Word))
	case syntax.Hdoc, syntax.DashHdoc:
		input = w.document(redirect)
	case syntax.DplIn:
		w.text(redirect.Word)
	default:
		for _, file := range w.fields(redirect.Word) {
			if w.read(file); strings.HasPrefix(file, anyText) {
				w.doubt("reads from a name that is not known until it runs, which could be a network address")
			}
		}
	}
	switch {
	case descriptor == "" || descriptor == "0":
		w.input = input
	case descriptor == "1" || descriptor == "2" || len(descriptor) > 1: // /dev/stdout would then open that file for writing
		w.doubt("reads through descriptor " + descriptor)
	}
}

func (w *walker) document(redirect *syntax.Redirect) stream {
	if redirect.Hdoc == nil {
		return line("")
	}
	if marker := redirect.Word.Lit(); marker == "" || strings.Contains(marker, `\`) {
		return stream{text: redirect.Hdoc.Lit()}
	}
	s := speller{walker: w, joined: true}
	s.parts(redirect.Hdoc.Parts, true)
	return stream{text: s.text.String()}
}
