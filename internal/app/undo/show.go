package undo

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/base/safetext"
	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/term"
)

const (
	mostListed = 20
	timeLayout = "2006-01-02 15:04"
)

func (r Rollback) name(path string) term.Span {
	return term.Plain.Span(safetext.Name(r.Places.Name(path)))
}

func (r Rollback) showRecord(out *term.Output, record checkpoint.Record) {
	what := "Command "
	if record.UndoOf != "" {
		what = "Undo "
	}
	out.Line(term.Bold.Text(what+record.ID), term.Dim.Text(", run at "+record.Time.Local().Format(timeLayout)+" in "),
		term.Dim.Span(safetext.Name(r.Places.Name(record.Dir))))
	for line := range strings.SplitSeq(record.Command, "\n") {
		out.Line(term.Plain.Text("  "), term.Command.Span(safetext.Exact(line)))
	}
	out.Line()
	switch {
	case record.HalfUndone:
		out.Paragraph(term.Caution.Text("! an undo of it was cut short; this is what remains"))
	case record.Late:
		out.Paragraph(term.Caution.Text(
			"! nacre was stopped while it ran, so anything that has changed since is listed too"))
	}
}

func (r Rollback) showNothingToDo(out *term.Output, plan *checkpoint.Plan) {
	if len(plan.Record.Gaps) == 0 {
		out.Line(term.Plain.Text("The files are already as they were before it."))
	} else {
		out.Line(term.Plain.Text("Nothing that the checkpoint covers needs putting back."))
	}
	r.showCaveats(out, plan)
}

// showCaveats says what the steps do not: where the undo will fall short.
func (r Rollback) showCaveats(out *term.Output, plan *checkpoint.Plan) {
	for _, gap := range plan.Record.Gaps {
		out.Paragraph(term.Caution.Line("! not covered: " + gap.Describe(r.Places)))
	}
	if len(plan.Others) > 0 {
		out.Paragraph(term.Dim.Text("What " + amount.List(plan.Others, 3) + " changed at the same time is left alone."))
	}
	if plan.UnkeptFiles > 0 {
		freed := amount.Files(plan.UnkeptFiles, plan.UnkeptBytes)
		out.Paragraph(term.Caution.Text("! the disk is nearly full, so what the command wrote (" + freed +
			") will be freed, and cannot be redone"))
	}
	if len(plan.Record.Watched) > 0 {
		folders := r.Places.NameFolders(plan.Record.Watched)
		out.Paragraph(term.Dim.Line("Beside the paths that it names, only " + folders + " was compared."))
	}
}

// stepGroup is a step, with the number of like steps that it stands for too.
type stepGroup struct {
	checkpoint.Step
	inside int
}

// group folds the steps of a unit into one, and those inside a folder that is restored or removed into
// the step for the folder. Git's objects go with the steps for their repository.
func group(steps []checkpoint.Step, options Options) (groups []stepGroup) {
	folders, units := map[string]int{}, map[string]int{}
	for _, step := range steps {
		at, inFolder := folders[filepath.Dir(step.Path)]
		isLikeItsFolder := inFolder && groups[at].Action == step.Action && groups[at].Incidental == step.Incidental &&
			options.wants(groups[at].Step) == options.wants(step) && step.Unsaved == "" &&
			(step.Conflict == "" || (step.Conflict == groups[at].Conflict && !step.Stays()))
		unitAt, inUnit := units[unitOf(step)]
		switch {
		case isLikeItsFolder:
			groups[at].inside++
		case inUnit && step.Unsaved == "" && !isMove(step):
			at = unitAt
			groups[at].inside++
			groups[at].Conflict = cmp.Or(groups[at].Conflict, conflictOf(step))
			groups[at].Blocked = groups[at].Blocked || step.Blocked
		default:
			at = len(groups)
			groups = append(groups, stepGroup{Step: step})
			if unit := unitOf(step); unit != "" && step.Unsaved == "" && !isMove(step) {
				units[unit] = at
				groups[at].Path = unit
				groups[at].Conflict = conflictOf(step)
			}
		}
		if step.Folder && (step.Action == checkpoint.Restore || step.Action == checkpoint.Remove) && !step.Internal {
			folders[step.Path] = at
		}
	}
	return groups
}

// unitOf returns the path under which a step is shown with others, or "".
func unitOf(step checkpoint.Step) string {
	switch {
	case step.Unit != nil:
		return step.Unit.Path
	case step.Internal:
		if at := strings.LastIndex(filepath.ToSlash(step.Path), "/objects"); at > 0 {
			return step.Path[:at+len("/objects")]
		}
	}
	return ""
}

// isMove reports whether a step renames something that the user knows by its name.
func isMove(step checkpoint.Step) bool { return step.Action == checkpoint.Rename && !step.Internal }

// conflictOf leaves out a folder that stays, which is of no account among the files of a unit.
func conflictOf(step checkpoint.Step) string {
	if step.Stays() && step.Internal {
		return ""
	}
	return step.Conflict
}

// showSteps lists what needs the user's attention first, so that it is never among those left unlisted.
func (r Rollback) showSteps(out *term.Output, steps []checkpoint.Step, options Options, most int) {
	groups := group(steps, options)
	if len(groups) > most {
		slices.SortStableFunc(groups, func(a, b stepGroup) int {
			return min(len(b.Conflict+b.Unsaved), 1) - min(len(a.Conflict+a.Unsaved), 1)
		})
	}
	var rows [][]term.Span
	for _, g := range groups[:min(len(groups), most)] {
		rows = append(rows, r.row(g, options))
	}
	out.Table(rows)
	if len(groups) > most {
		out.Line(term.Dim.Text(fmt.Sprintf("  and %d more", len(groups)-most)))
	}
}

func (r Rollback) showEvery(out *term.Output, steps []checkpoint.Step, options Options) {
	rows := make([][]term.Span, len(steps))
	for i, step := range steps {
		step.Internal = false // so that it is shown as a file
		rows[i] = r.row(stepGroup{Step: step}, options)
	}
	out.Table(rows)
}

// describeGit tells in git's terms what a group of steps does to a repository.
func (r Rollback) describeGit(g stepGroup) (what string, notes []string) {
	folder := g.Path
	switch {
	case g.Unit == nil:
		what = "objects that it deleted"
		folder = filepath.Dir(folder)
	case len(g.Unit.Changes) == 0:
		what = "reflogs and other bookkeeping"
	default:
		what = checkpoint.Record{Git: g.Unit.Changes}.Summary()
	}
	if !change.Within(r.Places.Dir, filepath.Dir(folder)) || filepath.Base(folder) != ".git" {
		notes = append(notes, "in "+r.Places.Name(folder))
	}
	return what, notes
}

func (r Rollback) row(g stepGroup, options Options) []term.Span {
	action, name := term.Good.Text("  "+string(g.Action)), r.Places.Name(g.Path)
	if g.Folder && !g.Internal && g.Path != r.Places.Dir {
		name += "/"
	}
	var notes []string
	switch {
	case g.Action == checkpoint.None:
		action = term.Bad.Text("  lost")
	case g.Internal:
		action = term.Good.Text("  git")
		name, notes = r.describeGit(g)
	case g.Unit != nil && !g.Unit.IsRepository && g.inside > 0:
		action = term.Good.Text("  restore")
		notes = append(notes, "a database of "+amount.Of(g.inside+1, "file"))
	case g.Action == checkpoint.Remove:
		action = term.Removed.Text("  remove")
	case g.Action == checkpoint.Rename:
		name = r.Places.Name(g.From) + " → " + name
	case g.Action == checkpoint.Reset:
		notes = append(notes, "permissions and time")
	}
	if g.inside > 0 && g.Folder && !g.Internal {
		notes = append(notes, "with "+amount.Of(g.inside, "item")+" in it")
	}
	if g.Warning == checkpoint.Grown {
		notes = append(notes, "a program has gone on writing to it")
	}
	if g.Incidental && !g.Internal {
		notes = append(notes, "changed while it ran")
	}
	style := term.Dim
	switch {
	case !options.wants(g.Step):
		action = term.Dim.Text("  leave")
	case g.Stays():
		action, notes = term.Dim.Text("  leave"), append(notes, g.Conflict)
	case g.Conflict != "":
		action, style = term.Bad.Text("  conflict"), term.Caution
		notes = append(notes, g.Conflict)
	}
	if g.Unsaved != "" {
		style, notes = term.Caution, append(notes, g.Unsaved)
	}
	return []term.Span{action, term.Plain.Span(safetext.Name(name)), style.Line(strings.Join(notes, "; "))}
}
