package risk

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/gate/change"
)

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
	w.approximate = w.approximate || c.has("-n", "-u", "-i") && c.name != "ln"
	if slices.Contains(sources, destination) && w.unordered {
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
	landsInside := (isFolder || strings.HasSuffix(destination, "/") || w.receivesFiles(destination)) && !c.has("-T")
	for _, source := range sources {
		if source == destination {
			continue
		}
		name := strings.Replace(path.Base(source), "/", ".", 1)
		if c.has("--parents") {
			name = strings.TrimLeft(source, "/")
		} else if wild(name) && holeAt(name, anyText) >= 0 {
			name = somePath
		}
		if c.name == "cp" && c.has("-r", "-a") && strings.HasSuffix(source, "/") {
			w.ambiguous = c.name
			if w.flavour == bsd { // it copies what is in the folder
				name = "."
			}
		}
		if moves := strings.HasSuffix(c.name, "mv"); landsInside && !makesLinks(c) {
			w.land(c, source, under(destination, name), moves)
		} else if !makesLinks(c) {
			w.land(c, source, destination, moves)
		}
		if (isFolder || mayBeFolder || strings.HasSuffix(destination, "/")) && !c.has("-T") {
			visit(source, under(destination, name))
		}
		if !isFolder || c.has("-T") {
			visit(source, destination)
		}
	}
}

func makesLinks(c *call) bool { return c.name == "ln" || c.name == "link" || c.has("-s", "-l") }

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
		for _, source := range w.locate(from) {
			if slices.ContainsFunc(w.dirs, func(dir string) bool { return change.Within(dir, path.Clean(source)) }) {
				w.doubt("moves the folder that it is working in")
			}
		}
	})
}

func (w *walker) isPlainFile(word string) bool {
	return !slices.ContainsFunc(w.locate(word), func(file string) bool {
		found := w.world.stat(w.world.real(file))
		return !found.exists || !found.mode.IsRegular() || w.folders[path.Clean(file)]
	})
}

func (w *walker) cp(c *call) {
	if makesLinks(c) {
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
	if !known(source+into) || len(w.dirs) > 1 || !w.world.isFolder(into) || isSystem(w.world.real(into)) {
		w.changeTree(replaces, to)
		if !w.world.isFolder(source) || w.folders[path.Clean(into)] && len(w.placements) > 1 {
			w.change(writes, to)
		}
		return
	}
	entries, foreseeable := w.entries(source)
	if !foreseeable {
		w.change(writes, under(to, somePath))
	}
	w.change(makesFolder, to)
	for _, entry := range entries {
		if entry.kind.IsDir() {
			w.merge(under(source, entry.name), under(to, entry.name))
		} else {
			w.change(writes, under(to, entry.name))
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
		if relative, err := filepath.Rel(path.Dir(w.locate(to)[0]), from); c.has("-s") && c.has("-r") && err == nil {
			from = relative
		}
		if c.name == "cp" && c.has("-r", "-a") {
			w.doubt("cp makes a tree of links")
		}
		w.place(to, placement{from: from, isLink: true})
	})
}
