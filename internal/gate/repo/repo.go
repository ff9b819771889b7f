// Package repo reads git repositories: where their parts are, what the index and the refs hold, and
// the objects behind them.
//
// A repository's config can name programs for git to run, and a project folder is not trusted. So the
// index and the refs are read here directly, and git itself only ever sees the objects.
package repo

import (
	"crypto/sha1"
	"crypto/sha256"
	"os"
	"path/filepath"
	"strings"

	"nacre/internal/gate/change"
)

// Repository is a work tree with the folders that git keeps for it. Its paths are absolute.
type Repository struct {
	WorkTree string
	// Dir holds the work tree's HEAD and index.
	Dir string
	// Common holds the refs and the objects. It is Dir, except for a linked work tree.
	Common string
}

// At returns the repository whose work tree begins at folder.
func At(folder string) (Repository, bool) {
	dir := filepath.Join(folder, ".git")
	info, err := os.Stat(dir)
	if err != nil {
		return Repository{}, false
	}
	if !info.IsDir() {
		dir = follow(dir, "gitdir:")
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return Repository{}, false
	}
	common, err := filepath.EvalSymlinks(follow(filepath.Join(dir, "commondir"), ""))
	if err != nil {
		common = dir
	}
	return Repository{WorkTree: folder, Dir: dir, Common: common}, true
}

// follow returns the path that a file of one line names after prefix. If the file cannot be read, it
// returns a path at which nothing can be.
func follow(file, prefix string) string {
	text, err := readFile(file)
	if err != nil {
		return filepath.Join(file, "missing")
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(text), prefix))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(file), path)
}

// readFile reads only a regular file, since a FIFO in its place would never end.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &os.PathError{Op: "read", Path: path, Err: os.ErrInvalid}
	}
	return os.ReadFile(path)
}

// Enclosing returns the nearest repository whose work tree holds folder.
func Enclosing(folder string) (Repository, bool) {
	for {
		if found, ok := At(folder); ok {
			return found, true
		}
		parent := filepath.Dir(folder)
		if parent == folder {
			return Repository{}, false
		}
		folder = parent
	}
}

// Project returns the enclosing work tree, or else the working folder. A repository that holds the
// whole home folder, as one for dotfiles does, does not make all that is in there one project.
func Project(at change.Places) string {
	found, ok := Enclosing(at.Dir)
	for ok && !exists(found.Dir, "HEAD") && filepath.Dir(found.WorkTree) != found.WorkTree { // git passes over it too
		found, ok = Enclosing(filepath.Dir(found.WorkTree))
	}
	if !ok || change.Within(at.Home, found.WorkTree) {
		return at.Dir
	}
	return found.WorkTree
}

// Objects returns the folder of the repository's objects.
func (r Repository) Objects() string { return filepath.Join(r.Common, "objects") }

// WorkTrees returns the folders of the linked work trees.
func (r Repository) WorkTrees() []string {
	var folders []string
	entries, _ := os.ReadDir(filepath.Join(r.Common, "worktrees")) // most repositories have none
	for _, entry := range entries {
		pointer := follow(filepath.Join(r.Common, "worktrees", entry.Name(), "gitdir"), "")
		if filepath.Base(pointer) == ".git" {
			folders = append(folders, filepath.Dir(pointer))
		}
	}
	return folders
}

// IDSize returns the length in bytes of the IDs in the repository whose common folder that is.
func IDSize(common string) int {
	config, _ := readFile(filepath.Join(common, "config")) // without one, git's default holds
	for line := range strings.Lines(strings.ToLower(string(config))) {
		name, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(name) == "objectformat" && strings.Contains(value, "sha256") {
			return sha256.Size
		}
	}
	return sha1.Size
}
