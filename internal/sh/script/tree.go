package script

import (
	"os/exec"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	// wrappers run the program named by their first argument, when that is not a flag.
	wrappers = []string{"sudo", "doas", "env", "exec", "nice", "nohup", "time", "xargs", "watch", "and", "or", "not"}
	// providers make programs available, so that nothing after them can be judged missing.
	providers  = []string{"source", ".", "eval", "alias", "install", "activate", "add", "-S", "use", "load"}
	stateWords = []string{
		"cd", "pushd", "popd", "alias", "unalias", "unset", "source", ".", "umask", "ulimit", "set-location",
	}
)

// programs returns the names that tree calls and that should exist before it starts. It leaves out
// what the script may itself define, install, build or test for.
func programs(tree *syntax.File) []string {
	var names, mentioned []string
	judging, first := true, true
	for node := range syntax.Preorder(tree) {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				mentioned = append(mentioned, node.Name.Value)
			}
		case *syntax.DeclClause:
			judging = judging && !slices.ContainsFunc(node.Args, setsPath)
		case *syntax.CallExpr:
			judging = judging && !slices.ContainsFunc(node.Assigns, setsPath)
			words := make([]string, len(node.Args))
			for i, arg := range node.Args {
				words[i] = arg.Lit()
			}
			for _, name := range called(words) {
				isPath := strings.Contains(name, "/")
				if judging && (first || !isPath) && !slices.Contains(mentioned, name) && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
			first = false
			mentioned = append(mentioned, words...)
			judging = judging && !provides(words)
		}
	}
	return names
}

func setsPath(assignment *syntax.Assign) bool {
	return assignment.Name != nil && assignment.Name.Value == "PATH"
}

// called returns the program of one command, and the programs that its wrappers run.
func called(words []string) []string {
	var names []string
	for i, word := range words {
		if word == "" || strings.ContainsAny(word[:1], "-~") || strings.ContainsAny(word, `=\*?{`) {
			break
		}
		if i > 0 && onAdminPath(word) {
			break
		}
		names = append(names, word)
		if !slices.Contains(wrappers, word) {
			break
		}
	}
	return names
}

// onAdminPath reports whether name is where sudo looks and an ordinary user's path does not.
func onAdminPath(name string) bool {
	return slices.ContainsFunc([]string{"/usr/local/sbin/", "/usr/sbin/", "/sbin/"}, func(folder string) bool {
		_, err := exec.LookPath(folder + name)
		return err == nil
	})
}

func provides(words []string) bool {
	for i, word := range words {
		// As an argument, a dot is only the working directory.
		if slices.Contains(providers, word) && (i == 0 || word != ".") && words[0] != "git" {
			return true
		}
	}
	return false
}

// changesShell reports whether tree changes the state of the shell itself, not that of a subshell.
func changesShell(tree *syntax.File) (changes bool) {
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst, *syntax.FuncDecl:
			return false
		case *syntax.DeclClause:
			changes = changes || node.Variant.Value == "export"
		case *syntax.CallExpr:
			if len(node.Args) == 0 {
				standsAlone := len(tree.Stmts) == 1 && tree.Stmts[0].Cmd == node
				changes = changes || standsAlone
				break
			}
			name := strings.ToLower(node.Args[0].Lit())
			exportFlags := []string{"-x", "-gx", "-xg", "-g"}
			fishExport := name == "set" && len(node.Args) > 2 && slices.Contains(exportFlags, node.Args[1].Lit())
			changes = changes || fishExport || slices.Contains(stateWords, name)
		}
		return true
	})
	return changes
}
