package undo

import (
	"context"

	"nacre/internal/base/amount"
	"nacre/internal/base/hint"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/term"
)

// series is what has come of several undos that the user asked for together.
type series struct {
	hasChanged, hadConflict bool
}

func (s *series) note(result checkpoint.Result, hadConflict bool) {
	s.hasChanged = s.hasChanged || result.Changed
	s.hadConflict = s.hadConflict || hadConflict
}

// undoEach takes back records, which the user has agreed to together if there are several. Their undos are then
// the steps of one task, so that one ID redoes them all.
func (r Rollback) undoEach(ctx context.Context, records []checkpoint.Record, options Options) error {
	if len(records) == 1 {
		return r.undoCommand(ctx, records[0].ID, options)
	}
	options.series = &series{}
	r.Store.Task = r.Store.NewTaskID()
	err := r.undoUntilOneFails(ctx, records, options)
	switch {
	case options.series.hasChanged:
		redo := r.Streams.Word(hint.Format("%s", hint.Undo{ID: r.Store.Task}))
		r.Streams.Err.Paragraph(term.Dim.Text(redo + " takes all of that back"))
	case err == nil && options.series.hadConflict:
		return errAllInConflict
	case err == nil:
		r.Streams.Err.Line(term.Plain.Text("Nothing was changed."))
	}
	return err
}

func (r Rollback) undoUntilOneFails(ctx context.Context, records []checkpoint.Record, options Options) error {
	for i, record := range records {
		if i > 0 && !options.listed {
			r.planOutput(options).Line()
		}
		if err := r.undoCommand(ctx, record.ID, options); err != nil {
			if left := len(records) - i - 1; left > 0 {
				earlier := amount.Of(left, "earlier command")
				r.Streams.Notice("stopped at " + record.ID + ", with " + earlier + " still in effect")
			}
			return err
		}
	}
	return nil
}
