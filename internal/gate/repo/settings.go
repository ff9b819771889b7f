package repo

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
)

// Ignored returns the paths in the work tree that git ignores, with a folder standing for all that is in it.
// It returns none if git cannot say, or might run a program of the repository's.
func (r Repository) Ignored(ctx context.Context, environ []string) (paths []string) {
	path, err := program()
	if err != nil || MayRunPrograms(r.WorkTree) {
		return nil
	}
	// Unlike ls-files, this names a folder only if a pattern matches the folder itself, and does not enter it.
	command := exec.CommandContext(ctx, path, "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames",
		"--ignored=matching", "--untracked-files=normal", "--ignore-submodules")
	command.Dir = r.WorkTree
	command.Env = environ
	printed, _ := command.Output()
	for entry := range strings.SplitSeq(string(printed), "\x00") {
		if name, isIgnored := strings.CutPrefix(entry, "!! "); isIgnored {
			paths = append(paths, filepath.Join(r.WorkTree, name))
		}
	}
	return paths
}

// Alias returns the text of one of git's aliases as it is in dir, or "".
func Alias(ctx context.Context, dir, name string, environ []string) string {
	path, err := program()
	if err != nil {
		return ""
	}
	command := exec.CommandContext(ctx, path, "config", "--get", "alias."+name)
	command.Dir = dir
	command.Env = environ
	printed, _ := command.Output() // it fails if there is none
	return strings.TrimSpace(string(printed))
}
