package fix

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/sh/project"
)

// fixProjectName corrects a name against those that the project defines for the program.
func fixProjectName(a *attempt, c call) Suggestion {
	switch name := c.name(); {
	case c.moved:
	case name == "git":
		return a.fixGitName(c)
	case name == "make" || name == "gmake":
		return a.fixTarget(c)
	case among("script-runners", name):
		return a.fixScript(c)
	case strings.TrimRight(name, "0123456789.") == "python":
		return a.fixModule(c)
	}
	return Suggestion{}
}

func (a *attempt) fixTarget(c call) Suggestion {
	folder := c.value("-C", "--directory")
	targets := project.MakeTargets(a.resolve(folder.text))
	makefile := c.value("-f", "--file")
	if makefile.text != "" {
		targets = project.TargetsOf(a.resolve(folder.text), makefile.text)
	}
	for _, goal := range c.operands() {
		isGoal := goal != folder && goal != makefile && !strings.Contains(goal.text, "=")
		if !isGoal || !a.faults("no-target", goal.text) || !a.missing(path.Join(folder.text, goal.text)) {
			continue
		}
		if found := a.rename(goal, nearestName(goal.text, targets)); found.Command != "" {
			return found
		}
	}
	return Suggestion{}
}

// fixScript corrects the name of a package's script, and adds the "run" that npm needs before it.
func (a *attempt) fixScript(c call) Suggestion {
	operands := c.operands()
	if len(operands) == 0 || c.has("--prefix", "--cwd", "-C", "-w", "--workspace", "--filter") {
		return Suggestion{}
	}
	script := operands[0]
	saysRun := len(operands) > 1 && slices.Contains([]string{"run", "run-script"}, script.text)
	if saysRun {
		script = operands[1]
	}
	// Without "run", the word may be meant for one of the program's own commands, or for an installed tool.
	own := subcommands(c.name())
	mayBeOwn := slices.Contains(own, script.text) || (a.output.empty() && c.name() != "npm")
	if (mayBeOwn && !saysRun) || !a.faults("unknown", script.text) {
		return Suggestion{}
	}
	scripts := project.Scripts(a.Dir)
	meant := nearestName(script.text, scripts)
	if saysRun || c.name() != "npm" {
		return a.rename(script, meant)
	}
	if slices.Contains(scripts, script.text) {
		meant = script.text
	}
	if meant == "" || meant[0] == '-' || slices.Contains(own, meant) {
		return Suggestion{}
	}
	return because(meant+" is a script", a.splice(script.span, "run "+a.quote(meant)))
}

// lacksScript reports whether c asked for a script that the package does not have. The package's own scripts have
// then been tried, and whatever else the program lists is no script.
func (a *attempt) lacksScript(c call) bool {
	return among("script-runners", c.name()) && a.output.says("no-script") && len(project.Scripts(a.Dir)) > 0
}

// fixModule corrects what follows python -m.
func (a *attempt) fixModule(c call) Suggestion {
	if len(c.args) == 0 {
		return Suggestion{}
	}
	if script := c.args[0].text; among("modules", script) && a.missing(script) && a.missing(script+".py") {
		return because(script+" is a module", a.insertAfter(c.program, "-m"))
	}
	module := c.value("-m")
	if module.text == "" || !a.faults("no-module", module.text) {
		return Suggestion{}
	}
	dotted := strings.ReplaceAll(strings.TrimSuffix(path.Clean(module.text), ".py"), "/", ".")
	isFile := !a.missing(module.text) || !a.missing(module.text+".py")
	if dotted != module.text && isFile && !strings.HasPrefix(dotted, ".") {
		return a.rename(module, dotted)
	}
	return a.rename(module, cmp.Or(a.nearestModule(c, module.text), a.nearestModule(c, dotted)))
}

// nearestModule goes by the well-known modules, the project's, and those installed beside the interpreter.
func (a *attempt) nearestModule(c call, typed string) string {
	names := slices.Clone(wordLists()["modules"]())
	prefix := filepath.Dir(filepath.Dir(a.which(c.program.text)))
	roots, _ := filepath.Glob(filepath.Join(prefix, "lib", "python3*", "*-packages"))
	for _, root := range append(roots, a.Dir) {
		names = append(names, a.modulesLike(root, strings.Split(typed, "."))...)
	}
	// The end of a dotted name is no word of its own, as a target named serve would be.
	lacksLastLetter := func(name string) bool {
		return strings.Contains(typed, ".") && strings.HasPrefix(name, typed) && len(name) == len(typed)+1 &&
			digits(name) == digits(typed)
	}
	return cmp.Or(nearestName(typed, names), only(names, lacksLastLetter))
}

// modulesLike returns the modules under folder whose names are like the elements, each in its place.
func (w *world) modulesLike(folder string, elements []string) (modules []string) {
	for _, entry := range w.entries(folder) {
		name, isSource := strings.CutSuffix(entry, ".py")
		switch inner := filepath.Join(folder, entry); {
		case !isSlipFor(elements[0], name):
		case len(elements) > 1:
			for _, module := range w.modulesLike(inner, elements[1:]) {
				modules = append(modules, name+"."+module)
			}
		case isSource || w.stat(filepath.Join(inner, "__main__.py")) != nil:
			modules = append(modules, name)
		}
	}
	return modules
}
