package attach

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/base/problem"
	"nacre/internal/sh/parselimit"
	"nacre/internal/term"
	"nacre/internal/tools/files"
)

// mostMatches keeps a careless glob from taking a whole disk.
const mostMatches = 10_000

// expansion is the paths that some typed text stands for.
type expansion struct {
	paths []string
	// isGlob is set if the user has not named each of them.
	isGlob bool
}

// expand returns what typed stands for. A file that is called just that comes first, so no name needs quoting.
func (r Reader) expand(typed string) (expansion, error) {
	trimmed := strings.TrimSpace(typed)
	if isAddress(trimmed) {
		return expansion{paths: strings.Fields(trimmed)}, nil
	}
	for _, text := range []string{typed, trimmed, strings.Trim(trimmed, `"'“”‘’`)} {
		if path := r.locate(text); r.exists(path) {
			return expansion{paths: []string{path}}, nil
		}
	}
	paths := r.glob(r.locate(trimmed))
	if len(paths) == 0 || strings.Contains(trimmed, "**") {
		paths = r.shellWords(trimmed)
	}
	globbed := strings.ContainsAny(trimmed, "*?[")
	if globbed {
		paths = slices.DeleteFunc(paths, r.isFolder)
	}
	switch {
	case globbed && !slices.ContainsFunc(paths, r.exists):
		return expansion{}, problem.Usage("no file matches "+trimmed,
			"paths start from the folder that nacre runs in, and ** goes into subfolders")
	case !slices.ContainsFunc(paths, r.exists): // so that the error names all that was typed
		return expansion{paths: []string{trimmed}}, nil
	}
	return expansion{paths, globbed}, nil
}

func isAddress(typed string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(typed), "://")
	return len(scheme) < len(typed) && (scheme == "http" || scheme == "https")
}

// withoutIgnored leaves out what git would ignore, unless that is every match, as it may be for logs/*.log.
func (r Reader) withoutIgnored(matches []string, skipped skips) []string {
	var (
		ignorer       files.Ignorer
		kept, ignored []string
	)
	for _, path := range matches {
		if absolute, _ := filepath.Abs(r.inDir(path)); ignorer.Ignores(absolute) {
			ignored = append(ignored, path)
		} else {
			kept = append(kept, path)
		}
	}
	if len(kept) == 0 || len(ignored) == 0 {
		return matches
	}
	skipped[files.Ignored] = ignored
	return kept
}

// resolved returns the absolute form of path, with its links followed if it exists.
func (r Reader) resolved(path string) string {
	absolute, _ := filepath.Abs(r.inDir(path))
	target, _ := filepath.EvalSymlinks(absolute)
	return cmp.Or(target, absolute)
}

// glob leaves out hidden files and folders unless the pattern has their dot, as a shell does.
func (r Reader) glob(pattern string) []string {
	return slices.DeleteFunc(r.matches(pattern), func(path string) bool {
		for wanted := filepath.Clean(pattern); filepath.Dir(wanted) != wanted; wanted = filepath.Dir(wanted) {
			if strings.HasPrefix(filepath.Base(path), ".") && !strings.HasPrefix(filepath.Base(wanted), ".") {
				return true
			}
			path = filepath.Dir(path)
		}
		return false
	})
}

// matches is [filepath.Glob] from Dir. A bad pattern matches nothing.
func (r Reader) matches(pattern string) []string {
	if r.inDir(pattern) == pattern {
		paths, _ := filepath.Glob(pattern)
		return paths
	}
	literalDir := strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", `\`, `\\`).Replace(filepath.ToSlash(r.Dir))
	paths, _ := filepath.Glob(literalDir + "/" + pattern)
	for i, path := range paths {
		paths[i], _ = filepath.Rel(r.Dir, path) // both are absolute
	}
	return paths
}

// inDir returns the name by which nacre's own process can open path.
func (r Reader) inDir(path string) string {
	if r.Dir == "" || path == "" || filepath.IsAbs(path) {
		return path
	}
	return r.Dir + string(filepath.Separator) + path
}

// shellWords splits and expands text as a shell would, except that it runs nothing and knows no
// variable but HOME. It returns nil for text that a shell would not take.
func (r Reader) shellWords(text string) []string {
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(parselimit.Source(text)) {
		if err != nil {
			return nil
		}
		words = append(words, word)
	}
	directory, _ := filepath.Abs(r.Dir) // without it, only absolute globs match
	paths, _ := expand.Fields(&expand.Config{
		Env: expand.ListEnviron("HOME="+r.Home, "PWD="+directory), ReadDir2: os.ReadDir, GlobStar: true, NoUnset: true,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", errors.ErrUnsupported },
	}, words...)
	for i, path := range paths {
		paths[i] = r.locate(path)
	}
	return paths
}

// locate undoes the two shorthands of a path: ~, and the file:// that some desktops drop.
func (r Reader) locate(path string) string {
	if address, err := url.Parse(path); err == nil && address.Scheme == "file" {
		return filepath.FromSlash(address.Path)
	}
	if rest, inHome := strings.CutPrefix(path, "~"); inHome && (rest == "" || os.IsPathSeparator(rest[0])) {
		return r.Home + rest
	}
	return path
}

func (r Reader) exists(path string) bool {
	_, err := os.Lstat(r.inDir(path))
	return err == nil
}

func (r Reader) isFolder(path string) bool {
	info, err := os.Stat(r.inDir(path))
	return err == nil && info.IsDir()
}

// shellSpecial holds the characters that completion escapes.
const shellSpecial = " '\"()&;<>|$`*?[]{}#!"

// Complete returns the paths that the last word of typed could be the start of.
func (r Reader) Complete(typed string) term.Completions {
	var unescaped strings.Builder
	start := 0
	quote := byte(0)
	for at := 0; at < len(typed); at++ {
		switch c := typed[at]; {
		case c == '\\' && at+1 < len(typed) && strings.IndexByte(shellSpecial, typed[at+1]) >= 0:
			at++
			unescaped.WriteByte(typed[at])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && c == ' ':
			start = at + 1
			unescaped.Reset()
		default:
			unescaped.WriteByte(c)
		}
	}
	folder, prefix := filepath.Split(unescaped.String())
	entries, _ := os.ReadDir(r.inDir(cmp.Or(r.locate(folder), ".")))
	found := term.Completions{Typed: typed[start:]}
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, prefix) && (prefix != "" || name[0] != '.') {
			ending := " "
			if r.isFolder(r.locate(folder + name)) {
				ending = "/"
			}
			found.Candidates = append(found.Candidates, escape(folder+name)+ending)
		}
	}
	return found
}

func escape(path string) string {
	var escaped strings.Builder
	for _, c := range path {
		if strings.ContainsRune(shellSpecial, c) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(c)
	}
	return escaped.String()
}
