package repo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Variable is a line of one of git's config files.
type Variable struct {
	// Name is the section and the key in lower case, without any subsection, such as "remote.url".
	Name  string
	Value string
}

// ParseConfig reads the settings that take one line each, as git writes them. isPlain is false if the text
// has anything else, which git may read differently.
func ParseConfig(text string) (settings []Variable, isPlain bool) {
	isPlain = !strings.ContainsAny(text, "\\\r\x00")
	var section string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if header, isHeader := strings.CutPrefix(line, "["); isHeader {
			var isClosed bool
			header, line, isClosed = strings.Cut(header, "]") // a setting may follow on the same line
			line = strings.TrimSpace(line)
			section, _, _ = strings.Cut(header, " ")
			isPlain = isPlain && isClosed && line == "" && strings.Count(header, `"`)%2 == 0
		}
		if line != "" && line[0] != '#' && line[0] != ';' {
			key, value, _ := strings.Cut(line, "=")
			name := strings.ToLower(section + "." + strings.TrimSpace(key))
			settings = append(settings, Variable{name, strings.Trim(value, " \t\"")})
		}
	}
	return settings, isPlain
}

// ReadConfig returns the settings in a file and in those that it may include, and the paths of them all.
func ReadConfig(file, home string) (settings []Variable, files []string) {
	const mostFiles = 32
	files = []string{file}
	for i := 0; i < min(len(files), mostFiles); i++ {
		text, _ := readFile(files[i]) // git passes over one that is missing
		found, _ := ParseConfig(string(text))
		for _, setting := range found {
			if setting.Name == "include.path" || setting.Name == "includeif.path" {
				files = append(files, setting.Path(filepath.Dir(files[i]), home))
			}
		}
		settings = append(settings, found...)
	}
	return settings, files
}

// Path returns the value as an absolute path, where a relative one starts at folder.
func (s Variable) Path(folder, home string) string {
	if inHome, found := strings.CutPrefix(s.Value, "~/"); found {
		return filepath.Join(home, inHome)
	}
	if filepath.IsAbs(s.Value) {
		return filepath.Clean(s.Value)
	}
	return filepath.Join(folder, s.Value)
}

// inertSettings are those that making, cloning or committing to a repository needs. None names a program.
var inertSettings = strings.Fields(`core.repositoryformatversion core.filemode core.bare core.logallrefupdates
	core.symlinks core.ignorecase core.precomposeunicode core.autocrlf extensions.objectformat extensions.refstorage
	user.name user.email commit.gpgsign init.defaultbranch remote.url remote.fetch remote.tagopt remote.mirror
	branch.remote branch.merge branch.rebase`)

// IsInert reports whether a config certainly makes git run nothing.
func IsInert(text string) bool {
	settings, isPlain := ParseConfig(text)
	mayRun := func(s Variable) bool {
		return !slices.Contains(inertSettings, s.Name) || strings.Contains(s.Value, "::")
	}
	return isPlain && !slices.ContainsFunc(settings, mayRun)
}

// PointsBack reports whether git's folder names the work tree, as that of a linked work tree or a submodule
// does. A file in a work tree can name any folder at all.
func (r Repository) PointsBack() bool {
	named := []string{filepath.Dir(follow(filepath.Join(r.Dir, "gitdir"), ""))}
	settings, _ := ReadConfig(filepath.Join(r.Dir, "config"), "")
	for _, setting := range settings {
		if setting.Name == "core.worktree" {
			named = append(named, setting.Path(r.Dir, ""))
		}
	}
	tree, err := os.Stat(r.WorkTree)
	isTree := func(path string) bool {
		info, _ := os.Stat(path) // nothing is the same file as none
		return os.SameFile(info, tree)
	}
	isInCommon := r.Dir == r.Common || filepath.Dir(r.Dir) == filepath.Join(r.Common, "worktrees")
	return err == nil && isInCommon && slices.ContainsFunc(named, isTree)
}
