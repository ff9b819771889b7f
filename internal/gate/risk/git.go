package risk

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
)

func (w *walker) git(c *call) stream {
	for _, setting := range c.values("-c") {
		name, value, _ := strings.Cut(strings.ToLower(setting), "=")
		if known(name) && (strings.HasPrefix(name, "color.") || name == "core.quotepath" || name == "core.pager" && value == "cat") {
			continue
		}
		w.doubt("git -c " + shown(name) + " can make git run other programs")
		w.codeIn(strings.TrimPrefix(setting[min(len(name)+1, len(setting)):], "!"))
	}
	if len(c.operands) == 0 {
		return unknownStream
	}
	if slices.ContainsFunc(w.effects, func(e effect) bool {
		name := path.Base(e.path)
		return e.access != reads && (name == "config" || name == "HEAD" || e.tree && w.workingFolder() != w.judge.Dir)
	}) {
		w.doubt("git may run programs that are named in what the command has written")
	}
	watched := len(w.Watch)
	output := w.subcommand(c, c.operands)
	if len(w.Watch) > watched || watched > 0 {
		w.watchRepository()
	}
	return output
}

// tameGit holds the subcommands that delete no object which a ref, a reflog or the index needs.
var tameGit = strings.Fields(`add am apply branch checkout cherry-pick clean commit fetch merge mv notes pull push
	read-tree rebase remote reset restore revert rm stash switch symbolic-ref tag update-ref worktree`)

func isTameGit(call string) bool {
	words := strings.Fields(call)
	return len(words) > 1 && words[0] == "git" && slices.Contains(tameGit, words[1])
}

// watchRepository has undo compare the whole of the repository, which may begin above the working folder.
func (w *walker) watchRepository() {
	mayPrune := w.mayPrune
	for _, dir := range w.dirs {
		if found, ok := w.repositoryOf(dir); ok {
			w.watch(found.WorkTree)
			if !change.Within(found.Common, found.WorkTree) { // in a linked work tree or a submodule
				w.watch(found.Common)
			}
			w.Spared = append(w.Spared, found.Objects())
		}
	}
	w.mayPrune = mayPrune
}

func (w *walker) repositoryOf(dir string) (repo.Repository, bool) {
	if !known(dir) {
		return repo.Repository{}, false
	}
	return repo.Enclosing(w.world.real(dir))
}

func (w *walker) revParse(c *call) stream {
	if found, ok := w.repositoryOf(w.workingFolder()); ok && slices.Equal(c.args, []string{"--show-toplevel"}) {
		return line(found.WorkTree)
	}
	return unknownStream
}

func (w *walker) gitConfig(c *call) {
	asks := len(c.operands) > 0 && (c.operands[0] == "get" || c.operands[0] == "list")
	sets := len(c.operands) > 1 || (len(c.operands) == 1 && !strings.Contains(c.operands[0], "."))
	if asks || !sets {
		return
	}
	w.pass("settings", c.name)
	switch {
	case c.has("--global"): // git takes whichever of the two is there
		w.change(replaces, w.world.real(w.world.home+"/.gitconfig"))
		w.change(replaces, w.world.real(w.world.home+"/.config/git/config"))
	case c.has("--system"):
		w.change(replaces, "/etc/gitconfig")
	}
}

// worktree is for the subcommands that delete or move a linked work tree.
func (w *walker) worktree(c *call) {
	if len(c.operands) == 0 {
		return
	}
	tree := w.workTreeNamed(c.operands[0])
	if c.name == "git worktree remove" {
		w.changeTree(removes, tree)
		return
	}
	w.changeTree(movesAway, tree)
	for _, place := range c.operands[1:] {
		w.changeTree(receives, place)
	}
}

// workTreeNamed returns the path of the work tree that git takes word for: it may be only the end of one.
func (w *walker) workTreeNamed(word string) string {
	found, ok := w.repositoryOf(w.workingFolder())
	if !ok {
		return word
	}
	ends := slices.DeleteFunc(found.WorkTrees(), func(tree string) bool { return !strings.HasSuffix(tree, "/"+word) })
	if len(ends) == 1 {
		return ends[0]
	}
	return word
}

// revisions is for commands that show files as they are or were, as in "git show HEAD:.env".
func (w *walker) revisions(c *call) {
	for _, operand := range slices.Concat(c.operands, c.values("-L")) {
		w.read(operand[strings.IndexByte(operand, ':')+1:])
	}
}

func (w *walker) checkout(c *call) {
	isPath := func(word string) bool {
		return !known(word) || strings.ContainsAny(word, "*:") || w.world.stat(under(w.dirs[0], word)).exists
	}
	if !c.has("-b") && (c.dashes >= 0 || len(c.operands) > 1 || slices.ContainsFunc(c.operands, isPath)) {
		w.pass("discards", c.name)
	}
}

func (w *walker) restore(c *call) {
	if !c.has("-S") || c.has("-W") {
		w.pass("discards", c.name)
	}
}

func (w *walker) clone(c *call) {
	w.fetched = true
	w.contact(c)
	if w.watchHere(); len(c.operands) > 1 {
		w.fills(c.operands[1])
	}
}
