// Package risk judges how far a command can be trusted without reading it, and finds the files that
// it would change. It runs nothing.
//
// It walks the syntax tree as a shell would, with holes for what cannot be known beforehand (hole.go),
// and looks each program up in a table (programs/). Doubt always resolves upward: whatever is not
// understood is Unknown, and is still searched for anything worse.
package risk

import (
	"cmp"
	"fmt"
	"slices"

	"nacre/internal/base/safetext"
	"nacre/internal/gate/change"
	"nacre/internal/sh/script"
)

// Level orders commands from the harmless to the dangerous.
type Level int

// The levels.
const (
	ReadOnly Level = iota // known to change nothing and send nothing
	Writes                // known changes, all under the working or the temporary folder
	Unknown               // cannot be vouched for
	Risky
)

func (l Level) String() string { return [...]string{"read-only", "writes", "unknown", "risky"}[l] }

// Safe reports whether a command of this level may run on a bare Enter, or without asking.
func (l Level) Safe() bool { return l <= Writes }

// Assessment is what is known about a command before it runs.
type Assessment struct {
	Level Level
	// Targets are the paths that it is known to change.
	Targets []change.Target
	// Watch holds the folders in which it may change more than that.
	Watch []string
	// Shallow holds those in which it changes only entries, under names such as a date that are not known.
	Shallow []string
	// Spared holds the folders of git's objects from which it is known to lose nothing.
	Spared []string
	// OnlyRenames is set if all it does is to move each target to a place of its own.
	OnlyRenames bool
	// Unbounded is set if it deletes paths that could be anywhere.
	Unbounded bool
	// Vouched is set if the user's list of allowed commands kept it from being Unknown.
	Vouched bool
	// Lasting is set if it does something that putting files back cannot reverse.
	Lasting bool
	// Escapes is set if the Effect names such a thing.
	Escapes bool
	// Networked is set if it is known to ask another machine for something.
	Networked bool
	// TakesInput is set if what it does is known to depend on its standard input.
	TakesInput bool
	// Effect is the known changes, such as "deletes 214 files, 1.2 GB" or "deletes /srv on box", or "".
	Effect string

	findings []finding
}

type finding struct {
	level  Level
	reason string
}

// Raise puts the assessment at no less than level.
func (a *Assessment) Raise(level Level, reason string) {
	const mostKept = 64
	found := finding{level, reason}
	if level > a.Level || (len(a.findings) < mostKept && !slices.Contains(a.findings, found)) {
		a.findings = append(a.findings, found)
	}
	a.Level = max(a.Level, level)
}

// Reasons explains the level in plain words, the gravest first.
func (a *Assessment) Reasons() []string {
	const mostShown = 4
	if len(a.findings) == 0 {
		return []string{"changes nothing and sends nothing"}
	}
	var reasons []string
	for _, found := range slices.SortedStableFunc(slices.Values(a.findings), func(a, b finding) int { return cmp.Compare(b.level, a.level) }) {
		if found.level >= min(a.Level, Unknown) {
			reasons = append(reasons, found.reason)
		}
	}
	if len(reasons) > mostShown+1 {
		reasons = append(reasons[:mostShown], "and more")
	}
	return reasons
}

// Judge assesses commands for one shell in one folder.
type Judge struct {
	Shell string // its name, such as "bash" or "pwsh"
	Dir   string
	// Getenv looks up the environment that the command will get.
	Getenv func(name string) (string, bool)
	// Own is nacre's own files and folders.
	Own []string
	// Allow holds the first words of commands that the user vouches for.
	Allow          [][]string
	Customisations script.Customisations

	programs table
	goos     string // runtime.GOOS if ""
}

// Assess judges command, as the files are now.
func (j *Judge) Assess(command string) Assessment { return j.assess(command, j.survey(), withEffect) }

// Foresee is Assess without the Effect, which takes a count of every file that the command changes.
func (j *Judge) Foresee(command string) Assessment { return j.assess(command, j.survey(), withTargets) }

// detail is how much of an Assessment is wanted.
type detail uint8

const (
	levelOnly detail = iota
	withTargets
	withEffect
)

// Batch returns a function that reads each folder only once, for many commands. It leaves out the
// Effect, and the Targets of a command that is Unknown or Risky.
func (j *Judge) Batch() func(command string) Assessment {
	world := j.survey()
	return func(command string) Assessment { return j.assess(command, world, levelOnly) }
}

func (j *Judge) assess(command string, world *world, wanted detail) Assessment {
	inDetail := wanted > levelOnly
	if j.programs == nil {
		j.programs = loadTable()
	}
	w, other := j.readBoth(command, world, inDetail)
	if safetext.Hides(command) {
		w.Raise(Risky, "holds hidden characters, shown here as escapes")
	}
	if wanted == withEffect {
		w.Effect = w.withEscapes(w.tally())
	}
	if other != nil { // undo covers both readings
		w.settled = append(w.settled, other.settled...)
	}
	if inDetail || w.Level == Writes {
		w.prepareUndo()
	}
	return w.Assessment
}

// read first leaves the results of find as holes, which settles most commands without a look at the
// disk. Where the files found could matter, it goes through the command again with their real names.
func (j *Judge) read(command string, world *world, flavour flavour, inDetail bool) *walker {
	w := j.newWalker(world, flavour)
	w.walk(command)
	forLevel := w.Level == Unknown && !w.beyondHoles && w.searchedHere && !w.searchedElsewhere
	forDetail := w.Level == Risky && inDetail && (w.searchedHere || w.searchedElsewhere)
	forCollisions := w.Level == Unknown && w.mayCollide
	if !forLevel && !forDetail && !forCollisions {
		return w
	}
	named := j.newWalker(world, flavour)
	named.listFound = true
	named.walk(command)
	if !named.exhausted() && (forLevel || named.Level == Risky) {
		return named
	}
	return w
}

func (j *Judge) newWalker(world *world, flavour flavour) *walker {
	return &walker{
		judge: j, world: world, flavour: flavour, dialect: j.Shell,
		state: state{dirs: []string{j.Dir}}, footprint: newFootprint(), landings: landings{landed: map[string]arrival{}},
	}
}

func (w *walker) walk(command string) {
	defer func() {
		if fault := recover(); fault != nil { // in a parser, say; the command must still get a level
			w.doubt(fmt.Sprintf("the analysis failed (%v)", fault))
			w.skim(command)
		}
	}()
	w.script(command)
	w.uncalledFunctions()
	w.abandonJobs()
	if w.exhausted() {
		w.doubt("it is too long or intricate to follow")
		w.skim(command)
	}
	if w.fetched && w.runsUnseen {
		w.Raise(Risky, "runs code that it has downloaded or decoded")
	}
	w.judgeEffects()
}
