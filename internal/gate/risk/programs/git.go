package programs

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/gate/repo"
	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
)

func (a *Analyzer) git(c *Call) hole.Data {
	for _, setting := range c.Values("-c") {
		name, value, _ := strings.Cut(strings.ToLower(setting), "=")
		isCosmetic := strings.HasPrefix(name, "color.") || name == "core.quotepath"
		turnsPagerOff := name == "core.pager" && value == "cat"
		if hole.Known(name) && (isCosmetic || turnsPagerOff) {
			continue
		}
		a.Doubt("git -c " + hole.Shown(name) + " can make git run other programs")
		a.shell.SearchCode(strings.TrimPrefix(setting[min(len(name)+1, len(setting)):], "!"))
	}
	if len(c.Operands) == 0 {
		return hole.AnyData
	}
	mayConfigure := func(file string, tree bool) bool {
		name := path.Base(file)
		return name == "config" || name == "HEAD" || (tree && a.WorkingFolder() != a.World.Start)
	}
	if a.HasChanged(mayConfigure) {
		a.Doubt("git may run programs that are named in what the command has written")
	}
	for _, dir := range a.At().Dirs {
		if !hole.Known(dir) {
			a.DoubtHole("git runs in a folder that is not known until it runs, whose settings may name other programs")
		} else if a.World.GitMayRunPrograms(a.World.Real(dir)) {
			a.Doubt("the repository's own settings may have git run other programs")
		}
	}
	output := a.subcommand(c, a.expandGitAlias(c.Operands))
	if !a.Watching() {
		return output
	}
	for _, dir := range a.At().Dirs {
		if found, ok := a.repositoryOf(dir); ok {
			a.WatchRepository(found)
		}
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

func mayDiscard(call string) bool {
	replacing := strings.Fields("checkout switch reset restore stash merge rebase cherry-pick revert am apply mv")
	words := strings.Fields(call)
	return len(words) > 1 && words[0] == "git" && slices.Contains(replacing, words[1])
}

// expandGitAlias returns git's operands with an alias replaced, if that is only words.
func (a *Analyzer) expandGitAlias(operands []string) []string {
	if a.rules.GitAlias == nil || !hole.Known(operands[0]) || a.rules.Table.find("git "+operands[0]) != nil {
		return operands
	}
	alias := a.rules.GitAlias(a.Here("."), operands[0])
	if words := strings.Fields(alias); len(words) > 0 && alias[0] != '!' {
		return append(words, operands[1:]...)
	}
	return operands
}

// touchesUntracked reports whether the call is of a git command that works on files which git does not track.
func (c *Call) touchesUntracked() bool {
	words := strings.Fields(c.Name)
	if len(words) < 2 || words[0] != "git" {
		return false
	}
	takesThem := func(arg string) bool {
		isShortFlags := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		return !hole.Known(arg) || strings.HasPrefix(arg, "--a") || strings.HasPrefix(arg, "--i") ||
			(isShortFlags && strings.ContainsAny(arg, "ua"))
	}
	if words[1] == "stash" {
		return slices.ContainsFunc(c.Args, takesThem)
	}
	return slices.Contains([]string{"clean", "apply", "am", "worktree", "mv"}, words[1])
}

// touchesIgnored is touchesUntracked, but for the usual forms of git clean.
func (c *Call) touchesIgnored() bool {
	mayWiden := func(arg string) bool {
		return !hole.Known(arg) || (strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "xXe") && arg != "--force")
	}
	return c.touchesUntracked() && (c.Name != "git clean" || slices.ContainsFunc(c.Args, mayWiden))
}

func (a *Analyzer) repositoryOf(dir string) (repo.Repository, bool) {
	if !hole.Known(dir) {
		return repo.Repository{}, false
	}
	return repo.Enclosing(a.World.Real(dir))
}

func (a *Analyzer) revParse(c *Call) hole.Data {
	if found, ok := a.repositoryOf(a.WorkingFolder()); ok && slices.Equal(c.Args, []string{"--show-toplevel"}) {
		return hole.Line(found.WorkTree)
	}
	return hole.AnyData
}

func (a *Analyzer) gitConfig(c *Call) {
	asks := len(c.Operands) > 0 && (c.Operands[0] == "get" || c.Operands[0] == "list")
	sets := len(c.Operands) > 1 || (len(c.Operands) == 1 && !strings.Contains(c.Operands[0], "."))
	switch {
	case c.Has("--unset"): // or another flag that edits, which the row has judged
	case asks || !sets:
		return
	default:
		a.Pass("settings", c.Name)
	}
	switch {
	case c.Has("--global"): // git takes whichever of the two is there
		a.Change(report.Replacing, a.World.Real(a.World.Home+"/.gitconfig"))
		a.Change(report.Replacing, a.World.Real(a.World.Home+"/.config/git/config"))
	case c.Has("--system"):
		a.Change(report.Replacing, "/etc/gitconfig")
	}
}

// worktree is for the subcommands that delete or move a linked work tree.
func (a *Analyzer) worktree(c *Call) {
	if len(c.Operands) == 0 {
		return
	}
	tree := a.workTreeNamed(c.Operands[0])
	if c.Name == "git worktree remove" {
		a.ChangeTree(report.Removing, tree)
		return
	}
	a.ChangeTree(report.MovingAway, tree)
	for _, place := range c.Operands[1:] {
		if a.ReceivesFiles(place) {
			place = world.Under(place, path.Base(tree))
		}
		a.ChangeTree(report.Receiving, place)
	}
}

// workTreeNamed returns the path of the work tree that git takes word for: it may be only the end of one.
func (a *Analyzer) workTreeNamed(word string) string {
	found, ok := a.repositoryOf(a.WorkingFolder())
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
func (a *Analyzer) revisions(c *Call) {
	for _, operand := range slices.Concat(c.Operands, c.Values("-L")) {
		a.Read(operand[strings.IndexByte(operand, ':')+1:])
	}
}

func (a *Analyzer) checkout(c *Call) {
	isPath := func(word string) bool {
		return !hole.Known(word) || strings.ContainsAny(word, "*:") || a.World.Stat(a.Here(word)).Exists
	}
	if !c.Has("-b") && (c.dashes >= 0 || len(c.Operands) > 1 || slices.ContainsFunc(c.Operands, isPath)) {
		a.Pass("discards", c.Name)
	}
}

func (a *Analyzer) restore(c *Call) {
	if !c.Has("-S") || c.Has("-W") {
		a.Pass("discards", c.Name)
	}
}

// untrack is for git rm. With --cached it keeps the files, and unless forced refuses to lose what is staged.
func (a *Analyzer) untrack(c *Call) {
	if !c.Has("--cached") {
		a.Pass("discards", c.Name)
	}
}

func (a *Analyzer) clone(c *Call) {
	a.Fetched = true
	a.contact(c)
	a.WatchHere()
	if len(c.Operands) > 1 {
		a.Fills(c.Operands[1])
	}
}
