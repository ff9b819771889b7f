package risk

import (
	"os"
	"path"
	"slices"
	"strings"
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

// watchRepository has undo compare the whole of the repository, which may begin above the working folder.
func (w *walker) watchRepository() {
	for _, dir := range w.dirs {
		if folder := w.repositoryOf(dir); folder != "" {
			w.watch(folder)
			w.watchLinkedRepository(folder)
		}
	}
}

func (w *walker) repositoryOf(dir string) string {
	for folder := w.world.real(dir); known(dir) && folder != "/"; folder = path.Dir(folder) {
		if w.world.stat(folder + "/.git").exists {
			return folder
		}
	}
	return ""
}

func (w *walker) revParse(c *call) stream {
	if top := w.repositoryOf(w.workingFolder()); top != "" && slices.Equal(c.args, []string{"--show-toplevel"}) {
		return line(top)
	}
	return unknownStream
}

func (w *walker) gitConfig(c *call) {
	asks := len(c.operands) > 0 && (c.operands[0] == "get" || c.operands[0] == "list")
	if !asks && (len(c.operands) > 1 || len(c.operands) == 1 && !strings.Contains(c.operands[0], ".")) {
		w.pass("settings", c.name)
	}
}

// watchLinkedRepository is for a worktree or a submodule, whose .git is a file that names the real one.
func (w *walker) watchLinkedRepository(folder string) {
	for _, pointer := range [][2]string{{".git", "gitdir:"}, {"commondir", ""}} {
		file := under(folder, pointer[0])
		if found := w.world.stat(file); !found.exists || !found.mode.IsRegular() {
			return
		}
		text, _ := os.ReadFile(file) // git will say if it cannot be read
		folder = w.world.real(under(folder, strings.TrimSpace(strings.TrimPrefix(string(text), pointer[1]))))
		w.watch(folder)
	}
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
