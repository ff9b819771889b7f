package risk

import (
	"path"
	"strconv"
	"strings"
)

func (w *walker) rm(c *call) {
	w.deletion(c)
	for _, file := range c.operands {
		w.record(removes, file, c.has("-r"))
		w.approximate = w.approximate || !c.has("-r") && w.world.stat(under(w.dirs[0], file)).mode.IsDir()
	}
}

// deletion makes a program that deletes risky even where it is not told what to delete.
func (w *walker) deletion(c *call) {
	if len(c.operands) == 0 && !w.emptied || len(c.strange) > 0 {
		w.pass("deletes", c.name)
	}
}

func (w *walker) rmdir(c *call) {
	w.deletion(c)
	for _, folder := range c.operands {
		w.change(removes, folder)
		for parent := path.Dir(path.Clean(folder)); c.has("-p") && parent != "." && parent != "/"; parent = path.Dir(parent) {
			w.change(removes, parent)
		}
	}
}

func (w *walker) chmod(c *call) {
	var (
		files           []string
		recursive, mode bool
	)
	for _, arg := range c.args {
		switch {
		case arg == "--recursive", strings.HasPrefix(arg, "-") && strings.Trim(arg, "-Rcfv") == "":
			recursive = recursive || strings.ContainsAny(arg, "Rs")
		case arg == "--verbose" || arg == "--changes" || arg == "--quiet":
		case strings.HasPrefix(arg, "--") || mode && (strings.HasPrefix(arg, "-") || mayBeFlag(arg)):
			w.doubt("nacre does not know the flag " + shown(arg) + " of chmod")
			if mode = true; wild(arg) {
				files = append(files, arg)
			}
		case !mode:
			w.mode(arg, c.name)
			mode = true
		default:
			files = append(files, arg)
		}
	}
	for _, file := range files {
		w.record(alters, file, recursive)
		if repository := under(file, ".git"); recursive && w.world.stat(under(w.dirs[0], repository)).exists {
			w.changeTree(alters, repository)
		}
	}
}

// mode judges permissions, written in octal or in letters.
func (w *walker) mode(mode, program string) {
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
		w.Raise(Risky, program+" lets a program run with its owner's privileges")
	case !known(mode) || strings.Trim(mode, "01234567ugoarwxXst+-=,") != "":
		w.doubt("nacre does not know the mode " + shown(mode))
	}
}

func (w *walker) chown(c *call) {
	files := c.operands
	if !c.has("--reference") && len(files) > 0 {
		files = files[1:]
	}
	for _, file := range files {
		w.record(alters, file, c.has("-R"))
	}
}

func (w *walker) dd(c *call) {
	for _, arg := range c.args {
		switch name, value, _ := strings.Cut(arg, "="); {
		case !known(name):
			w.doubt("gives dd a word that is not known until it runs")
		case name == "if" || name == "of":
			if inHome, found := strings.CutPrefix(value, "~/"); found {
				value = under(w.lookUp("HOME"), inHome)
			}
			w.change(map[string]access{"if": reads, "of": writes}[name], value)
		}
	}
}

func (w *walker) split(c *call) {
	prefix := c.value("-f", "x")
	if len(c.operands) > 1 && c.name == "split" {
		prefix = c.operands[1]
	}
	w.readAll(c.operands[:min(len(c.operands), 1)])
	w.change(writes, prefix+someName+c.value("--additional-suffix", ""))
}

func (w *walker) rename(c *call) {
	w.pass("edits", c.name)
	w.renameBySubstring(c)
	for i, operand := range c.operands {
		if i == 0 {
			w.skim(operand)
		} else {
			w.changeTree(movesAway, operand)
		}
	}
}
