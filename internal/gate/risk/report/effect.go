package report

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/gate/change"
	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/world"
)

// Access is a way of using a file.
type Access uint8

// The accesses. Their order matters: those that follow links come first, and those that vacate a name last.
const (
	Reading  Access = iota
	Writing         // into the file, through any link
	Altering        // its permissions or owner, through any link
	MakingFolder
	Replacing // the name itself, which may be a link
	Receiving // what is moved there
	MovingAway
	Removing
)

func (a Access) followsLinks() bool { return a <= MakingFolder }

func (a Access) verb() string {
	return [...]string{
		"reads", "writes", "changes the permissions of", "makes", "writes", "writes", "moves", "deletes",
	}[a]
}

// effect is one use of one path.
type effect struct {
	Access
	path  string // absolute, unless it begins with a hole
	tree  bool
	blind bool // something that nacre cannot follow comes before it
	// onlyUnlinks says that the program never opens what it deletes or moves.
	onlyUnlinks bool
	// appends and isRedirection are as in Caller.
	appends, isRedirection bool
}

// Placement is a name that the command gives to a link, or to a folder that may hold links.
type Placement struct {
	From   string
	IsLink bool // from is what the link says; otherwise it is where the thing is now
}

// footprint gathers a command's effects. They are judged at the end, when every link that the command
// makes is known, since the parts of a command need not run in the order they are written in.
type footprint struct {
	plans
	effects    []effect
	changes    int // how many of them are not reads
	seen       map[effect]bool
	placements map[string]Placement
	folders    map[string]bool // that the command may make
	vacated    map[string]bool // that it may delete or move away
	watched    map[string]bool
	settled    []effect // the changes, with their links followed

	vague bool // some of the changes are to paths with holes
}

func newFootprint() footprint {
	return footprint{
		plans:      plans{added: map[string][]world.Entry{}, unlistable: map[string]bool{}},
		seen:       map[effect]bool{},
		placements: map[string]Placement{},
		folders:    map[string]bool{},
		vacated:    map[string]bool{},
		watched:    map[string]bool{},
	}
}

// Locate returns each absolute path that word may mean.
func (r *Report) Locate(word string) []string {
	dirs := r.At().Dirs
	paths := make([]string, len(dirs))
	for i, dir := range dirs {
		paths[i] = world.Under(dir, word)
	}
	return slices.Compact(paths)
}

// Read records that the command reads file.
func (r *Report) Read(file string) { r.Record(Reading, file, false) }

// Change records a change to file alone.
func (r *Report) Change(how Access, file string) { r.Record(how, file, false) }

// ChangeTree records a change to file and to all that is beneath it.
func (r *Report) ChangeTree(how Access, file string) { r.Record(how, file, true) }

// ReadAll records that the command reads each of files.
func (r *Report) ReadAll(files []string) {
	for _, file := range files {
		r.Read(file)
	}
}

// Record adds an effect on each path that word may mean, and with tree on all that is beneath it.
func (r *Report) Record(how Access, word string, tree bool) {
	isStandardInput := word == "-" && how == Reading
	isIdleGuess := r.At().OnlyRisky && how != Removing && strings.HasPrefix(word, hole.AnyText)
	if word == "" || isStandardInput || isIdleGuess {
		return
	}
	const longestPath = 4096
	r.Spend(1)
	if len(word) > longestPath {
		word = hole.AnyText
	}
	for _, file := range r.Locate(word) {
		found := effect{
			Access: how, path: file, tree: tree, blind: len(r.found.Watch) > 0,
			onlyUnlinks: how >= MovingAway && r.caller.OnlyUnlinks,
			appends:     how == Writing && r.caller.Appends, isRedirection: r.caller.isRedirection,
		}
		if r.caller.Wipes && how != Reading {
			r.noteWiped(file)
		}
		if !r.seen[found] {
			r.seen[found] = true
			r.effects = append(r.effects, found)
			if how != Reading {
				r.changes, r.Approximate = r.changes+1, r.Approximate || len(r.At().Dirs) > 1
			}
		}
		if how >= MovingAway {
			r.vacated[path.Clean(file)] = true
		} else if how == MakingFolder || tree {
			for folder := path.Clean(file); len(folder) > 1 && !r.folders[folder]; folder = path.Dir(folder) {
				r.folders[folder] = true
			}
		}
	}
}

// Place notes that the command puts something at to, which later paths may lead through.
func (r *Report) Place(to string, what Placement) {
	for _, file := range r.Locate(to) {
		file = r.ResolvePlanned(file)
		if earlier, taken := r.placements[file]; taken && earlier != what && (earlier.IsLink || what.IsLink) {
			r.Doubt("puts more than one link at " + r.World.Name(file))
		}
		r.placements[file], r.folders[file] = what, true
	}
}

// plannedLink returns what a link at file will say once the command's moves and links are made.
func (r *Report) plannedLink(file string) string {
	const mostMoves = 8
	for range mostMoves {
		at := file
		for len(at) > 1 && r.placements[at] == (Placement{}) {
			at = path.Dir(at)
		}
		switch placed := r.placements[at]; {
		case placed.IsLink && at == file:
			return placed.From
		case placed.IsLink, placed.From == "", r.World.Stat(file).Link != "":
			return r.World.Stat(file).Link
		default:
			file = placed.From + file[len(at):]
		}
	}
	return r.World.Stat(file).Link
}

// WatchHere has undo compare the folders that the command is working in.
func (r *Report) WatchHere() {
	r.watch(r.World.Dir)
	for _, dir := range r.At().Dirs {
		if hole.Known(dir) {
			r.watch(r.World.Real(dir))
		}
	}
}

func (r *Report) watch(folder string) {
	r.mayPrune = r.mayPrune || !r.caller.SparesObjects
	if !r.watched[folder] {
		r.watched[folder] = true
		r.found.Watch = append(r.found.Watch, folder)
	}
}

// StaysHere reports whether the command is surely within the working folder.
func (r *Report) StaysHere() bool {
	isAway := func(dir string) bool { return !hole.Known(dir) || !change.Within(r.World.Real(dir), r.World.Dir) }
	return !slices.ContainsFunc(r.At().Dirs, isAway)
}

// Here returns word as seen from the first of the folders that the command may be in.
func (r *Report) Here(word string) string {
	return world.Under(r.At().Dirs[0], word)
}

// resolved returns each place that an effect may land on.
func (r *Report) resolved(e effect) []string {
	if !strings.HasPrefix(e.path, "/") {
		return []string{e.path}
	}
	now := r.World.Resolve(e.path, e.followsLinks())
	if len(r.placements) == 0 {
		return []string{now}
	}
	return slices.Compact([]string{now, world.Resolve(e.path, e.followsLinks(), r.plannedLink)})
}

// Fills is for a folder that gets files whose names are not known.
func (r *Report) Fills(folder string) {
	for _, place := range r.Locate(folder) {
		if hole.Known(place) && r.World.Delicate(world.Under(r.World.Real(place), "file"), false) == "" {
			r.watch(r.World.Real(place))
		} else {
			r.Change(Writing, world.Under(place, hole.SomePath))
		}
	}
}

// MayHaveRemoved reports whether the command so far may have deleted folder, or moved it away.
func (r *Report) MayHaveRemoved(folder string) bool {
	return len(r.found.Watch) > 0 || r.vacated[path.Clean(folder)]
}

// Carries notes that links in from, or from itself if it is one, will be found at to.
func (r *Report) Carries(from, to string) {
	for _, source := range r.Locate(from) {
		source = r.ResolvePlanned(source)
		found := r.World.Stat(source)
		if r.folders[source] || (found.Exists && !found.Mode.IsRegular()) {
			r.Place(to, Placement{From: source})
		}
	}
}

// ResolvePlanned follows the links above file, as they will be once the command's moves and links are made.
func (r *Report) ResolvePlanned(file string) string { return world.Resolve(file, false, r.plannedLink) }

// MayMake reports whether the command so far may have made a folder at file.
func (r *Report) MayMake(file string) bool { return r.folders[path.Clean(file)] }

// PlacementCount returns the number of names that the command has given to links, or to what may hold them.
func (r *Report) PlacementCount() int { return len(r.placements) }

// ChangeCount returns the number of different changes so far.
func (r *Report) ChangeCount() int { return r.changes }

// Watching reports whether the command so far may have changed files that it does not name.
func (r *Report) Watching() bool { return len(r.found.Watch) > 0 }

// Untouched reports whether the disk is surely still as it was before the command.
func (r *Report) Untouched() bool { return r.changes == 0 && !r.Watching() }

// HasChanged reports whether the command so far changes a file, or with tree a folder, that matches.
func (r *Report) HasChanged(matches func(file string, tree bool) bool) bool {
	return slices.ContainsFunc(r.effects, func(e effect) bool { return e.Access != Reading && matches(e.path, e.tree) })
}

// WorkingFolder returns the folder that the command is in, or a hole if there may be several.
func (r *Report) WorkingFolder() string {
	if len(r.At().Dirs) > 1 {
		return hole.AnyText
	}
	return r.At().Dirs[0]
}
