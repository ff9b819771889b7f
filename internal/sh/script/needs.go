package script

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Needs is what it takes to run a script in someone's interactive shell.
type Needs struct {
	// Subshell is set if it could end the shell, or if Ctrl-Z would stop one step and start the next.
	Subshell bool
	// ReadsFiles is set if it sources any.
	ReadsFiles bool
	// Definitions is code that prints the aliases and functions that it makes.
	Definitions string
}

var (
	// enders can end a shell, or change what ends one. exit is dealt with as the script runs.
	enders = []string{"exec", "trap", "suspend"}
	// settlers change what a subshell cannot hand back.
	settlers = []string{
		"source", ".", "eval", "unalias", "unset", "pushd", "popd", "umask", "ulimit", "shopt", "setopt", "unsetopt",
		"bind", "bindkey", "complete", "hash", "fg", "bg", "jobs", "disown", "history",
	}
)

// Needs examines source, which is for bash or zsh in the given state.
func (s *Shell) Needs(source string, state State) Needs {
	tree, err := s.parse(source)
	needs := Needs{Definitions: ":"}
	ends := err != nil
	settles := false
	steps := 0
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst:
			return false
		case *syntax.FuncDecl:
			if node.Name != nil {
				needs.Definitions += "; builtin typeset -f " + Quote(s.Name, node.Name.Value)
			}
			return false
		case *syntax.Stmt:
			joined, joins := node.Cmd.(*syntax.BinaryCmd)
			joins = joins && joined.Op != syntax.OrStmt // to bash, a step that was stopped has failed
			settles = settles || node.Background
			if _, simple := node.Cmd.(*syntax.CallExpr); !simple && !joins {
				steps++
			}
		case *syntax.CallExpr:
			words := literals(node.Args)
			ends = ends || mayEnd(words) || s.readsAnEnd(node, state, 3)
			settles = settles || slices.Contains(settlers, words[0])
			needs.ReadsFiles = needs.ReadsFiles || words[0] == "source" || words[0] == "." || words[0] == "eval"
			if words[0] == "alias" && s.Name == "zsh" {
				needs.Definitions += "; builtin alias -L"
			} else if words[0] == "alias" {
				needs.Definitions += "; builtin alias -p"
			}
		}
		return true
	})
	isDeclaration := func(statement *syntax.Stmt) bool {
		_, declares := statement.Cmd.(*syntax.DeclClause)
		return declares
	}
	hasSteps := steps > 0 && !slices.ContainsFunc(tree.Stmts, isDeclaration)
	several := len(tree.Stmts) > 1 || hasSteps
	needs.Subshell = ends || (several && !settles)
	needs.Definitions = "{ " + needs.Definitions + "; }"
	return needs
}

// readsAnEnd reports whether call sources a file, up to depth files deep, that replaces the shell.
func (s *Shell) readsAnEnd(call *syntax.CallExpr, state State, depth int) (ends bool) {
	name := literals(call.Args)[0]
	if sources := name == "source" || name == "."; !sources || depth == 0 {
		return false
	}
	words, err := expand.Fields(&expand.Config{Env: expand.ListEnviron(state.Environ...)}, call.Args...)
	if err != nil || len(words) < 2 {
		return false
	}
	if !filepath.IsAbs(words[1]) {
		words[1] = filepath.Join(state.Dir, words[1])
	}
	const largest = 256 << 10
	if info, err := os.Stat(words[1]); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return false
	}
	text, _ := os.ReadFile(words[1])
	tree, _ := s.parse(string(text))
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst, *syntax.FuncDecl:
			return false
		case *syntax.CallExpr:
			inner := literals(node.Args)
			replaces := len(inner) > 1 && inner[0] == "exec"
			exits := len(inner) > 1 && inner[0] == "builtin" && inner[1] == "exit"
			ends = ends || replaces || exits || s.readsAnEnd(node, state, depth-1)
		}
		return true
	})
	return ends
}

// literals returns the words without their quotes, and at least one.
func literals(args []*syntax.Word) []string {
	words := make([]string, max(len(args), 1))
	// The library calls this without asking whether it is set.
	config := &expand.Config{ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", nil }}
	for i, arg := range args {
		if fields, err := expand.Fields(config, arg); err == nil {
			words[i] = strings.Join(fields, " ")
		}
	}
	return words
}

func mayEnd(words []string) bool {
	options := strings.ToLower(strings.ReplaceAll(strings.Join(words[1:], " "), "_", ""))
	switch words[0] {
	case "set", "setopt":
		has := func(option string) bool { return strings.Contains(options, option) }
		isFatalFlag := func(word string) bool {
			return strings.HasPrefix(word, "-") && strings.ContainsAny(word, "euxntf")
		}
		return has("errexit") || has("nounset") || has("pipefail") || slices.ContainsFunc(words[1:], isFatalFlag)
	case "builtin", "command":
		return len(words) > 1 && (words[1] == "exit" || words[1] == "logout" || mayEnd(words[1:]))
	case "eval":
		return len(words) > 1 && mayEnd(append(strings.Fields(strings.Join(words[1:], " ")), ""))
	}
	return slices.Contains(enders, words[0])
}

// IsPlain reports whether source is one command of plain words, which reads the same in any shell.
func (s *Shell) IsPlain(source string) bool {
	first, _, _ := strings.Cut(source, " ")
	differs := slices.Contains([]string{"for", "if", "while", "until", "case", "set", "unset"}, first)
	return !differs && !strings.ContainsAny(source, "$`\\(){}[]<=!\n")
}

// readsHistory is false of source that first loads a history for itself.
func readsHistory(tree *syntax.File) bool {
	for node := range syntax.Preorder(tree) {
		if call, isCall := node.(*syntax.CallExpr); isCall {
			if words := literals(call.Args); words[0] == "history" || words[0] == "fc" {
				return !slices.Contains(words, "-r") && !slices.Contains(words, "-R")
			}
		}
	}
	return false
}
