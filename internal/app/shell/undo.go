package shell

import (
	"context"
	"slices"

	"nacre/internal/app/undo"
	"nacre/internal/gate/change"
)

// undo takes back the latest command, typed or accepted. All of one accepted script goes together.
func (a *assistant) undo(ctx context.Context, _ string) error {
	undoer := a.Rollback
	undoer.Places = change.PlacesAt(a.session.Dir(), a.Attachments.Home)
	undoer.Own = a.session.Checkpoints()
	latest := undoer.Latest()
	at := slices.IndexFunc(a.history.accepted, func(ids []string) bool {
		return slices.Contains(ids, latest.ID) || slices.Contains(ids, latest.Task)
	})
	if at < 0 {
		return undoer.Undo(ctx, "", undo.Options{})
	}
	for i, id := range slices.Backward(a.history.accepted[at]) {
		if err := undoer.Undo(ctx, id, undo.Options{}); err != nil {
			return err
		}
		a.history.accepted[at] = a.history.accepted[at][:i]
	}
	return nil
}

// shareCheckpoints tells the shell of the scripts that have been accepted since there were so many.
func (a *assistant) shareCheckpoints(since int) {
	if ids := slices.Concat(a.history.accepted[since:]...); len(ids) > 0 {
		a.session.AddCheckpoints(ids)
	}
}
