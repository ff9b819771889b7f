package repo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MayRunPrograms reports whether git, when it only looks at things in folder, could run a program that a
// repository's own files name. It errs towards true.
func MayRunPrograms(folder string) bool {
	for {
		if found, ok := At(folder); ok {
			return found.namesPrograms() || found.hasDoubtfulSubmodule()
		}
		// git takes such a folder for a bare repository, and a clone can bring one with any config.
		if exists(folder, "HEAD") && exists(folder, "config") {
			return true
		}
		parent := filepath.Dir(folder)
		if parent == folder {
			return false
		}
		folder = parent
	}
}

func exists(folder, name string) bool {
	_, err := os.Lstat(filepath.Join(folder, name))
	return err == nil
}

// inertSections hold no setting that makes a git command which only looks run a program. In the sections core,
// remote and extensions, inertKeys are the settings of which that is true.
const (
	inertSections = "user author committer branch submodule init pull push fetch merge rebase commit tag color gc " +
		"alias advice apply rerere status index pack lfs gui maintenance receive credential http url"
	inertKeys = "repositoryformatversion filemode bare logallrefupdates ignorecase precomposeunicode symlinks " +
		"autocrlf eol safecrlf quotepath sparsecheckout sparsecheckoutcone untrackedcache editor excludesfile " +
		"hookspath worktree url pushurl fetch push tagopt prune gh-resolved objectformat refstorage worktreeconfig"
)

func (r Repository) namesPrograms() bool {
	const hook = "post-index-change" // the one that `git status` runs
	hooks := []string{filepath.Join(r.Common, "hooks")}
	for _, path := range []string{filepath.Join(r.Common, "config"), filepath.Join(r.Dir, "config.worktree")} {
		config, _ := readFile(path) // without one, git's defaults hold
		settings, _ := ParseConfig(string(config))
		for _, setting := range settings {
			section, key, _ := strings.Cut(setting.Name, ".")
			switch value := setting.Value; {
			case hasWord(inertSections, section):
			case !hasWord("core remote extensions", section), !hasWord(inertKeys, key):
				return true
			case key == "worktree" && filepath.Join(r.Dir, value) != r.WorkTree:
				return true
			case key == "hookspath" && (!filepath.IsLocal(value) || strings.ContainsAny(value, `"\#;~%`)):
				return true
			case key == "hookspath":
				hooks = append(hooks, filepath.Join(r.WorkTree, value))
			}
		}
	}
	return slices.ContainsFunc(hooks, func(folder string) bool { return exists(folder, hook) })
}

func hasWord(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// hasDoubtfulSubmodule matters because `git status` and `git diff` run git in each.
func (r Repository) hasDoubtfulSubmodule() bool {
	index, err := r.ReadIndex()
	if err != nil || index.shared != "" {
		return !os.IsNotExist(err)
	}
	return slices.ContainsFunc(index.Entries, func(entry Entry) bool {
		if entry.mode&typeBits != submoduleType {
			return false
		}
		folder := filepath.Join(r.WorkTree, entry.Name)
		inner, found := At(folder)
		isBeneath := filepath.IsLocal(entry.Name) && folder != r.WorkTree
		return found && (!isBeneath || inner.namesPrograms() || inner.hasDoubtfulSubmodule())
	})
}
