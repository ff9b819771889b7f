package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// styleFault returns what makes node hard to read, or "".
func styleFault(node ast.Node) string {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if node.Op == token.LOR && (isConjunction(node.X) || isConjunction(node.Y)) {
			return "&& is mixed with ||: name a part, or put it in brackets"
		}
	case *ast.IfStmt:
		if node.Init != nil && !setsWhatIsTested(node.Init, node.Cond) {
			return "the if header's statement sets nothing that the condition tests: give it its own line"
		}
	case *ast.AssignStmt:
		if len(node.Rhs) >= 3 {
			return "three or more assignments share a statement"
		}
	case *ast.ValueSpec:
		if len(node.Values) >= 3 {
			return "three or more assignments share a declaration"
		}
	}
	return ""
}

func isConjunction(expr ast.Expr) bool {
	binary, ok := expr.(*ast.BinaryExpr)
	return ok && binary.Op == token.LAND
}

func setsWhatIsTested(statement ast.Stmt, condition ast.Expr) bool {
	var targets []ast.Expr
	switch statement := statement.(type) {
	case *ast.AssignStmt:
		targets = statement.Lhs
	case *ast.IncDecStmt:
		targets = []ast.Expr{statement.X}
	}
	for node := range ast.Preorder(condition) {
		tested, ok := node.(ast.Expr)
		if ok && slices.ContainsFunc(targets, func(target ast.Expr) bool {
			return types.ExprString(target) == types.ExprString(tested)
		}) {
			return true
		}
	}
	return false
}

func TestCodeSpendsALineToBeObvious(t *testing.T) {
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name := entry.Name(); entry.IsDir() && path != "." && (name == "testdata" || name[0] == '.') {
			return fs.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if fault := styleFault(node); fault != "" {
				t.Errorf("%s: %s", files.Position(node.Pos()), fault)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestStyleFaultsAreFound(t *testing.T) {
	for statement, isFault := range map[string]bool{
		"_ = a && b || c":               true,
		"_ = a || b && c":               true,
		"_ = (a && b) || c":             false,
		"if unlock(); done {}":          true,
		"if n = write(); done {}":       true,
		"if s.a = write(); s.b {}":      true,
		"if s.a = write(); s.a > 0 {}":  false,
		"if _, err := f(); err != x {}": false,
		"a, b, c = 1, 2, 3":             true,
		"var a, b, c = 1, 2, 3":         true,
		"a, b = b, a":                   false,
		"a, b, c := f()":                false,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func f() {"+statement+"}", 0)
		if err != nil {
			t.Fatal(err)
		}
		found := false
		for node := range ast.Preorder(file) {
			found = found || styleFault(node) != ""
		}
		if found != isFault {
			t.Errorf("%s: a fault was found: %v, want %v", statement, found, isFault)
		}
	}
}
