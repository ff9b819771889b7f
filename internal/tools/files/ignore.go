package files

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"nacre/internal/base/lazy"
)

// rule is one line of a .gitignore.
type rule struct {
	expression *regexp.Regexp
	// literal is text that any match holds, which is far quicker to look for.
	literal string
	// anchored is set if the rule is about the whole path from its file's folder, and not only the last name.
	anchored             bool
	negated, foldersOnly bool
}

var wildcard = lazy.Regexp(`\[.*\]|[*?\\/]`)

func parseRule(line string) (rule, bool) {
	glob := strings.TrimRight(line, " ")
	if strings.HasSuffix(glob, `\`) && len(glob) < len(line) {
		glob += " "
	}
	if glob == "" || glob[0] == '#' {
		return rule{}, false
	}
	var r rule
	glob, r.negated = strings.CutPrefix(glob, "!")
	glob, r.foldersOnly = strings.CutSuffix(glob, "/")
	r.anchored = strings.Contains(glob, "/")
	glob = strings.TrimPrefix(glob, "/")
	if strings.HasSuffix(glob, "/**") { // to a shell, that would be the folder itself too
		glob += "/*"
	}
	r.literal = slices.MaxFunc(append(wildcard().Split(glob, -1), ""), func(a, b string) int { return len(a) - len(b) })
	source, err := pattern.Regexp(glob, pattern.Filenames|pattern.EntireString|pattern.GlobLeadingDot)
	if err == nil {
		r.expression, err = regexp.Compile(source)
	}
	return r, err == nil // git too passes over a pattern that it cannot read
}

// rules are those of one ignore file, and through outer those that it overrides. nil ignores nothing.
type rules struct {
	outer *rules
	// folder is what the patterns start from. It ends in a separator.
	folder string
	list   []rule
}

// with returns r overridden by the ignore file at source, whose patterns start from folder.
func (r *rules) with(source, folder string) *rules {
	if info, err := os.Stat(source); err != nil || !info.Mode().IsRegular() || info.Size() > mostHeld {
		return r
	}
	data, _ := os.ReadFile(source) // git too goes on without one that it cannot read
	inner := &rules{outer: r, folder: withSeparator(folder)}
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		if parsed, isRule := parseRule(strings.TrimRight(line, "\r\n")); isRule {
			inner.list = append(inner.list, parsed)
		}
	}
	return inner
}

func withSeparator(folder string) string {
	return strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator)
}

// ignores judges the last name of an absolute path, and not the folders that lead to it.
func (r *rules) ignores(file string, isFolder bool) bool {
	for ; r != nil; r = r.outer {
		relative := filepath.ToSlash(file[len(r.folder):])
		name := path.Base(relative)
		for _, rule := range slices.Backward(r.list) {
			subject := name
			if rule.anchored {
				subject = relative
			}
			applies := isFolder || !rule.foldersOnly
			if applies && strings.Contains(subject, rule.literal) && rule.expression.MatchString(subject) {
				return !rule.negated
			}
		}
	}
	return false
}

const (
	gitFolder  = ".git"
	ignoreFile = ".gitignore"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// repositoryRules returns what holds in the work tree at top, beneath its own .gitignore.
func repositoryRules(top string) *rules {
	var none *rules
	return none.with(usersIgnoreFile(), top).with(filepath.Join(top, gitFolder, "info", "exclude"), top)
}

var excludesSetting = lazy.Regexp(`(?im)^\s*excludesfile\s*=\s*"?([^"\r\n#;]*[^"\s#;])`)

// usersIgnoreFile returns git's core.excludesFile, without the cost of starting git.
func usersIgnoreFile() string {
	home, _ := os.UserHomeDir()
	folder := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	for _, config := range []string{filepath.Join(home, ".gitconfig"), filepath.Join(folder, "config")} {
		data, _ := os.ReadFile(config)
		if match := excludesSetting().FindSubmatch(data); match != nil {
			if rest, inHome := strings.CutPrefix(string(match[1]), "~/"); inHome {
				return filepath.Join(home, rest)
			}
			return string(match[1])
		}
	}
	return filepath.Join(folder, "ignore")
}

// Ignorer says which files git would ignore. It remembers the folders that it has read. The zero value is
// ready to use.
type Ignorer struct{ folders map[string]folderRules }

type folderRules struct {
	rules        *rules
	inRepository bool
	ignored      bool // the folder itself is, or one above it
}

// Ignores reports whether the file at an absolute path is ignored, or is in a folder that is. Outside a
// repository only the .gitignore beside the file counts.
func (i *Ignorer) Ignores(file string) bool {
	folder := i.in(filepath.Dir(file))
	return folder.ignored || folder.rules.ignores(file, false)
}

func (i *Ignorer) in(folder string) folderRules {
	found, known := i.folders[folder]
	if known {
		return found
	}
	switch parent := filepath.Dir(folder); {
	case exists(filepath.Join(folder, gitFolder)):
		found = folderRules{rules: repositoryRules(folder), inRepository: true}
	case parent != folder && i.in(parent).inRepository:
		found = i.in(parent)
		found.ignored = found.ignored || filepath.Base(folder) == gitFolder || found.rules.ignores(folder, true)
	}
	found.rules = found.rules.with(filepath.Join(folder, ignoreFile), folder)
	if i.folders == nil {
		i.folders = map[string]folderRules{}
	}
	i.folders[folder] = found
	return found
}
