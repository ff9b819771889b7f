// Package risk judges how far a command can be trusted without reading it. Doubt always resolves
// upward, so whatever is not analysed is Unknown.
package risk

import "nacre/internal/safetext"

// Level orders commands from the harmless to the dangerous.
type Level int

// The levels.
const (
	ReadOnly Level = iota // known to change nothing and send nothing
	Writes                // known changes, all of which can be undone
	Unknown               // cannot be vouched for
	Risky
)

func (l Level) String() string { return [...]string{"read-only", "writes", "unknown", "risky"}[l] }

// Safe reports whether a command of this level may run on a bare Enter, or without asking.
func (l Level) Safe() bool { return l <= Writes }

// Assessment is a level with the reasons for it, in plain words.
type Assessment struct {
	Level   Level
	Reasons []string
}

// Raise returns a at no less than level. Only the reasons for the highest level are kept.
func (a Assessment) Raise(level Level, reason string) Assessment {
	switch {
	case level > a.Level:
		return Assessment{level, []string{reason}}
	case level == a.Level:
		a.Reasons = append(a.Reasons, reason)
	}
	return a
}

// Assess judges the shell source command. It runs nothing.
func Assess(command string) Assessment {
	assessment := Assessment{Unknown, []string{"nacre cannot vouch for what it does"}}
	if safetext.Hides(command) {
		assessment = assessment.Raise(Risky, "it holds hidden characters, shown here as escapes")
	}
	return assessment
}
