//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
	"nacre/internal/gate/risk/world"
)

// guard knows the files in the writable folders that some program would later run unasked, and unconfined.
type guard struct {
	// tops holds the folders that an editor or a shell is opened in, where the names in runUnasked count.
	tops map[string]bool
	// fixed holds what those files link to, include or name as a folder of hooks.
	fixed []string
	// gitFolders are those of the project's own repository.
	gitFolders []string
	// made holds the folders named .git that the command has made.
	made map[string]bool
	home string
}

// runUnasked are the names that shells, editors, hook managers and other agents take commands from.
var runUnasked = strings.Fields(`.envrc .direnv .mise.toml mise.toml .mise.local.toml mise.local.toml .mise
	.husky .githooks .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml lefthook-local.yml .lefthook .hg
	.vscode .idea .zed .helix .devcontainer .devcontainer.json .exrc .nvim.lua .nvimrc .lazy.lua .dir-locals.el
	.gdbinit .lldbinit .claude .codex .cursor .gemini .windsurf .mcp.json opencode.json .opencode .aider.conf.yml`)

func newGuard(rules Rules, tools toolchains) *guard {
	g := &guard{tops: map[string]bool{}, made: map[string]bool{}, home: rules.Places.Home}
	for _, folder := range rules.Writable {
		g.tops[folder] = true
	}
	for folder := rules.Places.Dir; change.Within(folder, rules.Writable...); folder = filepath.Dir(folder) {
		g.tops[folder] = true
	}
	for top := range g.tops {
		for _, name := range runUnasked {
			g.followLink(filepath.Join(top, name))
		}
		if found, ok := repo.At(top); ok {
			g.addRepository(found, tools)
		}
	}
	return g
}

func (g *guard) addRepository(found repo.Repository, tools toolchains) {
	g.gitFolders = append(g.gitFolders, found.Dir, found.Common, filepath.Join(found.WorkTree, ".git"))
	settings, configs := repo.ReadConfig(filepath.Join(found.Common, "config"), g.home)
	usersOwn, _ := tools.gitSettings()
	hooks := []string{filepath.Join(found.Common, "hooks")}
	for _, setting := range append(usersOwn, settings...) {
		if setting.Name == "core.hookspath" && setting.Path(found.WorkTree, g.home) != found.WorkTree {
			hooks = append(hooks, setting.Path(found.WorkTree, g.home))
		}
	}
	for _, path := range slices.Concat(configs, hooks) {
		g.fixed = append(g.fixed, path)
		g.followLink(path)
	}
	for _, folder := range hooks {
		entries, _ := os.ReadDir(folder) // a repository need have none
		for _, entry := range entries {
			if entry.Type()&os.ModeSymlink != 0 {
				g.followLink(filepath.Join(folder, entry.Name()))
			}
		}
	}
}

// followLink guards what path leads to, if it is a link. That need not exist yet.
func (g *guard) followLink(path string) {
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(target)); err == nil {
			target = filepath.Join(folder, filepath.Base(target))
		}
		path = target
		g.fixed = append(g.fixed, path)
	}
}

// act is what a call does at a path, as far as the guard cares.
type act uint8

const (
	// put gives the path new content, or puts something other than a folder there.
	put act = iota
	makeFolder
	restyle
	remove
)

// allows reports whether the command may do that at path.
func (g *guard) allows(path string, does act) bool {
	for _, guarded := range g.fixed {
		isOnTheWay := does == put && change.Within(guarded, path) // a link there would redirect it
		if isOnTheWay || change.Within(path, guarded) {
			return false
		}
	}
	if g.tops[g.home] && world.IsStartUp(path, g.home) {
		return false
	}
	gitFolder := ""
	for at := path; at != "/"; at = filepath.Dir(at) {
		name := strings.ToLower(filepath.Base(at)) // the disk may ignore case
		if g.tops[filepath.Dir(at)] && slices.Contains(runUnasked, name) {
			return false
		}
		if gitFolder == "" && (name == ".git" || slices.Contains(g.gitFolders, at)) {
			gitFolder = at
		}
	}
	if gitFolder != "" {
		return g.allowsInGit(gitFolder, strings.ToLower(strings.TrimPrefix(path[len(gitFolder):], "/")), does)
	}
	return does != put || (!isDirenvs(path) && !isBareConfig(path))
}

func isDirenvs(path string) bool {
	return strings.EqualFold(filepath.Base(path), ".envrc") && !strings.Contains(path, "/node_modules/")
}

// isBareHead reports whether path could make a bare repository of a folder that is not git's own.
func isBareHead(path string) bool {
	return strings.EqualFold(filepath.Base(path), "HEAD") && !strings.Contains(path, "/.git/")
}

// gitConfigs are the files in a repository's folder that have its settings, or say where those are.
var gitConfigs = []string{"config", "config.worktree", "commondir", "gitdir"}

// isBareConfig reports whether path has the settings of a bare repository, which git heeds in that folder.
func isBareConfig(path string) bool {
	if !slices.Contains(gitConfigs, strings.ToLower(filepath.Base(path))) {
		return false
	}
	_, err := os.Lstat(filepath.Join(filepath.Dir(path), "HEAD"))
	return err == nil
}

// allowsInGit is for the entry of that name in a repository's folder.
func (g *guard) allowsInGit(folder, name string, does act) bool {
	if does == remove && !slices.Contains(g.gitFolders, folder) {
		return true
	}
	if name == "" {
		return does == makeFolder || does == restyle
	}
	parts := strings.Split(name, "/")
	isNested := len(parts) > 1 && (parts[0] == "modules" || parts[0] == "worktrees")
	switch {
	case does == put && len(parts) <= 2 && (parts[0] == "modules" || parts[0] == "worktrees"):
		return false // a link there would lead to a repository that is not guarded
	case isNested && (slices.Contains(parts[2:], "refs") || slices.Contains(parts[2:], "logs")):
		return true
	case parts[0] == "hooks", isNested && slices.Contains(parts[1:], "hooks"):
		return g.made[folder] && (does == makeFolder || strings.HasSuffix(name, ".sample"))
	case len(parts) == 1 || isNested:
		isConfig := slices.Contains(gitConfigs, parts[len(parts)-1])
		return !isConfig || (g.made[folder] && does == restyle)
	}
	return true
}

// takesInertConfig reports whether path is the config of a new repository, which may be given settings
// that run nothing.
func (g *guard) takesInertConfig(path string) bool {
	folder := filepath.Dir(path)
	isBare := isBareConfig(path) && !strings.Contains(strings.ToLower(path), "/.git/")
	return filepath.Base(path) == "config" && (g.made[folder] || (isBare && !slices.Contains(g.gitFolders, folder)))
}

// isCarriedAlong reports whether an entry that moves with its folder was as able to run before as it will be
// after. inside is its path from that folder.
func isCarriedAlong(from, inside string) bool {
	return strings.Contains(inside+"/", "/.git/") || (inside != "" && isDirenvs(from))
}
