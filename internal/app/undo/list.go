package undo

import (
	"math"
	"strings"
	"time"

	"nacre/internal/base/amount"
	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/repo"
	"nacre/internal/term"
)

type listing struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Until   time.Time `json:"until,omitzero"`
	Command string    `json:"command"`
	Dir     string    `json:"dir"`
	change.Counts
	Git        []repo.Change `json:"git,omitempty"`
	HeldBytes  int64         `json:"held_bytes"`
	NotCovered []string      `json:"not_covered,omitempty"`
	Task       string        `json:"task,omitzero"`
	UndoOf     string        `json:"undo_of,omitzero"`
	State      string        `json:"state,omitzero"`
}

// List writes the commands that can be undone to standard output, the newest first.
func (r Rollback) List(asJSON bool) error {
	records, err := r.Store.List()
	if err != nil {
		return err
	}
	out := r.Streams.Out
	if asJSON {
		return term.WriteJSON(out, listingsOf(records))
	}
	if len(records) == 0 {
		r.Streams.Notice("there is nothing to undo")
	}
	out.Glossary(r.rows(out, records))
	return out.Err()
}

func listingsOf(records []checkpoint.Record) (listings []listing) {
	for _, record := range records {
		entry := listing{
			ID: record.ID, Time: record.Time, Command: record.Command, Dir: record.Dir, Counts: record.Counts,
			Git: record.Git, HeldBytes: record.Held, UndoOf: record.UndoOf, State: stateOf(record), Task: record.Task,
		}
		if hasExpiry(record) {
			entry.Until = record.Until
		}
		for _, gap := range record.Gaps {
			entry.NotCovered = append(entry.NotCovered, gap.Describe(change.Places{}))
		}
		listings = append(listings, entry)
	}
	return listings
}

func hasExpiry(record checkpoint.Record) bool { return !record.Running && !record.IsKeptForEver() }

func (r Rollback) rows(out *term.Output, records []checkpoint.Record) (rows [][]term.Span) {
	commandWidth := math.MaxInt
	if out.IsTerminal() {
		columns, _ := out.Size()
		commandWidth = max(columns-72, 20)
	}
	for _, record := range records {
		command := term.Clip([]term.Span{term.Plain.Line(commandOf(record))}, commandWidth, "…")[0]
		rows = append(rows, []term.Span{
			term.Accent.Text(record.ID), term.Dim.Text(record.Time.Local().Format(timeLayout)),
			command, term.Dim.Line(strings.Join(r.notesOn(record), "; ")),
		})
	}
	return rows
}

func commandOf(record checkpoint.Record) string {
	if record.UndoOf != "" {
		return "nacre undo " + record.UndoOf
	}
	return record.Command
}

func (r Rollback) notesOn(record checkpoint.Record) (notes []string) {
	if state := stateOf(record); state != "" {
		notes = append(notes, state)
	}
	if summary := record.Summary(); summary != "" {
		notes = append(notes, summary)
	}
	if record.Task != "" && record.UndoOf != "" {
		notes = append(notes, "part of "+record.Task)
	} else if record.Task != "" {
		notes = append(notes, "task "+record.Task)
	}
	if len(record.Gaps) > 0 {
		notes = append(notes, "not all covered")
	}
	if record.Dir != r.Places.Dir {
		notes = append(notes, "in "+r.Places.Name(record.Dir))
	}
	if record.Cost() != nil && !record.Undone {
		notes = append(notes, "holds "+amount.Bytes(record.Held))
	}
	if hasExpiry(record) {
		notes = append(notes, "kept until "+record.Until.Local().Format("2 Jan"))
	}
	return notes
}

func stateOf(record checkpoint.Record) string {
	switch {
	case record.Running:
		return "running"
	case record.HalfUndone:
		return "half undone"
	case record.Partly:
		return "partly undone"
	case record.Undone:
		return "undone"
	case record.Late:
		return "cut short"
	}
	return ""
}
