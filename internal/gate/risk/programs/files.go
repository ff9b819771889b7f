package programs

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
)

func (a *Analyzer) rm(c *Call) {
	a.deletion(c)
	for _, file := range c.Operands {
		a.Record(report.Removing, file, c.Has("-r"))
		if !c.Has("-r") && a.World.Stat(a.Here(file)).Mode.IsDir() { // rm will refuse it
			a.Approximate = true
		}
	}
}

// deletion makes a program that deletes risky even where it is not told what to delete.
func (a *Analyzer) deletion(c *Call) {
	namesNothing := len(c.Operands) == 0 && !a.At().Emptied
	if namesNothing || len(c.unrecognised) > 0 {
		a.Pass("deletes", c.Name)
	}
}

func (a *Analyzer) rmdir(c *Call) {
	a.deletion(c)
	for _, folder := range c.Operands {
		a.Change(report.Removing, folder)
		if !c.Has("-p") {
			continue
		}
		for parent := path.Dir(path.Clean(folder)); parent != "." && parent != "/"; parent = path.Dir(parent) {
			a.Change(report.Removing, parent)
		}
	}
}

func (a *Analyzer) chmod(c *Call) {
	var (
		files           []string
		recursive, mode bool
	)
	for _, arg := range c.Args {
		switch {
		case arg == "--recursive", strings.HasPrefix(arg, "-") && strings.Trim(arg, "-Rcfv") == "":
			recursive = recursive || strings.ContainsAny(arg, "Rs")
		case arg == "--verbose" || arg == "--changes" || arg == "--quiet":
		case strings.HasPrefix(arg, "--"), mode && (strings.HasPrefix(arg, "-") || hole.MayBeFlag(arg)):
			a.Doubt("nacre does not know the flag " + hole.Shown(arg) + " of chmod")
			mode = true
			if hole.Wild(arg) {
				files = append(files, arg)
			}
		case !mode:
			a.mode(arg, c.Name)
			mode = true
		default:
			files = append(files, arg)
		}
	}
	for _, file := range files {
		a.Record(report.Altering, file, recursive)
		if repository := world.Under(file, ".git"); recursive && a.World.Stat(a.Here(repository)).Exists {
			a.ChangeTree(report.Altering, repository)
		}
	}
}

// mode judges permissions, written in octal or in letters.
func (a *Analyzer) mode(mode, program string) {
	const setID = 0o6000
	bits, err := strconv.ParseUint(strings.TrimLeft(mode, "+="), 8, 32)
	raises := err == nil && bits&setID != 0
	for clause := range strings.SplitSeq(mode, ",") {
		if at := strings.IndexAny(clause, "+="); at >= 0 && strings.Contains(clause[at:], "s") {
			raises = true
		}
	}
	switch {
	case raises:
		a.Raise(report.Risky, program+" lets a program run with its owner's privileges")
	case !hole.Known(mode) || strings.Trim(mode, "01234567ugoarwxXst+-=,") != "":
		a.Doubt("nacre does not know the mode " + hole.Shown(mode))
	}
}

func (a *Analyzer) chown(c *Call) {
	files := c.Operands
	if !c.Has("--reference") && len(files) > 0 {
		files = files[1:]
	}
	for _, file := range files {
		a.Record(report.Altering, file, c.Has("-R"))
	}
}

// attributes is for the programs that set ACLs and extended attributes, whose flags differ too much to parse.
func (a *Analyzer) attributes(c *Call) {
	isRecursive := func(arg string) bool {
		isShortFlags := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		return arg == "--recursive" || (isShortFlags && strings.ContainsAny(arg, "Rr"))
	}
	for _, arg := range c.Args {
		if !hole.Known(arg) || strings.HasPrefix(arg, "--restore") {
			a.Pass("edits", c.Name)
		}
	}
	for _, file := range a.existingFiles(c.Args) {
		a.Record(report.Altering, file, slices.ContainsFunc(c.Args, isRecursive))
	}
}

// existingFiles returns those of words that name something which is there now.
func (a *Analyzer) existingFiles(words []string) []string {
	isThere := func(path string) bool { return hole.Known(path) && a.World.Stat(path).Exists }
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return word == "" || strings.HasPrefix(word, "-") || !slices.ContainsFunc(a.Locate(word), isThere)
	})
}

func (a *Analyzer) dd(c *Call) {
	for _, arg := range c.Args {
		switch name, value, _ := strings.Cut(arg, "="); {
		case !hole.Known(name):
			a.Doubt("gives dd a word that is not known until it runs")
		case name == "if" || name == "of":
			if inHome, found := strings.CutPrefix(value, "~/"); found {
				value = world.Under(a.shell.Getenv("HOME"), inHome)
			}
			a.Change(map[string]report.Access{"if": report.Reading, "of": report.Writing}[name], value)
		}
	}
}

func (a *Analyzer) split(c *Call) {
	prefix := c.value("-f", "x")
	if len(c.Operands) > 1 && c.Name == "split" {
		prefix = c.Operands[1]
	}
	a.ReadAll(c.Operands[:min(len(c.Operands), 1)])
	a.Change(report.Writing, prefix+hole.SomeName+c.value("--additional-suffix", ""))
}

func (a *Analyzer) rename(c *Call) {
	a.Pass("edits", c.Name)
	a.renameBySubstring(c)
	for i, operand := range c.Operands {
		if i == 0 {
			a.Skim(operand)
		} else {
			a.ChangeTree(report.MovingAway, operand)
		}
	}
}
