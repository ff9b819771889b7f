package approval

import (
	"context"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/gate"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/term"
)

// AdmitTyped reports whether a line that the user has typed goes ahead. It asks one question at most, and
// only if a deletion is not covered, or would free no space on a disk that is nearly full.
func (d *Dialogue) AdmitTyped(ctx context.Context, protection *gate.Protection) bool {
	const worthAsking = 1 << 20
	isFull := protection.Deletes() && d.options.Undo.IsNearlyFull()
	switch {
	case protection.Failure != nil && !isFull: // nacre's own fault is no reason to stop the user
		d.streams.Notice("this cannot be undone: " + protection.Failure.Error())
	case protection.Failure != nil:
		return d.confirmTyped(ctx, protection, "the disk is too full for a checkpoint, so this cannot be undone")
	case protection.Shortfall != gate.NoShortfall:
		return d.confirmTyped(ctx, protection, "undo cannot bring back all that this destroys")
	case isFull && protection.Coverage.Bytes >= worthAsking:
		return d.askToHold(ctx, protection)
	}
	return true
}

func (d *Dialogue) confirmTyped(ctx context.Context, protection *gate.Protection, cause string) bool {
	terminal := d.streams.Terminal()
	defer terminal.FromShell()()
	terminal.Paragraph(term.Caution.Text("! " + cause))
	showGaps(terminal.Output, protection.Assessment)
	runs, err := terminal.Confirm(ctx, "Run it anyway?", term.No)
	return runs && err == nil
}

func (d *Dialogue) askToHold(ctx context.Context, protection *gate.Protection) bool {
	terminal := d.streams.Terminal()
	defer terminal.FromShell()()
	terminal.Paragraph(term.Caution.Text("! the disk is nearly full, and what is held for undo frees no space"))
	holds, err := terminal.Confirm(ctx, "Hold these "+amount.Bytes(protection.Coverage.Bytes)+"?", term.Yes)
	if !holds {
		protection.Abandon()
	}
	return err == nil
}

// Words is what the user types at their prompt to undo a line, and to free what its checkpoint holds.
type Words struct{ Undo, Forget string }

// ReportTyped follows a deletion with one line: what went, and how to get it back.
func (d *Dialogue) ReportTyped(protection *gate.Protection, changes gate.Changes, words Words) {
	user{d}.reportFailure(changes)
	record := changes.Record
	lost := checkpoint.Samples{Deleted: record.Changed.Deleted}
	if len(protection.Risk.Loss.Emptied) > 0 && lost.Deleted.Count == 0 { // git has discarded edits
		lost.Modified = record.Changed.Modified
	}
	what := lost.Describe(protection.Places)
	var parts []string
	if what != "" && (protection.Deletes() || changes.Unforeseen != "") {
		if record.Deleted > lost.Deleted.Count {
			what += " (" + amount.Of(record.Deleted, "item") + ")"
		}
		parts = append(parts, what, "`"+words.Undo+"` takes that back "+d.options.Undo.Term(record))
	}
	if len(record.Gaps) > 0 && (len(parts) > 0 || protection.Deletes()) {
		parts = append(parts, "not covered: "+record.Gaps[0].Describe(protection.Places))
	}
	if record.IsCostly() {
		parts = append(parts, amount.Bytes(record.Held)+" is held for undo, and `"+words.Forget+"` frees it")
	}
	if len(parts) > 0 { // the terminal is left to wrap it, so that it stays one line
		d.streams.Err.Line(term.Dim.Line("nacre: " + strings.Join(parts, "; ")))
	}
}
