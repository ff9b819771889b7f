package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/world"
)

// landings follows where a command's moves and copies put files, to find those that land on each other.
type landings struct {
	landed       map[string]arrival // by the path that they are at
	landingCount int
	// excluded holds the landings of branches that cannot have run if the one in hand does.
	excluded []landingRange
	// repeating counts the loops that the command in hand is in, with those of find and xargs.
	repeating int
	// mayCollide is set if only the real names of what find finds can tell.
	mayCollide bool
	collided   bool
}

type arrival struct {
	origin string // where the file was before the command
	number int
}

type landingRange struct{ first, end int }

// Repeatedly is for a part of the command that runs once for each of several things, until done is called.
func (r *Report) Repeatedly() (done func()) {
	r.repeating++
	return func() { r.repeating-- }
}

// Instead walks a branch that runs only in place of those walked since the landing with that number.
func (r *Report) Instead(first int, walk func()) {
	r.excluded = append(r.excluded, landingRange{first, r.landingCount})
	walk()
	r.excluded = r.excluded[:len(r.excluded)-1]
}

// Transfer is one file that a program moves or copies.
type Transfer struct {
	Program  string
	From, To string // to is the exact name that the file gets
	Moves    bool
	// Careful is set if the program skips, asks about or backs up a file that is in its way.
	Careful bool
	// AmongOthers is set if the same call transfers other files too.
	AmongOthers bool
}

// LandingsSoFar returns the number that the next landing will get.
func (r *Report) LandingsSoFar() int { return r.landingCount }

// Land notes a transfer, and judges whether it overwrites another.
func (r *Report) Land(t Transfer) {
	if at := r.At(); at.Rehearsing || at.Emptied || at.OnlyRisky || r.World.Blank {
		return
	}
	source := r.World.Resolve(r.Locate(t.From)[0], false)
	destination := r.World.Resolve(r.Locate(t.To)[0], false)
	origin := source
	if earlier, arrived := r.landed[source]; arrived {
		origin = earlier.origin
	}
	if t.Moves {
		delete(r.landed, source)
	}
	if r.World.Stat(source).Mode.IsDir() || source == destination || world.IsStream(destination) {
		return
	}
	if !t.Careful {
		r.weighLanding(t, source, origin, destination)
	}
	r.landed[destination] = arrival{origin, r.landingCount}
	r.landingCount++
}

func (r *Report) weighLanding(t Transfer, source, origin, destination string) {
	name := r.World.Name
	earlier, taken := r.landed[destination]
	taken = taken && !slices.ContainsFunc(r.excluded, func(other landingRange) bool {
		return other.first <= earlier.number && earlier.number < other.end
	})
	isNumbered := !hole.Known(destination) && r.Counting
	mayVary := hole.Wild(destination) || strings.Contains(destination, hole.ScratchName) || isNumbered
	manyUnnamed := hole.Wild(origin) && r.repeating > 0
	awaitsNames := !r.ListsFound && r.SearchedHere && !r.SearchedElsewhere
	switch {
	case manyUnnamed && awaitsNames:
		r.mayCollide = true
		r.DoubtHole("nacre cannot tell whether the files that " + t.Program + " is given land on each other")
	case mayVary, hole.Wild(earlier.origin) && awaitsNames:
	case manyUnnamed:
		r.collide(t.Program + " puts each of its files at " + name(destination) + ", so they overwrite each other")
	case taken && earlier.origin != origin && !hole.Known(destination):
		r.collide(fmt.Sprintf("%s may put both %s and %s at the same %s, so one could overwrite the other",
			t.Program, name(earlier.origin), name(origin), name(destination)))
	case taken && earlier.origin != origin:
		r.collide(fmt.Sprintf("%s puts both %s and %s at %s, so one overwrites the other",
			t.Program, name(earlier.origin), name(origin), name(destination)))
	case !taken && t.Moves && (r.repeating > 0 || t.AmongOthers) && r.displaces(origin, destination):
		r.collide(fmt.Sprintf("%s puts %s at %s, which overwrites the file there",
			t.Program, name(source), name(destination)))
	}
}

// displaces reports whether both files are there already, so that moving one of them loses the other.
// A file that the command has written is an update, as in "sort $f > $f.new && mv $f.new $f".
func (r *Report) displaces(origin, destination string) bool {
	there := r.World.Stat(destination)
	rewritten := r.seen[effect{Access: Writing, path: origin, blind: len(r.found.Watch) > 0}]
	return r.World.Stat(origin).Exists && !rewritten && there.Exists && !there.Mode.IsDir() && !r.vacated[destination]
}

// collide reports only the first collision, since a loop has one for each file.
func (r *Report) collide(reason string) {
	if !r.collided {
		r.collided = true
		r.Raise(Risky, reason)
	}
}

// ReceivesFiles reports whether destination is a folder by now, as far as can be told.
func (r *Report) ReceivesFiles(destination string) bool {
	place := r.Locate(destination)[0]
	_, holdsFile := r.landed[r.World.Resolve(place, false)]
	return r.World.IsFolder(place) || (r.folders[path.Clean(place)] && !holdsFile)
}
