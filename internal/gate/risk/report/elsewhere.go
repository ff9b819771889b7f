package report

import (
	"cmp"
	"slices"

	"nacre/internal/base/amount"
	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/world"
	"nacre/internal/secret"
)

// DoesElsewhere records what a command does on another machine or in a container.
func (r *Report) DoesElsewhere(what string) {
	r.Raise(Risky, what)
	r.EscapesUndo(what)
}

func listNames(names []string) string {
	const mostNamed = 3
	return amount.List(slices.Compact(slices.Sorted(slices.Values(names))), mostNamed)
}

// RemoteReport returns an empty report for a command that runs on another machine or in a container. The
// two reports share one budget.
func (r *Report) RemoteReport(at func() Position) *Report {
	there := New(world.Remote(), at)
	there.steps = r.steps
	return there
}

// AddRemote sums up the report on a command that runs in place, which is a phrase such as "on box". Nothing
// that it does there is compared with this disk, or is for undo to cover.
func (r *Report) AddRemote(there *Report, place, command string) {
	changes := false
	for _, how := range []Access{Removing, MovingAway, Writing, Altering, MakingFolder, Reading} {
		var names []string
		for _, e := range there.effects {
			if e.verb() == how.verb() && !world.IsStream(e.path) && (how != Reading || secret.SensitivePath(e.path)) {
				names = append(names, world.RemoteName(e.path))
			}
		}
		if names != nil {
			r.DoesElsewhere(how.verb() + " " + listNames(names) + " " + place)
			changes = true
		}
	}
	for _, found := range there.found.findings {
		if found.level >= Unknown {
			r.Raise(found.level, place+", "+found.reason)
		}
	}
	if !changes || there.Level() >= Unknown {
		r.DoesElsewhere("runs " + hole.Shown(cmp.Or(command, "a shell")) + " " + place)
	}
}
