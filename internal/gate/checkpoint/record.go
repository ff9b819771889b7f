package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
)

// Record describes a command that changed something, or an undo.
type Record struct {
	ID string
	// Time is when the command ended, or if it is Late or Running, when it began.
	Time time.Time
	// Until is when it expires.
	Until time.Time
	// Command, Dir and Project are, for an undo, those of the command that it undid or redid. A record
	// from version 1 has no Project.
	Command, Dir, Project string
	Status                int
	// Task is the ID of the task that the command is a step of, or "". Undos that are made together share one too.
	Task string
	// Counts leaves out git's own files. Git tells of those.
	change.Counts
	Git []repo.Change
	// Held is how much of the disk it keeps in use, in bytes.
	Held int64
	// Gaps is what its checkpoint did not cover.
	Gaps []Gap
	// Watched is the folders that were compared, if the command may have changed files elsewhere too.
	Watched []string
	// Unforeseen and Changed are set only by Finish.
	Unforeseen Sample
	Changed    Samples
	Running    bool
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

// Summary is, for example, "main: 31b16e2 → 2da623a, 3 files; 1 created". It may be "".
func (r Record) Summary() string {
	const mostRefs = 2
	var parts []string
	for _, made := range r.Git[:min(len(r.Git), mostRefs)] {
		parts = append(parts, made.String())
	}
	if more := len(r.Git) - mostRefs; more > 0 {
		parts = append(parts, amount.Of(more, "more ref"))
	}
	if r.Counts != (change.Counts{}) {
		parts = append(parts, r.Counts.Summary())
	}
	return strings.Join(parts, "; ")
}

// InEffect reports whether r is a command that has ended and has not been undone.
func (r Record) InEffect() bool { return r.UndoOf == "" && !r.Undone && !r.Running }

// history is the headers of a store, the newest first.
type history []*header

// List returns the records, the newest first.
func (s Store) List() ([]Record, error) {
	past, err := s.history()
	var records []Record
	for _, h := range past {
		if h.offered() {
			records = append(records, s.record(past, h))
		}
	}
	return records, err
}

// offered leaves out an undo that is half done, or that only noted that nothing could be done.
func (h *header) offered() bool {
	didSomething := h.Counts != change.Counts{} || len(h.Repositories) > 0
	return h.UndoOf == "" || (h.State == finished && didSomething)
}

// history leaves out what has expired.
func (s Store) history() (history, error) {
	if exists, err := s.exists(); !exists {
		return nil, err
	}
	all, _, err := s.headers()
	if err != nil {
		return nil, fmt.Errorf("cannot read the undo store: %w", err)
	}
	return slices.DeleteFunc(all, s.expired), nil
}

// until goes by the lifetime that the user was promised, whatever it has been set to since.
func (s Store) until(h *header) time.Time {
	return h.Time.Add(cmp.Or(time.Duration(h.KeptSeconds)*time.Second, s.Lifetime))
}

func (s Store) expired(h *header) bool { return !h.live && time.Now().After(s.until(h)) }

// headers reads every record. One with no sound header is broken, or is only now being made.
func (s Store) headers() (all history, broken []string, err error) {
	entries, err := os.ReadDir(s.path(recordsFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	for _, entry := range entries {
		switch h, err := s.readLatestHeader(entry.Name()); {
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
func (s Store) record(past history, h *header) Record {
	r := Record{
		ID: h.id, Time: h.Time, Until: s.until(h), Status: h.Status, Counts: h.Counts, Held: h.Held, Gaps: h.gaps(),
		Command: string(h.Command), Dir: string(h.Dir), Project: string(h.Project), Task: h.Task,
		Running: h.live, Late: h.Late || (h.State == running && !h.live),
		UndoOf: h.UndoOf, HalfUndone: past.halfDoneUndo(h.id) != nil,
	}
	if h.IsOpaque {
		r.Watched = convert[string](h.Watch)
	}
	for _, note := range h.Repositories {
		r.Git = append(r.Git, note.Changes...)
	}
	if undo := past.standingUndo(h); undo != nil {
		r.Undone = true
		r.Partly = undo.Partial
	}
	return r
}

// standingUndo returns the undo of h that has not been undone in turn, or nil. The newest decides: if a
// part of the undo was redone, there is something to undo again.
func (past history) standingUndo(h *header) *header {
	undo := past.find(func(undo *header) bool {
		return undo.UndoOf == h.id && undo.State == finished && undo.Status == 0
	})
	if undo == nil || past.standingUndo(undo) != nil {
		return nil
	}
	return undo
}

func (past history) find(wanted func(*header) bool) *header {
	if i := slices.IndexFunc(past, wanted); i >= 0 {
		return past[i]
	}
	return nil
}

func (past history) withID(id string) *header {
	return past.find(func(h *header) bool { return h.id == id })
}

func (past history) halfDoneUndo(id string) *header {
	return past.find(func(h *header) bool { return h.UndoOf == id && h.State == applying })
}

func withListHint(err error) error {
	return problem.WithHint(err, "`nacre undo --list` shows what can be undone")
}
