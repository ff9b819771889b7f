package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// SaysNo reports whether status is the answer to a question that source asks, as 1 is from diff or
// grep, and so no failure. output is what source printed, if that is known.
//
// Any of the commands that && joins may have given the status. It is then taken for an answer unless
// one of the others has complained under its own name, as "cd: no such directory" does.
func SaysNo(source string, status int, output string) bool {
	var answered, explained bool
	for _, step := range lastSteps(source) {
		asked := slices.IndexFunc(questions, func(q question) bool {
			return slices.Contains(q.no, step.ownStatus(status)) && q.askedBy(step.program, step.args)
		})
		switch {
		case slices.ContainsFunc(step.helpers, func(name string) bool { return complains(name, output) }):
			return false
		case asked >= 0:
			answered = true
			explained = explained || questions[asked].explains
		case complains(step.program, output):
			return false
		case !explained && !slices.Contains(neverFail, step.program):
			answered = false // the question was only a guard for this command
		}
	}
	return answered
}

var neverFail = []string{"echo", "printf", "true", ":"}

// step is one command that may give a script its exit status.
type step struct {
	program string
	args    []string
	// helpers name what can fail before it runs: its wrappers, and the files that are opened for it.
	helpers []string
}

// ownStatus returns the status that the program ended with, given that of its wrappers.
func (s step) ownStatus(status int) int {
	const someFailed = 123
	if status == someFailed && slices.Contains(s.helpers, "xargs") {
		return 1
	}
	return status
}

// complains reports whether output has a diagnostic from or about name, in the form that POSIX gives them.
func complains(name, output string) bool {
	return strings.Contains("\n"+output, "\n"+name+": ") || strings.Contains(output, ": "+name+": ")
}

// lastSteps returns the commands that may give source its status, in the order that they run.
func lastSteps(source string) []step {
	tree, err := (&Shell{}).parse(source)
	if err != nil { // fish's substitutions have no dollar
		tree, _ = (&Shell{}).parse(strings.ReplaceAll(source, " (", " $("))
	}
	options := statusOptions{pipefail: strings.Contains(source, "pipefail")}
	for node := range syntax.Preorder(tree) {
		if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 1 && call.Args[0].Lit() == "set" {
			flags := call.Args[1].Lit()
			options.errexit = options.errexit || flags == "-e" || inCluster("-e", flags)
		}
	}
	return options.list(tree.Stmts)
}

// statusOptions are the shell's options that change which command's status counts.
type statusOptions struct{ errexit, pipefail bool }

func (o statusOptions) list(statements []*syntax.Stmt) (steps []step) {
	if !o.errexit {
		statements = statements[max(len(statements)-1, 0):]
	}
	for _, statement := range statements {
		steps = append(steps, o.statement(statement)...)
	}
	return steps
}

func (o statusOptions) statement(statement *syntax.Stmt) []step {
	if statement == nil {
		return nil
	}
	if statement.Negated {
		return []step{{program: "test"}}
	}
	steps := o.command(statement.Cmd)
	for _, redirect := range statement.Redirs {
		if len(steps) > 0 && redirect.Word.Lit() != "" {
			steps[0].helpers = append(steps[0].helpers, redirect.Word.Lit())
		}
	}
	return steps
}

func (o statusOptions) command(command syntax.Command) []step {
	switch node := command.(type) {
	case *syntax.CallExpr:
		return stepsOfCall(literals(node.Args))
	case *syntax.BinaryCmd:
		if node.Op == syntax.AndStmt || (o.pipefail && node.Op != syntax.OrStmt) {
			return append(o.statement(node.X), o.statement(node.Y)...)
		}
		return o.statement(node.Y)
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		return []step{{program: "test"}}
	case *syntax.Subshell:
		return o.list(node.Stmts)
	case *syntax.Block:
		return o.list(node.Stmts)
	case *syntax.TimeClause:
		return o.statement(node.Stmt)
	case *syntax.ForClause:
		return o.list(node.Do)
	case *syntax.WhileClause:
		return o.list(node.Do)
	case *syntax.IfClause:
		if node.Else != nil {
			return append(o.list(node.Then), o.command(node.Else)...)
		}
		return o.list(node.Then)
	}
	return nil
}

// passOnStatus holds the programs that end with the status of the command that they run.
var passOnStatus = []string{
	"sudo", "doas", "env", "exec", "nice", "time", "timeout", "stdbuf", "xargs", "command", "builtin",
}

// stepsOfCall sees through wrappers, and into the source that a shell is given.
func stepsOfCall(words []string) []step {
	var helpers []string
	for len(words) > 0 {
		program := path.Base(words[0])
		args := words[1:]
		if slices.Contains([]string{"sh", "bash", "zsh", "dash"}, program) && len(args) > 1 && args[0] == "-c" {
			return lastSteps(args[1])
		}
		looksUp := program == "command" && len(args) > 0 && strings.EqualFold(args[0], "-v")
		if looksUp || !slices.Contains(passOnStatus, program) {
			return []step{{program, args, helpers}}
		}
		helpers = append(helpers, program)
		words = withoutOptions(args)
	}
	return nil
}

// withoutOptions returns a wrapper's arguments from the name of its command on.
func withoutOptions(args []string) []string {
	for len(args) > 0 {
		switch word := args[0]; {
		case len(args) > 1 && slices.Contains([]string{"-u", "-g", "-I", "-C", "-s", "-d"}, word):
			args = args[2:]
		case strings.IndexAny(word, "-0123456789") == 0, strings.Contains(word, "="):
			args = args[1:]
		default:
			return args
		}
	}
	return nil
}
