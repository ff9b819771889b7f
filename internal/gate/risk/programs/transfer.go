package programs

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/gate/change"
	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
)

// transfers calls visit with each source of cp, mv or ln, and each name that it may end up under.
func (a *Analyzer) transfers(c *Call, visit func(from, to string)) {
	sources := c.Operands
	destination := c.value("-t", "")
	switch {
	case destination != "":
	case len(sources) == 1 && c.Name == "ln":
		destination = "."
	case len(sources) < 2:
		return
	default:
		sources, destination = sources[:len(sources)-1], sources[len(sources)-1]
	}
	if maySkip := c.Has("-n", "-u", "-i") && c.Name != "ln"; maySkip {
		a.Approximate = true
	}
	if slices.Contains(sources, destination) && a.At().Unordered {
		a.DoubtHole("nacre cannot tell where " + c.Name + " puts its files")
	}
	isFolder := c.Has("-t") || len(sources) > 1 || len(c.Operands) == 1
	mayBeFolder := !hole.Known(destination)
	for _, place := range a.Locate(destination) {
		replacesLink := c.Name == "ln" && c.Has("-n") && a.World.Stat(a.ResolvePlanned(place)).Link != ""
		there := hole.Known(place) && a.World.IsFolder(place) && !replacesLink
		// What the command has done so far may have made the folder, or taken it away.
		stillThere := there && len(a.At().Dirs) == 1 && !a.MayHaveRemoved(place)
		isFolder = isFolder || stillThere
		mayBeFolder = mayBeFolder || there || a.MayMake(place)
	}
	landsInside := (isFolder || strings.HasSuffix(destination, "/") || a.ReceivesFiles(destination)) && !c.Has("-T")
	for _, source := range sources {
		// Given one name twice, ln -s still makes a link, and cp -r a copy inside the folder.
		stillWrites := makesLinks(c) || (c.Name == "cp" && c.Has("-r", "-a") && landsInside)
		if source == destination && (!stillWrites || !hole.Known(source) || a.At().Unordered) {
			continue
		}
		name := strings.Replace(path.Base(source), "/", ".", 1)
		if c.Has("--parents") {
			name = strings.TrimLeft(source, "/")
		} else if hole.Wild(name) && hole.Index(name, hole.AnyText) >= 0 {
			name = hole.SomePath
		}
		if c.Name == "cp" && c.Has("-r", "-a") && strings.HasSuffix(source, "/") {
			a.ambiguous = c.Name
			if a.rules.Flavour == BSD { // it copies what is in the folder
				name = "."
			}
		}
		moves := strings.HasSuffix(c.Name, "mv")
		if landsInside && !makesLinks(c) {
			a.lands(c, source, world.Under(destination, name), moves)
		} else if !makesLinks(c) {
			a.lands(c, source, destination, moves)
		}
		if (isFolder || mayBeFolder || strings.HasSuffix(destination, "/")) && !c.Has("-T") {
			visit(source, world.Under(destination, name))
		}
		if !isFolder || c.Has("-T") {
			visit(source, destination)
		}
	}
}

func makesLinks(c *Call) bool { return c.Name == "ln" || c.Name == "link" || c.Has("-s", "-l") }

func (a *Analyzer) mv(c *Call) {
	a.transfers(c, func(from, to string) {
		a.ChangeTree(report.MovingAway, from)
		a.Record(report.Receiving, to, !a.isPlainFile(from))
		a.Carries(from, to)
		for _, source := range a.Locate(from) {
			isInside := func(dir string) bool { return change.Within(dir, path.Clean(source)) }
			if slices.ContainsFunc(a.At().Dirs, isInside) {
				a.Doubt("moves the folder that it is working in")
			}
		}
	})
}

func (a *Analyzer) isPlainFile(word string) bool {
	return !slices.ContainsFunc(a.Locate(word), func(file string) bool {
		found := a.World.Stat(a.World.Real(file))
		return !found.Exists || !found.Mode.IsRegular() || a.MayMake(file)
	})
}

func (a *Analyzer) cp(c *Call) {
	if makesLinks(c) {
		a.ln(c)
		return
	}
	a.transfers(c, func(from, to string) {
		a.Read(from)
		if c.Has("-r", "-a", "-P") {
			a.Carries(from, to)
		}
		if !c.Has("-r", "-a") || a.isPlainFile(from) {
			a.Change(report.Writing, to)
			return
		}
		for _, source := range a.Locate(from) {
			a.merge(source, to)
		}
	})
}

// merge follows a recursive copy for as long as there is something at the destination, since that may
// be a link to elsewhere or a file that matters.
func (a *Analyzer) merge(source, to string) {
	if !a.Spend(1) {
		return
	}
	into := a.Locate(to)[0]
	isKnown := hole.Known(source+into) && len(a.At().Dirs) == 1
	if !isKnown || !a.World.IsFolder(into) || world.IsSystem(a.World.Real(into)) {
		a.ChangeTree(report.Replacing, to)
		mayMeetLink := a.MayMake(into) && a.PlacementCount() > 1
		if !a.World.IsFolder(source) || mayMeetLink {
			a.Change(report.Writing, to)
		}
		return
	}
	entries, foreseeable := a.Entries(source)
	if !foreseeable {
		a.Change(report.Writing, world.Under(to, hole.SomePath))
	}
	a.Change(report.MakingFolder, to)
	for _, entry := range entries {
		if entry.Kind.IsDir() {
			a.merge(world.Under(source, entry.Name), world.Under(to, entry.Name))
		} else {
			a.Change(report.Writing, world.Under(to, entry.Name))
		}
	}
}

func (a *Analyzer) install(c *Call) {
	if c.Has("-d") {
		for _, folder := range c.Operands {
			a.Change(report.MakingFolder, folder)
		}
		return
	}
	a.transfers(c, func(from, to string) {
		a.Read(from)
		a.Change(report.Replacing, to)
	})
}

func (a *Analyzer) ln(c *Call) {
	a.transfers(c, func(from, to string) {
		a.Change(report.Replacing, to)
		if !c.Has("-s") { // a second name for the file lets it be read and written under any pretence
			a.Read(from)
		}
		if !c.Has("-s") || c.Has("-r") {
			from = a.Locate(from)[0]
		}
		if relative, err := filepath.Rel(path.Dir(a.Locate(to)[0]), from); c.Has("-s") && c.Has("-r") && err == nil {
			from = relative
		}
		if c.Name == "cp" && c.Has("-r", "-a") {
			a.Doubt("cp makes a tree of links")
		}
		a.Place(to, report.Placement{From: from, IsLink: true})
	})
}

// sparesExisting reports whether c skips, asks about or backs up a file that is in its way.
func sparesExisting(c *Call) bool {
	careful := c.Has("-n", "--no-clobber", "-i", "--interactive") && !c.Has("-f", "--force")
	return careful || c.Has("-b")
}

// renameBySubstring is for util-linux's "rename FROM TO FILE...", which overwrites unless told not to.
func (a *Analyzer) renameBySubstring(c *Call) {
	if len(c.Operands) < 3 || c.Name != "rename" || c.Has("-o") || !hole.Known(c.Operands[0]+c.Operands[1]) {
		return
	}
	for _, file := range c.Operands[2:] {
		folder, name := path.Split(file)
		a.lands(c, file, folder+strings.Replace(name, c.Operands[0], c.Operands[1], 1), true)
	}
}

// lands notes that c moves or copies from to exactly the name to.
func (a *Analyzer) lands(c *Call, from, to string, moves bool) {
	a.Land(report.Transfer{
		Program: c.Name, From: from, To: to, Moves: moves, Careful: sparesExisting(c), AmongOthers: len(c.Operands) > 2,
	})
}
