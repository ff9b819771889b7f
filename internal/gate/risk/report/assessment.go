package report

import (
	"cmp"
	"slices"

	"nacre/internal/gate/change"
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
	// Reads are the places that it is known to take something from.
	Reads []Read
	// Watch holds the folders in which it may change more than that.
	Watch []string
	// Shallow holds the folders in which it changes only entries, under names such as a date that are not known.
	Shallow []string
	// Spared holds the folders of git's objects from which it is known to lose nothing.
	Spared []string
	Loss   Loss
	// SparesUntracked is set if it is only git, and changes no file that git does not track.
	SparesUntracked bool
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
	gravestFirst := func(a, b finding) int { return cmp.Compare(b.level, a.level) }
	for _, found := range slices.SortedStableFunc(slices.Values(a.findings), gravestFirst) {
		if found.level >= min(a.Level, Unknown) {
			reasons = append(reasons, found.reason)
		}
	}
	if len(reasons) > mostShown+1 {
		reasons = append(reasons[:mostShown], "and more")
	}
	return reasons
}
