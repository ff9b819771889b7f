package gate

import (
	"slices"
	"strings"

	"nacre/internal/base/problem"
	"nacre/internal/sh/script"
)

// Outcome is the end of one visit to the gate.
type Outcome struct {
	Decision Decision
	// Command is the action as it was amended, with any secret still a placeholder. Several have a line each.
	Command  string
	Revision string // what the user wants changed, for Revise

	// The rest is set for Run.
	Status      int
	TimedOut    bool
	Interrupted bool
	Output      string // plain text, masked
	// Private is set if the output is not to go to the model merely because the command ran.
	Private bool
	// Checkpoints are the IDs by which it can be undone, in the order of its actions.
	Checkpoints []string
	// Unforeseen names the files that it deleted although that was not forecast, masked, or is "".
	Unforeseen string
	// Changed says which files really changed, masked, such as "modified a.go; created b.go", or is "".
	Changed string
	// Confined is set if it ran confined, and Refusals then holds what it wanted and did not get, masked.
	Confined bool
	Refusals []string
}

// Ran reports whether an action was carried out.
func (o Outcome) Ran() bool { return o.Decision == Run }

// Exit returns the outcome as nacre's exit status, which is nil for an action that succeeded.
func (o Outcome) Exit() error {
	switch {
	case !o.Ran():
		return problem.Exit(problem.StatusNotRun)
	case o.Status != 0:
		return problem.Exit(o.Status)
	}
	return nil
}

// AnsweredNo reports whether the status is an answer and not a failure, as when diff finds a difference.
func (o Outcome) AnsweredNo() bool { return script.SaysNo(o.Command, o.Status, o.Output) }

// followedBy returns the outcome of a series of actions, once the next has been dealt with.
func (o Outcome) followedBy(next Outcome) Outcome {
	if !o.Ran() {
		return next
	}
	if !next.Ran() {
		return o
	}
	next.Command = o.Command + "\n" + next.Command
	next.Output = strings.TrimSpace(o.Output + "\n" + next.Output)
	next.Checkpoints = slices.Concat(o.Checkpoints, next.Checkpoints)
	next.Refusals = slices.Concat(o.Refusals, next.Refusals)
	both := func(first, second string) string { return strings.Trim(first+"; "+second, "; ") }
	next.Unforeseen = both(o.Unforeseen, next.Unforeseen)
	next.Changed = both(o.Changed, next.Changed)
	return next
}
