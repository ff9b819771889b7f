// Package project reads the names that a project's build files define, without running anything. The files are
// not trusted: a name may hold any text, and a file that cannot be read defines none.
package project

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// read returns the start of a regular file, or "". Opening a named pipe would wait.
func read(path string) string {
	const most = 1 << 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(io.LimitReader(file, most))
	return strings.TrimPrefix(string(data), "\ufeff")
}

// Scripts returns the scripts of the nearest package.json in or above folder, as npm finds it, sorted.
func Scripts(folder string) []string {
	text := read(filepath.Join(folder, "package.json"))
	if parent := filepath.Dir(folder); text == "" && parent != folder {
		return Scripts(parent)
	}
	var manifest struct {
		Scripts map[string]jsontext.Value `json:"scripts"`
	}
	_ = json.Unmarshal([]byte(text), &manifest, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return slices.Sorted(maps.Keys(manifest.Scripts))
}

// MakeTargets returns the targets of the makefile that make would read in folder, as [TargetsOf] does.
func MakeTargets(folder string) []string {
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			return TargetsOf(folder, name)
		}
	}
	return nil
}

// TargetsOf returns the targets that a makefile names, in order, and then those of the files that it includes from
// within folder. Patterns, special targets and names that make would have to expand are left out.
func TargetsOf(folder, makefile string) []string {
	const mostFiles = 32
	var targets []string
	seen := map[string]bool{}
	files := []string{makefile}
	for i := 0; i < min(len(files), mostFiles); i++ {
		path := files[i]
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		named, included := parseMakefile(read(path))
		for _, name := range named {
			if !seen[name] && !strings.HasPrefix(name, ".") && !strings.ContainsAny(name, "%$()&") {
				targets = append(targets, name)
				seen[name] = true
			}
		}
		for _, pattern := range included {
			if filepath.IsLocal(pattern) {
				matches, _ := fs.Glob(os.DirFS(folder), filepath.ToSlash(filepath.Clean(pattern)))
				files = append(files, matches...)
			}
		}
	}
	return targets
}

func parseMakefile(text string) (targets, included []string) {
	inDefinition := false
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(text)) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) == 0 || line[0] == '\t' {
			continue
		}
		names, rest, isRule := strings.Cut(line, ":")
		assigns := strings.Contains(names, "=") || strings.HasPrefix(strings.TrimLeft(rest, ":"), "=")
		switch {
		case words[0] == "define" || words[0] == "endef":
			inDefinition = words[0] == "define"
		case inDefinition:
		case slices.Contains([]string{"include", "-include", "sinclude"}, words[0]):
			included = append(included, words[1:]...)
		case isRule && !assigns && !strings.Contains(names, "("):
			targets = append(targets, strings.Fields(names)...)
		}
	}
	return targets, included
}
