package main

import (
	"cmp"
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

// layers holds the folders of internal, from the top down. A folder imports only its own parts and the
// layers below it.
var layers = [][]string{
	{"cli"},
	{"app"},
	{"agent"},
	{"tools"},
	{"gate"},
	{"llm"},
	{"sh", "session"},
	{"term", "message", "secret", "config"},
	{"base"},
}

// onlyIn holds the two narrow waists: what reaches a model or starts a process, and who may use it.
// A name is an import path, or a selector such as ".Stream". A package that ends in "/..." includes its parts.
var onlyIn = map[string][]string{
	".Stream":                 {"agent", "llm/..."},
	"nacre/internal/llm/wire": {"llm", "llm/anthropic", "llm/gemini", "llm/ollama", "llm/openai"},
	// A protocol's client needs no name from wire to be called, and a transport none from net/http.
	"nacre/internal/llm/anthropic": {"llm"},
	"nacre/internal/llm/gemini":    {"llm"},
	"nacre/internal/llm/ollama":    {"llm"},
	"nacre/internal/llm/openai":    {"llm"},
	".NewTransport":                {"llm/...", "tools/web/..."},
	"nacre/internal/tools/web":     {"tools/..."},
	"net.Dial":                     {},
	"net.DialTimeout":              {},
	"net.DialTCP":                  {},
	"net.DialUnix":                 {},
	"tls.Dial":                     {},
	"tls.DialWithDialer":           {},
	"tls.Dialer":                   {},
	"net.Dialer":                   {"base/network", "tools/web", "cli"}, // cli gives Android its name servers
	"net/http":                     {"base/network", "llm/...", "tools", "tools/web/..."},
	"http.Client":                  {"llm/...", "tools", "tools/web/..."},

	// A role runs what its file lists, and a tool what the config names.
	"nacre/internal/sh/proc": {"gate", "agent/role", "sh/live", "tools"},
	".RunApproved":           {"gate"},
	"live.Start":             {"app/shell"},
	".TrustedCommand":        {"sh/host", "sh/script"},
	"sandbox.Trial":          {"gate"},
	".Argv":                  {"gate", "gate/sandbox"}, // a Trial has a field of that name
	// Beside proc, these start only what nacre or the user's own settings chose.
	"os/exec": {
		"agent/attach", "agent/role", "gate/checkpoint", "gate/confine", "gate/repo", "gate/sandbox",
		"llm/provider", "message/picture",
		"sh/host", "sh/live", "sh/proc", "sh/script", "term", "tools",
	},
	"os.StartProcess":          {},
	"syscall.StartProcess":     {},
	"golang.org/x/sys/execabs": {},
	"mvdan.cc/sh/v3/interp":    {},
	"syscall.Exec":             {},
	"unix.Exec":                {"sh/live"},
	"syscall.ForkExec":         {"gate/sandbox", "gate/confine/keeper"},
	"confine.Prepare":          {"gate"},
	".BareArgv":                {"gate"},

	// Whoever makes a gate chooses who approves. Only --yes and the user's answer waive the question, and
	// only a command from nacre's own arguments is the user's own.
	"gate.New":     {"app/approval"},
	"gate.InShell": {"app/approval"},
	".AutoRun":     {"gate"},
	"gate.Options": {"cli", "app/approval", "app/shell"},
	".RunOwn":      {"cli"},
	".RunConfined": {"cli"},

	// A workspace is a value, so nacre's own process stays as it started. The sandbox and the keeper are others,
	// and one that stands in for a shell goes where that does.
	"os.Chdir":       {"gate/sandbox", "sh/live"},
	"os.Setenv":      {"gate/sandbox"},
	"os.Unsetenv":    {},
	"os.Clearenv":    {},
	"syscall.Chdir":  {},
	"syscall.Setenv": {},
	"unix.Chdir":     {"gate/confine/keeper"},
	"unix.Setenv":    {},

	".Unfiltered": {"term", "cli"},
	"os.Stdout":   {},
	"os.Stderr":   {},
	"os.Exit":     {"gate/confine/keeper"},
}

func isAmong(pkg string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		root, withParts := strings.CutSuffix(pattern, "/...")
		return pkg == root || (withParts && strings.HasPrefix(pkg, root+"/"))
	})
}

func folderOf(pkg string) string {
	folder, _, _ := strings.Cut(pkg, "/")
	return folder
}

// uses calls visit with each name that each package under internal uses outside its tests.
func uses(t *testing.T, visit func(file, pkg, name string)) {
	err := filepath.WalkDir("internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		pkg := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), "internal/")
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil || folderOf(pkg) == "testkit" {
			return err
		}
		packageOf := map[string]string{} // for the imports that have another name in this file
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.ImportSpec:
				imported, _ := strconv.Unquote(node.Path.Value)
				visit(path, pkg, imported)
				if node.Name != nil {
					packageOf[node.Name.Name] = filepath.Base(imported)
				}
				if _, dotted := packageOf["."]; dotted {
					t.Fatalf("%s has a dot import, which would hide what it uses", path)
				}
			case *ast.SelectorExpr:
				visit(path, pkg, "."+node.Sel.Name)
				if owner, ok := node.X.(*ast.Ident); ok {
					visit(path, pkg, cmp.Or(packageOf[owner.Name], owner.Name)+"."+node.Sel.Name)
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
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, folderOf(pkg)) })
	}
	uses(t, func(file, pkg, name string) {
		if layerOf(pkg) < 0 {
			t.Fatalf("%s is in no layer", pkg)
		}
		imported, internal := strings.CutPrefix(name, "nacre/internal/")
		if internal && folderOf(imported) != folderOf(pkg) && layerOf(imported) <= layerOf(pkg) {
			t.Errorf("%s imports %s, which is not in a layer below it", file, imported)
		}
	})
}

func TestTheWaistsAreTheOnlyWayThrough(t *testing.T) {
	seen := map[string]bool{}
	uses(t, func(file, pkg, name string) {
		seen[name] = true
		if allowed, restricted := onlyIn[name]; restricted && !isAmong(pkg, allowed) {
			t.Errorf("%s uses %s, which is only for %v", file, name, allowed)
		}
	})
	for name, allowed := range onlyIn {
		if len(allowed) > 0 && !seen[name] {
			t.Errorf("nothing uses %s: if it was renamed, its rule guards nothing", name)
		}
	}
}

func TestTheGateDoesNotTalk(t *testing.T) {
	imports := map[string][]string{}
	uses(t, func(_, pkg, name string) {
		if imported, internal := strings.CutPrefix(name, "nacre/internal/"); internal {
			imports[pkg] = append(imports[pkg], imported)
		}
	})
	reached := []string{"gate"}
	for i := 0; i < len(reached); i++ {
		for _, imported := range imports[reached[i]] {
			if folderOf(imported) == "term" {
				t.Errorf("the gate depends on %s, which imports %s", reached[i], imported)
			} else if !slices.Contains(reached, imported) {
				reached = append(reached, imported)
			}
		}
	}
	if !slices.Contains(reached, "sh/proc") {
		t.Errorf("the gate's imports were not followed: they lead only to %v", reached)
	}
}

func TestOnlyTheGateWritesFilesForAModel(t *testing.T) {
	writers := []string{
		"os.WriteFile", "os.Create", "os.OpenFile", "os.OpenRoot", "os.Rename", "os.Remove", "os.RemoveAll",
		"os.Truncate", "os.Chmod", "os.Symlink", "os.Link", "store.Save", "store.Replace", "store.Append",
		"os.CopyFS", "os.Chown", "io/ioutil", "syscall.Open", "syscall.Unlink", "syscall.Rename", "golang.org/x/sys/unix",
	}
	aboveTheGate := []string{"cli", "app/...", "agent/...", "tools/..."}
	uses(t, func(file, pkg, name string) {
		// The doctor tries nacre's own folders.
		if slices.Contains(writers, name) && isAmong(pkg, aboveTheGate) && pkg != "app/setup" {
			t.Errorf("%s uses %s, where it should offer a gate.Edit", file, name)
		}
	})
}
