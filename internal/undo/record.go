package undo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"nacre/internal/change"
	"nacre/internal/problem"
)

// Record describes a command that changed something, or an undo.
type Record struct {
	ID string
	// Time is when the command ended, or if it is Late, when it began.
	Time time.Time
	// Command and Dir are, for an undo, those of the command that it undid or redid.
	Command, Dir string
	Status       int
	change.Counts
	// Late marks a checkpoint whose process was killed before it could compare, so that later edits
	// cannot be told from the command's. Its Status is not known, nor are its Counts before a Plan.
	Late bool
	// UndoOf is the ID that this record undid, if it is an undo.
	UndoOf string
	// Undone says that an undo of it ended without a failure, and has not been undone in turn. Partly
	// adds that the undo left steps out, which another Plan of the same ID will offer.
	Undone, Partly bool
	// HalfUndone says that an undo of it began and has not ended.
	HalfUndone bool
}

// history is the headers of a store, the newest first.
type history []*header

// List returns the records, the newest first. A command that is still running has none.
func (s Store) List() ([]Record, error) {
	past, err := s.history()
	var records []Record
	for _, h := range past {
		if h.offered() {
			records = append(records, past.record(h))
		}
	}
	return records, err
}

// offered leaves out an undo that is half done, or that only noted that nothing could be done.
func (h *header) offered() bool {
	return h.UndoOf == "" || (h.State == finished && h.Counts != change.Counts{})
}

// history leaves out what is in use or has expired.
func (s Store) history() (history, error) {
	if exists, err := s.exists(); !exists {
		return nil, err
	}
	all, _, err := s.headers()
	if err != nil {
		return nil, fmt.Errorf("cannot read the undo store: %w", err)
	}
	return slices.DeleteFunc(all, func(h *header) bool { return s.inUse(h) || s.expired(h) }), nil
}

func (s Store) expired(h *header) bool { return time.Since(h.Time) > s.Lifetime }

// headers reads every record. One with no sound header is broken, or is only now being made.
func (s Store) headers() (all history, broken []string, err error) {
	entries, err := os.ReadDir(s.path(recordsFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	for _, entry := range entries {
		switch h, err := s.readHeader(entry.Name()); {
		case err == nil:
			all = append(all, h)
		case isMissing(err) || errors.Is(err, errBadHeader):
			broken = append(broken, h.id)
		default:
			return nil, nil, err
		}
	}
	slices.SortFunc(all, func(a, b *header) int { return b.Time.Compare(a.Time) })
	return all, broken, nil
}

// record works out from later records what has become of h, so no record is ever edited to say so.
func (past history) record(h *header) Record {
	r := Record{
		ID: h.id, Time: h.Time, Command: string(h.Command), Dir: string(h.Dir), Status: h.Status, Counts: h.Counts,
		Late: h.Late || h.State == running, UndoOf: h.UndoOf, HalfUndone: past.halfDoneUndo(h.id) != nil,
	}
	for _, undo := range past {
		if undo.UndoOf == h.id && undo.State == finished && undo.Status == 0 {
			// The newest decides: if a part of the undo was redone, there is something to undo again.
			r.Undone = !past.record(undo).Undone
			r.Partly = r.Undone && undo.Partial
			break
		}
	}
	return r
}

func (past history) find(wanted func(*header) bool) *header {
	if i := slices.IndexFunc(past, wanted); i >= 0 {
		return past[i]
	}
	return nil
}

func (past history) halfDoneUndo(id string) *header {
	return past.find(func(h *header) bool { return h.UndoOf == id && h.State == applying })
}

// candidates returns what a Plan with no ID may mean, the best first.
func (past history) candidates() history {
	var resumable, others history
	for _, h := range past {
		if r := past.record(h); r.HalfUndone {
			resumable = append(resumable, h)
		} else if h.UndoOf == "" && !r.Undone {
			others = append(others, h)
		}
	}
	return append(resumable, others...)
}

func withListHint(err error) error {
	return problem.WithHint(err, "nacre undo --list shows what can be undone")
}
