package approval

import (
	"fmt"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/base/safetext"
	"nacre/internal/gate"
	"nacre/internal/gate/change"
	"nacre/internal/gate/risk"
	"nacre/internal/term"
)

// show indents every line of an action and none of its own, so that an action cannot pass off one of its
// lines as nacre's verdict. The lines of a diff each have their mark.
func show(out *term.Output, assessments []gate.Assessment) {
	if assessments[0].IsUnaskedStep {
		showStep(out, assessments[0])
		return
	}
	for i, assessed := range assessments {
		if out.IsTerminal() {
			out.Line()
		}
		if len(assessments) > 1 {
			out.Line(term.Bold.Text(fmt.Sprintf("[%d]", i+1)))
		}
		text := assessed.Action.String()
		for line := range strings.SplitSeq(text, "\n") {
			out.Line(term.Plain.Text("  "), term.Command.Span(safetext.Exact(line)))
		}
		if assessed.Diff != "" {
			out.Diff(assessed.Diff)
		}
		if out.IsTerminal() {
			out.Line()
			warnIfLong(out, text+assessed.Diff)
		}
		showVerdict(out, assessed)
	}
}

func warnIfLong(out *term.Output, text string) {
	const rowsBelow = 6 // for the verdict and the question
	lines := strings.Count(text, "\n") + 1
	if columns, rows := out.Size(); lines+len(text)/columns > rows-rowsBelow {
		size := fmt.Sprintf("%s, %d characters", amount.Of(lines, "line"), len(text))
		out.Line(term.Caution.Text("! it is long (" + size + "): scroll up to read it all"))
	}
}

// showInFull shows the actions with line numbers, and every path that they are known to change.
func showInFull(out *term.Output, assessments []gate.Assessment) {
	const mostListed = 200
	for i, assessed := range assessments {
		if len(assessments) > 1 {
			out.Line(term.Bold.Text(fmt.Sprintf("[%d]", i+1)))
		}
		for n, line := range strings.Split(assessed.Action.String(), "\n") {
			out.Line(term.Dim.Text(fmt.Sprintf("%4d  ", n+1)), term.Command.Span(safetext.Exact(line)))
		}
		targets := assessed.Risk.Targets
		for _, target := range targets[:min(len(targets), mostListed)] {
			out.Line(term.Dim.Text("      changes "), term.Plain.Span(safetext.Name(assessed.Places.Name(target.Path))))
		}
		if len(targets) > mostListed {
			out.Line(term.Dim.Text(fmt.Sprintf("      and %d more", len(targets)-mostListed)))
		}
	}
}

func levelSpan(level risk.Level) term.Span {
	styles := [...]term.Style{
		risk.ReadOnly: term.Good, risk.Writes: term.Good, risk.Unknown: term.Caution, risk.Risky: term.Bad,
	}
	return styles[level].Text(level.String())
}

const onlyMentioned = "the command was picked out of the model's prose, which may only mention it"

func showVerdict(out *term.Output, assessed gate.Assessment) {
	if assessed.RunsConfined {
		out.Paragraph(levelSpan(assessed.Risk.Level), term.Dim.Text(", so it runs confined"))
		return
	}
	reasons := term.Dim
	if assessed.Risk.Level >= risk.Unknown {
		reasons = term.Plain
	}
	out.Paragraph(levelSpan(assessed.Risk.Level), reasons.Line(": "+strings.Join(assessed.Reasons(), "; ")))
	if outlook := outlook(assessed); outlook != "" {
		out.Paragraph(term.Plain.Line(outlook))
	}
	showGaps(out, assessed)
	if note := confinementNote(assessed); note != "" {
		out.Paragraph(term.Dim.Line(note))
	}
	showCaveats(out, assessed)
}

// showCaveats says why an action may not work as it reads.
func showCaveats(out *term.Output, assessed gate.Assessment) {
	switch {
	case len(assessed.Blanks) > 0:
		blanks := strings.Join(assessed.Blanks, ", ")
		out.Paragraph(term.Caution.Line("! placeholder to fill in: " + blanks + "; edit the command first"))
	case assessed.Blocked != "":
		out.Paragraph(term.Bad.Line("! cannot run: " + assessed.Blocked))
	}
	if assessed.FromProse {
		out.Paragraph(term.Caution.Text("! " + onlyMentioned))
	}
	if len(assessed.Missing) > 0 {
		out.Paragraph(term.Caution.Line("! " + notInstalled(assessed.Missing)))
	}
	if assessed.LosesShellChanges {
		out.Paragraph(term.Dim.Text("note: it runs in a shell of its own, " +
			"so a cd, export or alias will not persist in yours; see `nacre init`"))
	}
}

func notInstalled(programs []string) string { return "not installed: " + strings.Join(programs, ", ") }

// outlook says what the action will do to files, and whether that can be taken back.
func outlook(assessed gate.Assessment) string {
	effect, promise := assessed.Risk.Effect, undoPromise(assessed)
	if effect == "" || promise == "" {
		return effect + promise
	}
	return effect + "; " + promise
}

func undoPromise(assessed gate.Assessment) string {
	coverage, judged := assessed.Coverage, assessed.Risk
	held := " (" + amount.Files(coverage.Files, coverage.Bytes) + ")"
	mayLeaveWatched := len(judged.Watch) > 0 && (judged.Level != risk.Writes || judged.Vouched)
	isUnwatched := func(target change.Target) bool { return !change.Within(target.Path, judged.Watch...) }
	switch {
	case !assessed.ChangesFiles() && !judged.Lasting:
		return ""
	case !assessed.ChangesFiles(), !coverage.Complete() && coverage.Files == 0:
		return "cannot be undone"
	case !coverage.Complete():
		return "undo covers only part of what it may change" + held
	case mayLeaveWatched && slices.ContainsFunc(judged.Targets, isUnwatched):
		return "undo covers only the paths that it names and " + assessed.Places.NameFolders(judged.Watch) + held
	case mayLeaveWatched:
		return "undo covers only " + assessed.Places.NameFolders(judged.Watch) + held
	case judged.Escapes:
		return "undo covers only the files that it has changed by its end"
	case judged.Lasting:
		return "undo covers only the files, where you may write them"
	}
	return "can be undone"
}

func showGaps(out *term.Output, assessed gate.Assessment) {
	for _, gap := range assessed.Coverage.Gaps {
		out.Paragraph(term.Caution.Line("! not covered: " + gap.Describe(assessed.Places)))
	}
}
