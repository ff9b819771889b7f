// Package report gathers what a command is found to do, and sums it up as an [Assessment]. The interpreter and the
// programs both write to a report. It knows neither shell syntax nor any program.
package report

import "nacre/internal/gate/risk/world"

// Report gathers what one walk through a command finds: the reasons for its level, and its effects on files.
type Report struct {
	Facts
	World *world.World
	at    func() Position

	footprint
	protection
	landings
	found Assessment
	vouch Vouch
	// escaped holds what the command does where undo cannot reach.
	escaped []string
	// beyondHoles is set if something is Unknown that no search would settle.
	beyondHoles bool
	steps       *int
}

// Facts are what the command has been seen to do. They are set, and never cleared.
type Facts struct {
	Fetched     bool // something is downloaded or decoded
	RunsUnseen  bool // code runs that is not in the command
	Personal    bool // the environment's values are used
	TakesInput  bool // what it does depends on its standard input
	Approximate bool // some of the effects may not happen
	MindsLinks  bool // it would behave otherwise if a file had one more name
	Counting    bool // it has a counter, which may make each name with a hole a new one
	// FollowsLinks is set if it reads through the links in a folder.
	FollowsLinks bool

	// ListsFound has find yield real names instead of holes. It is set before the walk.
	ListsFound bool
	// find has searched under the working or the temporary folder, and beyond them.
	SearchedHere, SearchedElsewhere bool
}

// Position is a copy of what others may know of the interpreter's state.
type Position struct {
	Dirs []string // every folder that the shell may be in; not to be changed in place
	// OnlyRisky is set if the text in hand may not be a command at all.
	OnlyRisky bool
	// Unordered is set while a command has words that may come in any order, or not at all.
	Unordered bool
	// Emptied is set while it is tried without them.
	Emptied bool
	// Rehearsing is set while a loop's body is walked once more than it will run.
	Rehearsing bool
	// KeptVariable names the variable that the grep after the command in hand looks for, or "".
	KeptVariable string
}

// New returns an empty report on a command in machine.
func New(machine *world.World, at func() Position) *Report {
	return &Report{
		World: machine, at: at, steps: new(int),
		footprint: newFootprint(), landings: landings{landed: map[string]arrival{}},
	}
}

// At returns the point that the walk has reached.
func (r *Report) At() Position { return r.at() }

// mostSteps bounds the work for one command. A step is a file looked at, and a statement costs several.
const mostSteps = 200_000

// Spend counts steps of work, and reports whether the budget allowed them.
func (r *Report) Spend(steps int) bool {
	*r.steps += steps
	return !r.Exhausted()
}

// GiveUp spends the whole budget.
func (r *Report) GiveUp() { *r.steps = mostSteps + 1 }

// Exhausted reports whether the budget is spent.
func (r *Report) Exhausted() bool { return *r.steps > mostSteps }

// Level returns the level so far.
func (r *Report) Level() Level { return r.found.Level }

// Raise puts the command at no less than level, whoever vouches for it.
func (r *Report) Raise(level Level, reason string) { r.found.Raise(level, reason) }

// Conclude draws the conclusions that need the whole command to have been walked.
func (r *Report) Conclude() {
	if r.Fetched && r.RunsUnseen {
		r.Raise(Risky, "runs code that it has downloaded or decoded")
	}
	r.judgeEffects()
}

// NamesMaySettle reports whether the real names of what find finds could settle an Unknown level.
func (r *Report) NamesMaySettle() bool {
	return r.found.Level == Unknown && !r.beyondHoles && r.SearchedHere && !r.SearchedElsewhere
}

// NamesMayCollide reports whether only those names can tell if files land on each other.
func (r *Report) NamesMayCollide() bool { return r.found.Level == Unknown && r.mayCollide }

// Detail is how much of an Assessment is wanted.
type Detail uint8

// Each detail includes those before it.
const (
	LevelOnly Detail = iota
	WithTargets
	WithEffect
)

// Assessment sums up a concluded report. Undo also covers other, if it is not nil, which is the report on
// another reading of the same command.
func (r *Report) Assessment(wanted Detail, other *Report) Assessment {
	if wanted == WithEffect {
		r.found.Effect = r.withEscapes(r.tally())
	}
	if other != nil {
		r.settled = append(r.settled, other.settled...)
	}
	if wanted > LevelOnly || r.found.Level == Writes {
		r.prepareUndo()
	}
	if wanted > LevelOnly {
		r.gatherReads()
	}
	r.found.TakesInput = r.TakesInput
	return r.found
}
