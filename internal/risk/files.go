package risk

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

func (w *walker) rm(c *call) {
	w.deletion(c)
	for _, file := range c.operands {
		w.record(removes, file, c.has("-r"))
	}
}

// deletion makes a program that deletes risky even where it is not told what to delete.
func (w *walker) deletion(c *call) {
	if len(c.operands) == 0 || len(c.strange) > 0 {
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

// transfers calls visit with each source of cp, mv or ln, and each name that it may end up under.
func (w *walker) transfers(c *call, visit func(from, to string)) {
	sources, destination := c.operands, c.value("-t", "")
	switch {
	case destination != "":
	case len(sources) == 1 && c.name == "ln":
		destination = "."
	case len(sources) < 2:
		return
	default:
		sources, destination = sources[:len(sources)-1], sources[len(sources)-1]
	}
	if slices.Contains(sources, destination) && destination != "." {
		w.doubtHole("nacre cannot tell where " + c.name + " puts its files")
	}
	isFolder, mayBeFolder := c.has("-t") || len(sources) > 1 || len(c.operands) == 1, !known(destination)
	for _, place := range w.locate(destination) {
		replacesLink := c.name == "ln" && c.has("-n") && w.world.stat(resolve(place, false, w.plannedLink)).link != ""
		there := known(place) && w.world.isFolder(place) && !replacesLink
		// What the command has done so far may have made the folder, or taken it away.
		isFolder = isFolder || there && len(w.dirs) == 1 && !w.mayHaveRemoved(place)
		mayBeFolder = mayBeFolder || there || w.folders[path.Clean(place)]
	}
	for _, source := range sources {
		name := path.Base(source)
		if c.has("--parents") {
			name = strings.TrimLeft(source, "/")
		} else if wild(name) && holeAt(name, anyText) >= 0 {
			name = somePath
		}
		if (isFolder || mayBeFolder || strings.HasSuffix(destination, "/")) && !c.has("-T") {
			visit(source, under(destination, name))
		}
		if !isFolder || c.has("-T") {
			visit(source, destination)
		}
	}
}

func (w *walker) mayHaveRemoved(folder string) bool {
	return len(w.Watch) > 0 || w.vacated[path.Clean(folder)]
}

// carries notes that links in from, or from itself if it is one, will be found at to.
func (w *walker) carries(from, to string) {
	for _, source := range w.locate(from) {
		if source = resolve(source, false, w.plannedLink); w.folders[source] || w.world.stat(source).exists && !w.world.stat(source).mode.IsRegular() {
			w.place(to, placement{from: source})
		}
	}
}

func (w *walker) mv(c *call) {
	w.transfers(c, func(from, to string) {
		w.changeTree(movesAway, from)
		w.record(receives, to, !w.isPlainFile(from))
		w.carries(from, to)
	})
}

func (w *walker) isPlainFile(word string) bool {
	return !slices.ContainsFunc(w.locate(word), func(file string) bool {
		found := w.world.stat(w.world.real(file))
		return !found.exists || !found.mode.IsRegular() || w.folders[path.Clean(file)]
	})
}

func (w *walker) cp(c *call) {
	if c.has("-s", "-l") {
		w.ln(c)
		return
	}
	w.transfers(c, func(from, to string) {
		w.read(from)
		if c.has("-r", "-a", "-P") {
			w.carries(from, to)
		}
		if !c.has("-r", "-a") || w.isPlainFile(from) {
			w.change(writes, to)
			return
		}
		for _, source := range w.locate(from) {
			w.merge(source, to)
		}
	})
}

// merge follows a recursive copy for as long as there is something at the destination, since that may
// be a link to elsewhere or a file that matters.
func (w *walker) merge(source, to string) {
	if w.steps++; w.exhausted() {
		return
	}
	into := w.locate(to)[0]
	if !known(source+into) || len(w.dirs) > 1 || !w.world.isFolder(into) {
		w.changeTree(replaces, to)
		if !w.world.isFolder(source) || w.folders[path.Clean(into)] && len(w.placements) > 1 {
			w.change(writes, to)
		}
		return
	}
	if !w.world.isFolder(source) || w.folders[path.Clean(source)] { // what will be in it cannot be seen yet
		w.change(writes, under(to, somePath))
	}
	w.change(makesFolder, to)
	for _, entry := range w.world.list(source) {
		if entry.Type()&fs.ModeDir != 0 {
			w.merge(under(source, entry.Name()), under(to, entry.Name()))
		} else {
			w.change(writes, under(to, entry.Name()))
		}
	}
}

func (w *walker) install(c *call) {
	if c.has("-d") {
		for _, folder := range c.operands {
			w.change(makesFolder, folder)
		}
		return
	}
	w.transfers(c, func(from, to string) {
		w.read(from)
		w.change(replaces, to)
	})
}

func (w *walker) ln(c *call) {
	w.transfers(c, func(from, to string) {
		w.change(replaces, to)
		if !c.has("-s") { // a second name for the file lets it be read and written under any pretence
			w.read(from)
		}
		if !c.has("-s") || c.has("-r") {
			from = w.locate(from)[0]
		}
		if c.name == "cp" && c.has("-r", "-a") {
			w.doubt("cp makes a tree of links")
		}
		w.place(to, placement{from: from, isLink: true})
	})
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
	for i, operand := range c.operands {
		if i == 0 {
			w.skim(operand)
		} else {
			w.changeTree(movesAway, operand)
		}
	}
}
