package risk

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/gate/change"
)

// access is a way of using a file.
type access uint8

const (
	reads  access = iota
	writes        // into the file, through any link
	alters        // its permissions or owner, through any link
	makesFolder
	replaces // the name itself, which may be a link
	receives // what is moved there
	movesAway
	removes
)

func (a access) followsLinks() bool { return a <= makesFolder }

func (a access) verb() string {
	return [...]string{"reads", "writes", "changes the permissions of", "makes", "writes", "writes", "moves", "deletes"}[a]
}

// effect is one use of one path.
type effect struct {
	access
	path  string // absolute, unless it begins with a hole
	tree  bool
	blind bool // something that nacre cannot follow comes before it
	// onlyUnlinks says that the program never opens what it deletes or moves.
	onlyUnlinks bool
}

// placement is a name that the command gives to a link, or to a folder that may hold links.
type placement struct {
	from   string
	isLink bool // from is what the link says; otherwise it is where the thing is now
}

// footprint gathers a command's effects. They are judged at the end, when every link that the command
// makes is known, since the parts of a command need not run in the order they are written in.
type footprint struct {
	plans
	effects    []effect
	changes    int // how many of them are not reads
	seen       map[effect]bool
	placements map[string]placement
	folders    map[string]bool // that the command may make
	vacated    map[string]bool // that it may delete or move away
	watched    map[string]bool
	settled    []effect // the changes, with their links followed

	arrivedAt   []string // where the last cd leads if it works
	vague       bool     // some of the changes are to paths with holes
	approximate bool     // some of the effects may not happen
}

func newFootprint() footprint {
	return footprint{
		plans: plans{added: map[string][]entry{}, murky: map[string]bool{}},
		seen:  map[effect]bool{}, placements: map[string]placement{}, folders: map[string]bool{}, vacated: map[string]bool{},
		watched: map[string]bool{},
	}
}

// locate returns each absolute path that word may mean.
func (w *walker) locate(word string) []string {
	paths := make([]string, len(w.dirs))
	for i, dir := range w.dirs {
		paths[i] = under(dir, word)
	}
	return slices.Compact(paths)
}

func (w *walker) read(file string)                   { w.record(reads, file, false) }
func (w *walker) change(how access, file string)     { w.record(how, file, false) }
func (w *walker) changeTree(how access, file string) { w.record(how, file, true) }

func (w *walker) readAll(files []string) {
	for _, file := range files {
		w.read(file)
	}
}

func (w *walker) record(how access, word string, tree bool) {
	if word == "" || (word == "-" && how == reads) || (w.onlyRisky && how != removes && strings.HasPrefix(word, anyText)) {
		return
	}
	const longestPath = 4096
	if w.steps++; len(word) > longestPath {
		word = anyText
	}
	for _, file := range w.locate(word) {
		found := effect{how, file, tree, len(w.Watch) > 0, how >= movesAway && w.onlyUnlinks()}
		if !w.seen[found] {
			w.seen[found], w.effects = true, append(w.effects, found)
			if how != reads {
				w.changes, w.approximate = w.changes+1, w.approximate || len(w.dirs) > 1
			}
		}
		if how >= movesAway {
			w.vacated[path.Clean(file)] = true
		} else if how == makesFolder || tree {
			for folder := path.Clean(file); len(folder) > 1 && !w.folders[folder]; folder = path.Dir(folder) {
				w.folders[folder] = true
			}
		}
	}
}

// place notes that the command puts something at to, which later paths may lead through.
func (w *walker) place(to string, what placement) {
	for _, file := range w.locate(to) {
		file = resolve(file, false, w.plannedLink)
		if earlier, taken := w.placements[file]; taken && earlier != what && (earlier.isLink || what.isLink) {
			w.doubt("puts more than one link at " + w.world.name(file))
		}
		w.placements[file], w.folders[file] = what, true
	}
}

// plannedLink returns what a link at file will say once the command's moves and links are made.
func (w *walker) plannedLink(file string) string {
	const mostMoves = 8
	for range mostMoves {
		at := file
		for len(at) > 1 && w.placements[at] == (placement{}) {
			at = path.Dir(at)
		}
		switch placed := w.placements[at]; {
		case placed.isLink && at == file:
			return placed.from
		case placed.isLink, placed.from == "", w.world.stat(file).link != "":
			return w.world.stat(file).link
		default:
			file = placed.from + file[len(at):]
		}
	}
	return w.world.stat(file).link
}

// watchHere has undo compare the folders that the command is working in.
func (w *walker) watchHere() {
	w.watch(w.world.dir)
	for _, dir := range w.dirs {
		if known(dir) {
			w.watch(w.world.real(dir))
		}
	}
}

func (w *walker) watch(folder string) {
	w.mayPrune = w.mayPrune || !w.inTameGit
	if !w.watched[folder] {
		w.watched[folder], w.Watch = true, append(w.Watch, folder)
	}
}

func (w *walker) staysHere() bool {
	return !slices.ContainsFunc(w.dirs, func(dir string) bool { return !known(dir) || !change.Within(w.world.real(dir), w.world.dir) })
}

// resolved returns each place that an effect may land on.
func (w *walker) resolved(e effect) []string {
	if !strings.HasPrefix(e.path, "/") {
		return []string{e.path}
	}
	now := w.world.resolve(e.path, e.followsLinks())
	if len(w.placements) == 0 {
		return []string{now}
	}
	return slices.Compact([]string{now, resolve(e.path, e.followsLinks(), w.plannedLink)})
}
