package rollback

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nacre/internal/amount"
	"nacre/internal/change"
	"nacre/internal/safetext"
	"nacre/internal/term"
	"nacre/internal/undo"
)

const (
	mostListed = 20
	timeLayout = "2006-01-02 15:04"
)

func (r Rollback) name(path string) term.Span {
	return term.Plain.Span(safetext.Name(r.Places.Name(path)))
}

func (r Rollback) showRecord(out *term.Output, record undo.Record) {
	what := "Command "
	if record.UndoOf != "" {
		what = "Undo "
	}
	out.Line(term.Bold.Text(what+record.ID), term.Dim.Text(", run at "+record.Time.Local().Format(timeLayout)+" in "), term.Dim.Span(safetext.Name(r.Places.Name(record.Dir))))
	for line := range strings.SplitSeq(record.Command, "\n") {
		out.Line(term.Plain.Text("  "), term.Command.Span(safetext.Exact(line)))
	}
	out.Line()
	switch {
	case record.HalfUndone:
		out.Paragraph(term.Caution.Text("! an undo of it was cut short; this is what remains"))
	case record.Late:
		out.Paragraph(term.Caution.Text("! nacre was stopped while it ran, so anything that has changed since is listed too"))
	}
}

// stepGroup is a step, with the number of like steps beneath its path that it stands for.
type stepGroup struct {
	undo.Step
	inside int
}

// group folds the steps inside a folder that is restored or removed into the step for the folder.
func group(steps []undo.Step, options Options) (groups []stepGroup) {
	folders := map[string]int{}
	for _, step := range steps {
		at, inFolder := folders[filepath.Dir(step.Path)]
		if inFolder && groups[at].Action == step.Action && groups[at].Incidental == step.Incidental &&
			options.wants(groups[at].Step) == options.wants(step) && step.Conflict+step.Unsaved == "" {
			groups[at].inside++
		} else {
			at, groups = len(groups), append(groups, stepGroup{Step: step})
		}
		if step.Folder && (step.Action == undo.Restore || step.Action == undo.Remove) {
			folders[step.Path] = at
		}
	}
	return groups
}

// showSteps lists what needs the user's attention first, so that it is never among those left unlisted.
func (r Rollback) showSteps(out *term.Output, steps []undo.Step, options Options, most int) {
	groups := group(steps, options)
	if len(groups) > most {
		slices.SortStableFunc(groups, func(a, b stepGroup) int { return min(len(b.Conflict+b.Unsaved), 1) - min(len(a.Conflict+a.Unsaved), 1) })
	}
	var rows [][]term.Span
	for _, g := range groups[:min(len(groups), most)] {
		rows = append(rows, r.row(g, options))
	}
	if out.Table(rows); len(groups) > most {
		out.Line(term.Dim.Text(fmt.Sprintf("  and %d more", len(groups)-most)))
	}
}

func (r Rollback) showEvery(out *term.Output, steps []undo.Step, options Options) {
	rows := make([][]term.Span, len(steps))
	for i, step := range steps {
		rows[i] = r.row(stepGroup{Step: step}, options)
	}
	out.Table(rows)
}

func (r Rollback) row(g stepGroup, options Options) []term.Span {
	action, name := term.Good.Text("  "+string(g.Action)), r.Places.Name(g.Path)
	if g.Folder && g.Path != r.Places.Dir {
		name += "/"
	}
	var notes []string
	switch g.Action {
	case undo.Remove:
		action = term.Removed.Text("  remove")
	case undo.Rename:
		name = r.Places.Name(g.From) + " → " + name
	case undo.Reset:
		notes = append(notes, "permissions and time")
	case undo.None:
		action = term.Bad.Text("  lost")
	}
	if g.inside > 0 {
		notes = append(notes, "with "+amount.Of(g.inside, "item")+" in it")
	}
	if g.Incidental {
		notes = append(notes, "changed while it ran")
	}
	style := term.Dim
	switch {
	case !options.wants(g.Step):
		action = term.Dim.Text("  leave")
	case g.Stays():
		action, notes = term.Dim.Text("  leave"), append(notes, g.Conflict)
	case g.Conflict != "":
		action, style, notes = term.Bad.Text("  conflict"), term.Caution, append(notes, g.Conflict)
	}
	if g.Unsaved != "" {
		style, notes = term.Caution, append(notes, g.Unsaved)
	}
	return []term.Span{action, term.Plain.Span(safetext.Name(name)), style.Line(strings.Join(notes, "; "))}
}

type listing struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Command string    `json:"command"`
	Dir     string    `json:"dir"`
	change.Counts
	UndoOf string `json:"undo_of,omitzero"`
	State  string `json:"state,omitzero"`
}

// List writes the commands that can be undone to standard output, the newest first.
func (r Rollback) List(asJSON bool) error {
	records, err := r.Store.List()
	if err != nil {
		return err
	}
	var (
		listings []listing
		rows     [][]term.Span
	)
	commandWidth := math.MaxInt
	if columns, _ := r.Streams.Out.Size(); r.Streams.Out.IsTerminal() {
		commandWidth = max(columns-56, 20)
	}
	for _, record := range records {
		listings = append(listings, listing{record.ID, record.Time, record.Command, record.Dir, record.Counts, record.UndoOf, stateOf(record)})
		command := record.Command
		if record.UndoOf != "" {
			command = "nacre undo " + record.UndoOf
		}
		var notes []string
		if state := stateOf(record); state != "" {
			notes = append(notes, state)
		}
		if record.Counts != (change.Counts{}) {
			notes = append(notes, record.Summary())
		}
		if record.Dir != r.Places.Dir {
			notes = append(notes, "in "+r.Places.Name(record.Dir))
		}
		rows = append(rows, []term.Span{
			term.Accent.Text(record.ID), term.Dim.Text(record.Time.Local().Format(timeLayout)),
			term.Clip([]term.Span{term.Plain.Line(command)}, commandWidth, "…")[0], term.Dim.Line(strings.Join(notes, "; ")),
		})
	}
	if asJSON {
		return term.WriteJSON(r.Streams.Out, listings)
	}
	if len(rows) == 0 {
		r.Streams.Notice("there is nothing to undo")
	}
	r.Streams.Out.Table(rows)
	return r.Streams.Out.Err()
}

func stateOf(record undo.Record) string {
	switch {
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
