package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers runs from the top down. A package imports only from the layers below its own.
var layers = [][]string{
	{"cli"},
	{"ask", "chat", "task", "setup", "shell"},
	{"archive", "pick", "propose", "rollback"},
	{"agent", "gate"},
	{"attach", "display", "fix", "live", "provider", "role", "session", "tools"},
	{"calc", "llm", "markdown", "risk", "sandbox", "script", "undo", "units", "web"},
	{"cite", "config", "host", "picture", "proc", "repo", "secret", "term"},
	{"notation"},
	{"fence", "lineedit"},
	{
		"amount", "bounded", "change", "key", "lazy", "message", "near", "network", "plaintext", "problem", "safetext",
		"store", "worker",
	},
}

// onlyIn holds the two narrow waists: what reaches a model or starts a process, and who may use it.
// A name is an import path, or a selector such as ".Stream".
var onlyIn = map[string][]string{
	".Stream":                 {"agent", "llm"},
	"nacre/internal/llm/wire": {"llm"},
	"net/http":                {"network", "llm", "web", "tools"},
	"http.Client":             {"llm", "web", "tools"},

	"nacre/internal/proc": {"gate", "cli", "role", "live", "tools"}, // cli builds the gate's runner; role runs what its file lists
	".Argv":               {"gate", "sandbox"},                      // a Trial has a field of that name
	// Beside proc, these start only what nacre or the user's own settings chose.
	"os/exec":         {"proc", "host", "script", "provider", "term", "attach", "picture", "role", "sandbox", "live", "tools", "repo", "undo"},
	"os.StartProcess": {},
	"syscall.Exec":    {},

	".Unfiltered": {"term", "cli"},
	"os.Stdout":   {},
	"os.Stderr":   {},
	"os.Exit":     {},
}

// uses calls visit with each name that each package under internal uses outside its tests.
func uses(t *testing.T, visit func(file, pkg, name string)) {
	err := filepath.WalkDir("internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		pkg := strings.Split(filepath.ToSlash(path), "/")[1]
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil || pkg == "testkit" {
			return err
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.ImportSpec:
				imported, _ := strconv.Unquote(node.Path.Value)
				visit(path, pkg, imported)
			case *ast.SelectorExpr:
				visit(path, pkg, "."+node.Sel.Name)
				if owner, ok := node.X.(*ast.Ident); ok {
					visit(path, pkg, owner.Name+"."+node.Sel.Name)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsPointDownward(t *testing.T) {
	layerOf := func(pkg string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, pkg) })
	}
	uses(t, func(file, pkg, name string) {
		if layerOf(pkg) < 0 {
			t.Fatalf("%s is in no layer", pkg)
		}
		path, internal := strings.CutPrefix(name, "nacre/internal/")
		if imported, _, _ := strings.Cut(path, "/"); internal && imported != pkg && layerOf(imported) <= layerOf(pkg) {
			t.Errorf("%s imports %s, which is not in a layer below it", file, imported)
		}
	})
}

func TestTheWaistsAreTheOnlyWayThrough(t *testing.T) {
	seen := map[string]bool{}
	uses(t, func(file, pkg, name string) {
		seen[name] = true
		if allowed, restricted := onlyIn[name]; restricted && !slices.Contains(allowed, pkg) {
			t.Errorf("%s uses %s, which is only for %v", file, name, allowed)
		}
	})
	for name, allowed := range onlyIn {
		if len(allowed) > 0 && !seen[name] {
			t.Errorf("nothing uses %s: if it was renamed, its rule guards nothing", name)
		}
	}
}
