package risk

import (
	"path"
	"slices"
	"strings"
)

// landings follows where a command's moves and copies put files, to find those that land on each other.
type landings struct {
	landed       map[string]arrival // by the path that they are at
	landingCount int
	// excluded holds the landings of branches that cannot have run if the one in hand does.
	excluded []landingRange
	// repeating counts the loops that the command in hand is in, with those of find and xargs.
	repeating int
	// rehearsing is set while a loop's body is walked once more than it will run.
	rehearsing bool
	// counting is set if the command has a counter, which may make each name with a hole a new one.
	counting bool
	// mayCollide is set if only the real names of what find finds can tell.
	mayCollide bool
	collided   bool
}

type arrival struct {
	origin string // where the file was before the command
	number int
}

type landingRange struct{ first, end int }

// repeatedly is for a part of the command that runs once for each of several things, until done is called.
func (w *walker) repeatedly() (done func()) {
	w.repeating++
	return func() { w.repeating-- }
}

// instead walks a branch that runs only in place of those walked since the landing with that number.
func (w *walker) instead(first int, walk func()) {
	w.excluded = append(w.excluded, landingRange{first, w.landingCount})
	walk()
	w.excluded = w.excluded[:len(w.excluded)-1]
}

// land notes that c moves or copies from to exactly the name to.
func (w *walker) land(c *call, from, to string, moves bool) {
	if w.rehearsing || w.emptied || w.onlyRisky || w.world.blank {
		return
	}
	source := w.world.resolve(w.locate(from)[0], false)
	destination := w.world.resolve(w.locate(to)[0], false)
	origin := source
	if earlier, arrived := w.landed[source]; arrived {
		origin = earlier.origin
	}
	if moves {
		delete(w.landed, source)
	}
	if w.world.stat(source).mode.IsDir() || source == destination || isStream(destination) {
		return
	}
	if !sparesExisting(c) {
		w.weighLanding(c, source, origin, destination, moves)
	}
	w.landed[destination] = arrival{origin, w.landingCount}
	w.landingCount++
}

// sparesExisting reports whether c skips, asks about or backs up a file that is in its way.
func sparesExisting(c *call) bool {
	careful := c.has("-n", "--no-clobber", "-i", "--interactive") && !c.has("-f", "--force")
	return careful || c.has("-b")
}

func (w *walker) weighLanding(c *call, source, origin, destination string, moves bool) {
	name := w.world.name
	earlier, taken := w.landed[destination]
	taken = taken && !slices.ContainsFunc(w.excluded, func(r landingRange) bool {
		return r.first <= earlier.number && earlier.number < r.end
	})
	mayVary := wild(destination) || strings.Contains(destination, scratchName) || (!known(destination) && w.counting)
	manyUnnamed := wild(origin) && w.repeating > 0
	awaitsNames := !w.listFound && w.searchedHere && !w.searchedElsewhere
	switch {
	case manyUnnamed && awaitsNames:
		w.mayCollide = true
		w.doubtHole("nacre cannot tell whether the files that " + c.name + " is given land on each other")
	case mayVary, wild(earlier.origin) && awaitsNames:
	case manyUnnamed:
		w.collide(c.name + " puts each of its files at " + name(destination) + ", so they overwrite each other")
	case taken && earlier.origin != origin:
		w.collide(c.name + " puts both " + name(earlier.origin) + " and " + name(origin) + " at " + name(destination) +
			", so one overwrites the other")
	case !taken && moves && (w.repeating > 0 || len(c.operands) > 2) && w.displaces(origin, destination):
		w.collide(c.name + " puts " + name(source) + " at " + name(destination) + ", which overwrites the file there")
	}
}

// displaces reports whether both files are there already, so that moving one of them loses the other.
// A file that the command has written is an update, as in "sort $f > $f.new && mv $f.new $f".
func (w *walker) displaces(origin, destination string) bool {
	there := w.world.stat(destination)
	rewritten := w.seen[effect{access: writes, path: origin, blind: len(w.Watch) > 0}]
	return w.world.stat(origin).exists && !rewritten && there.exists && !there.mode.IsDir() && !w.vacated[destination]
}

// collide reports only the first collision, since a loop has one for each file.
func (w *walker) collide(reason string) {
	if !w.collided {
		w.collided = true
		w.Raise(Risky, reason)
	}
}

// receivesFiles reports whether destination is a folder by now, as far as can be told.
func (w *walker) receivesFiles(destination string) bool {
	place := w.locate(destination)[0]
	_, holdsFile := w.landed[w.world.resolve(place, false)]
	return w.world.isFolder(place) || (w.folders[path.Clean(place)] && !holdsFile)
}

// renameBySubstring is for util-linux's "rename FROM TO FILE...", which overwrites unless told not to.
func (w *walker) renameBySubstring(c *call) {
	if len(c.operands) < 3 || c.name != "rename" || c.has("-o") || !known(c.operands[0]+c.operands[1]) {
		return
	}
	for _, file := range c.operands[2:] {
		folder, name := path.Split(file)
		w.land(c, file, folder+strings.Replace(name, c.operands[0], c.operands[1], 1), true)
	}
}
