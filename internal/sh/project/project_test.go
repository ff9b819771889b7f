package project

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"nacre/internal/testkit/want"
)

func folderWith(t *testing.T, files map[string]string) string {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	folder := t.TempDir()
	want.NoError(t, os.CopyFS(folder, tree))
	return folder
}

func TestMakeTargets(t *testing.T) {
	folder := folderWith(t, map[string]string{
		"outside.mk": "outside:\n",
		"p/Makefile": "URL := http://x\nA = b:c\nB ::= d\n.PHONY: all\n# old: gone\nall: app # both\n\techo not: this\n" +
			"lint \\\r\n  vet:: x\n%.o: %.c\n$(OUT): y\n$(info note: this)\ndefine HELP\nusage: make\nendef\nall: more\n" +
			"-include mk/*.mk ../outside.mk Makefile\n",
		"p/mk/docs.mk": "docs-serve:\n",
	})
	want.Equal(t, MakeTargets(filepath.Join(folder, "p")), []string{"all", "lint", "vet", "docs-serve"})
	want.Equal(t, MakeTargets(folder), nil)
}

func TestScriptsComeFromTheNearestManifest(t *testing.T) {
	folder := folderWith(t, map[string]string{
		"package.json":        "\ufeff" + `{"scripts": {"test": "x", "build": "y"}}`,
		"src/a.js":            "",
		"broken/package.json": "{",
	})
	want.Equal(t, Scripts(filepath.Join(folder, "src")), []string{"build", "test"})
	want.Equal(t, Scripts(filepath.Join(folder, "broken")), nil)
}
