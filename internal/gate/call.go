package gate

import (
	"context"
	"slices"

	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
)

// Call is work that a program which is running already, such as an MCP server, is about to be asked for.
type Call struct {
	// Name is how undo lists it.
	Name string
	// Folders are where the program works, and Files the paths in them that the call names. All are absolute.
	Folders, Files []string
}

// Project returns the project that the gate stands in, or "" in a folder that is none.
func (g *Gate) Project() string { return projectAt(g.places) }

// CanUndoIn reports whether ProtectCall would compare all of any of folders.
func (g *Gate) CanUndoIn(folders []string) bool {
	return g.options.Undo != nil && len(g.watchable(folders)) > 0
}

// watchable leaves out the home folder and the system's, which no checkpoint could hold.
func (g *Gate) watchable(folders []string) []string {
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		return projectAt(change.PlacesAt(folder, g.places.Home)) == ""
	})
}

// ProtectCall is Protect for a call. It tells the user nothing, since a model's answer has the screen. The
// protection falls short if there is no checkpoint, or if that misses a file that the call names.
func (g *Gate) ProtectCall(ctx context.Context, call Call) (*Protection, error) {
	silent := *g
	silent.user = unobserved{g.user}
	assessed := Assessment{Action: Command{Source: call.Name}, Places: g.places, gate: &silent}
	assessed.Risk.Watch = g.watchable(call.Folders)
	for _, file := range call.Files {
		assessed.Risk.Targets = append(assessed.Risk.Targets, change.Target{Path: file})
	}
	protection, err := silent.takeCheckpoint(ctx, assessed)
	if err == nil && protection.Shortfall == NoShortfall && protection.missesTargets() {
		protection.Shortfall = NotAllCovered
	}
	return protection, err
}

// Promise returns what the user is told of changes, given what they would type to undo them.
func (g *Gate) Promise(changes Changes, how string) []string {
	return g.options.Undo.Promise(changes.Record, how)
}

type unobserved struct{ User }

func (unobserved) Working(Stage, *checkpoint.Progress) (stop func()) { return func() {} }
