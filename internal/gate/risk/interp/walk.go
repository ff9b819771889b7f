// Package interp goes through a command as its shell would, taking every branch and running nothing. It keeps the
// shell's state: folders, variables, functions and jobs. Each program that the command starts is left to package
// programs, which can reach that state only through [programs.Shell].
package interp

import (
	"fmt"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/programs"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
	"nacre/internal/sh/script"
)

// Settings is what a walk starts from.
type Settings struct {
	Shell          string // its name, such as "bash" or "pwsh"
	Customisations script.Customisations
	World          *world.World
	Programs       programs.Rules
	// ListsFound has find yield real names instead of holes.
	ListsFound bool
}

// Reading is the result of a walk.
type Reading struct {
	*report.Report
	// Ambiguous names a program whose words the other flavour of the utilities reads differently, or is "".
	Ambiguous string
}

// Walk goes through command as its shell would, taking every branch.
func Walk(command string, from Settings) Reading {
	w := &walker{dialect: from.Shell, customisations: from.Customisations}
	w.begin(report.New(from.World, w.position), from.Programs)
	w.ListsFound = from.ListsFound
	w.whole(command)
	return Reading{w.Report, w.programs.Ambiguity()}
}

// walker is the shell, at one point of a walk.
type walker struct {
	*report.Report
	state
	programs       *programs.Analyzer
	customisations script.Customisations
	dialect        string

	input       hole.Data // of the command in hand
	substituted hole.Data // what the latest process substitution prints
	arrivedAt   []string  // where the last cd leads if it works
	depth       int

	// These are as in [report.Position].
	onlyRisky, unordered, emptied, rehearsing bool
	keptVariable                              string

	jumps     []state // at each break, continue or return whose target is still to come
	locals    []string
	uncalled  []*syntax.Stmt
	callStack []*syntax.Stmt

	inChild   bool                    // in a new shell, which has none of the user's Customisations
	expanding []string                // aliases
	bodies    map[string]*syntax.Stmt // of the user's functions
}

const (
	statementSteps = 4 // what a statement costs
	mostDepth      = 100
)

func (w *walker) begin(empty *report.Report, known programs.Rules) {
	w.Report = empty
	w.dirs = []string{w.World.Start}
	w.programs = programs.NewAnalyzer(known, process{w}, empty)
}

func (w *walker) position() report.Position {
	return report.Position{
		Dirs: w.dirs, OnlyRisky: w.onlyRisky, Unordered: w.unordered, Emptied: w.emptied, Rehearsing: w.rehearsing,
		KeptVariable: w.keptVariable,
	}
}

func (w *walker) whole(command string) {
	defer func() {
		if fault := recover(); fault != nil { // in a parser, say; the command must still get a level
			w.Doubt(fmt.Sprintf("the analysis failed (%v)", fault))
			w.programs.Skim(command)
		}
	}()
	w.script(command)
	w.uncalledFunctions()
	w.abandonJobs()
	if w.Exhausted() {
		w.Doubt("it is too long or intricate to follow")
		w.programs.Skim(command)
	}
	w.Conclude()
}
