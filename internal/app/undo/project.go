package undo

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/repo"
)

// inProject returns a test for the records that belong to the same project as the folder dir. A command
// may have made or deleted the repository or its own folder, so it belongs both where it was and where it is now.
func (r Rollback) inProject(dir string) func(checkpoint.Record) bool {
	projects := map[string]string{}
	projectOf := func(dir string) string {
		if projects[dir] == "" {
			projects[dir] = repo.Project(change.Places{Dir: change.NearestFolder(dir), Home: r.Places.Home})
		}
		return projects[dir]
	}
	here := projectOf(dir)
	return func(record checkpoint.Record) bool { return record.Project == here || projectOf(record.Dir) == here }
}

// atHand returns a test for the records that a bare undo chooses from.
func (r Rollback) atHand() func(checkpoint.Record) bool {
	inProject := r.inProject(r.Places.Dir)
	return func(record checkpoint.Record) bool {
		return slices.Contains(r.Own, record.ID) || slices.Contains(r.Own, record.Task) || inProject(record)
	}
}

// Latest returns the command that a bare undo would begin with, or a zero Record.
func (r Rollback) Latest() checkpoint.Record {
	records, _ := r.Store.List() // the undo will say what is wrong
	isAtHand := r.atHand()
	for _, record := range records {
		if (record.InEffect() || record.Running) && isAtHand(record) {
			return record
		}
	}
	return checkpoint.Record{}
}

// LatestUndo returns the ID of the last undo in any project, or "".
func (r Rollback) LatestUndo() string {
	records, _ := r.Store.List() // an undo will say what is wrong
	for _, record := range records {
		if record.UndoOf != "" {
			return record.ID
		}
	}
	return ""
}

// nothingHere is the error for a bare undo that found nothing, which says where there is something.
func (r Rollback) nothingHere() error {
	records, err := r.Store.List()
	if err != nil {
		return err
	}
	latest := slices.IndexFunc(records, checkpoint.Record.InEffect)
	if latest < 0 {
		return problem.WithHint(checkpoint.ErrNothing,
			"nacre can undo what it runs: try `nacre run touch example`, and `nacre undo --list` for earlier ones")
	}
	elsewhere := records[latest]
	return problem.WithHint(fmt.Errorf("%w in this project", checkpoint.ErrNothing),
		"the latest command ran in "+r.Places.Name(elsewhere.Dir)+"; `nacre undo "+elsewhere.ID+"` takes it back")
}

// UndoTo takes back the command with that id, and first every later one in its project, the newest first.
// It stops at the first that cannot be undone whole.
func (r Rollback) UndoTo(ctx context.Context, id string, options Options) error {
	ids, err := r.recordsFor(ctx, id)
	if err != nil {
		return err
	}
	records, err := r.backTo(ids[len(ids)-1])
	if err != nil {
		return err
	}
	if len(records) > 1 && !options.Yes {
		out := r.planOutput(options)
		out.Table(r.rows(out, records))
		if err := r.confirm(ctx, "Undo these "+amount.Of(len(records), "command")+"?", false); err != nil {
			return err
		}
		out.Line()
	}
	return r.undoEach(ctx, records, options)
}

// backTo returns the commands that UndoTo is to take back.
func (r Rollback) backTo(id string) ([]checkpoint.Record, error) {
	records, err := r.Store.List()
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(records, func(record checkpoint.Record) bool { return record.ID == id })
	if at < 0 {
		return []checkpoint.Record{{ID: id}}, nil // the store will say that there is none
	}
	target := records[at]
	if target.UndoOf != "" {
		return nil, problem.WithHint(errors.New(id+" is an undo, and --to takes a command"),
			"`nacre undo "+id+"` takes that undo back")
	}
	belongs := r.inProject(target.Dir)
	newer := slices.DeleteFunc(records[:at], func(record checkpoint.Record) bool {
		return !belongs(record) || (!record.InEffect() && !record.Running)
	})
	return append(newer, target), nil
}
