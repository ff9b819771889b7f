// Package risk judges how far a command can be trusted without reading it, and finds the files that
// it would change. It runs nothing.
//
// Package interp walks the syntax tree as a shell would, and package programs says what each program does. Both
// write to a report, look at the disk through a world, and use a hole for what cannot be known beforehand. Doubt
// always resolves upward: whatever is not understood is Unknown, and is still searched for anything worse.
package risk

import (
	"cmp"
	"runtime"

	"nacre/internal/base/safetext"
	"nacre/internal/gate/risk/interp"
	"nacre/internal/gate/risk/programs"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
	"nacre/internal/sh/script"
)

// Level orders commands from the harmless to the dangerous.
type Level = report.Level

// The levels.
const (
	ReadOnly = report.ReadOnly // known to change nothing and send nothing
	Writes   = report.Writes   // known changes, all under the working or the temporary folder
	Unknown  = report.Unknown  // cannot be vouched for
	Risky    = report.Risky
)

// Assessment is what is known about a command before it runs.
type Assessment = report.Assessment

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
	// GitAlias is as in [programs.Rules]. Only a line that the user typed has its aliases trusted.
	GitAlias func(dir, name string) string

	table programs.Table
	goos  string // runtime.GOOS if ""
}

// Assess judges command, as the files are now.
func (j *Judge) Assess(command string) report.Assessment {
	return j.assess(command, j.survey(), report.WithEffect)
}

// Foresee is Assess without the Effect, which takes a count of every file that the command changes.
func (j *Judge) Foresee(command string) report.Assessment {
	return j.assess(command, j.survey(), report.WithTargets)
}

// Batch returns a function that reads each folder only once, for many commands. It leaves out the
// Effect, and the Targets of a command that is Unknown or Risky.
func (j *Judge) Batch() func(command string) report.Assessment {
	machine := j.survey()
	return func(command string) report.Assessment { return j.assess(command, machine, report.LevelOnly) }
}

func (j *Judge) survey() *world.World { return world.Survey(j.Dir, j.Getenv, j.Own) }

func (j *Judge) assess(command string, machine *world.World, wanted report.Detail) report.Assessment {
	if j.table == nil {
		j.table = programs.LoadTable()
	}
	worse, other := j.readBoth(command, machine, wanted)
	if safetext.Hides(command) {
		worse.Raise(report.Risky, "holds hidden characters, shown here as escapes")
	}
	return worse.Assessment(wanted, other)
}

// readBoth walks command as the system's own utilities read it, and again if the others would read it
// differently. It returns the worse of the readings, and the other one or nil.
func (j *Judge) readBoth(command string, machine *world.World, wanted report.Detail) (worse, other *report.Report) {
	own := programs.NativeFlavour(cmp.Or(j.goos, runtime.GOOS))
	settings := interp.Settings{
		Shell: j.Shell, Customisations: j.Customisations, World: machine,
		Programs: programs.Rules{Table: j.table, Allow: j.Allow, Flavour: own, GitAlias: j.GitAlias},
	}
	native := read(command, settings, wanted)
	if native.Ambiguous == "" {
		return native.Report, nil
	}
	settings.Programs.Flavour = own.Other()
	settings.Programs.Foreign = true
	foreign := read(command, settings, wanted)
	if foreign.Level() <= native.Level() {
		return native.Report, foreign.Report
	}
	foreign.Raise(foreign.Level(), "that is how "+own.Other().String()+" "+native.Ambiguous+" reads it")
	return foreign.Report, native.Report
}

// read first leaves the results of find as holes, which settles most commands without a look at the
// disk. Where the files found could matter, it goes through the command again with their real names.
func read(command string, settings interp.Settings, wanted report.Detail) interp.Reading {
	sketch := interp.Walk(command, settings)
	forLevel := sketch.NamesMaySettle()
	searched := sketch.SearchedHere || sketch.SearchedElsewhere
	forDetail := sketch.Level() == report.Risky && wanted > report.LevelOnly && searched
	if !forLevel && !forDetail && !sketch.NamesMayCollide() {
		return sketch
	}
	settings.ListsFound = true
	named := interp.Walk(command, settings)
	if !named.Exhausted() && (forLevel || named.Level() == report.Risky) {
		return named
	}
	return sketch
}
