package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// frontEndsOwn holds the words for an action that belong to one front end, with the packages that may
// write them. Any other package names the action, as a hint.Action.
var frontEndsOwn = map[string][]string{
	"\\b(with|pass|give|use|or) (-m|-p|--model|--provider)\\b": {"cli"},
	"`nacre (models|sessions|doctor)`":                         {"cli"},
	"[\" ]/(model|provider)\\b":                                {"app/chat"},
	"UNDO\\(\\)":                                               {"app/shell"},
}

func TestOnlyAFrontEndWordsItsActions(t *testing.T) {
	literals := map[string][]string{} // by package
	err := filepath.WalkDir("internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		pkg := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), "internal/")
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok {
				literals[pkg] = append(literals[pkg], literal.Value)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for expression, owners := range frontEndsOwn {
		words := regexp.MustCompile(expression)
		for pkg, texts := range literals {
			for _, text := range texts {
				if words.MatchString(text) && !slices.Contains(owners, pkg) {
					t.Errorf("%s says %s, which is right only in %v: name a hint.Action", pkg, text, owners)
				}
			}
		}
	}
}
