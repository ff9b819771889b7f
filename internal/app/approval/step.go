package approval

import (
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/base/safetext"
	"nacre/internal/gate"
	"nacre/internal/term"
)

// showStep gives a step that nobody is asked about as few lines as it has, so that a long task reads at a glance.
func showStep(out *term.Output, assessed gate.Assessment) {
	mark := term.Accent.Text("▸ ")
	for line := range strings.SplitSeq(assessed.Action.String(), "\n") {
		out.Line(mark, term.Command.Span(safetext.Exact(line)))
		mark = term.Plain.Text("  ")
	}
	showDiff(out, assessed.Diff)
	showGaps(out, assessed)
	showCaveats(out, assessed)
}

// showDiff leaves out the two lines that name the file, and on a terminal the end of a long diff.
func showDiff(out *term.Output, diff string) {
	const mostLines = 24
	start := strings.Index(diff, "\n@@")
	if start < 0 {
		return
	}
	lines := slices.Collect(strings.Lines(diff[start+1:]))
	if len(lines) <= mostLines || !out.IsTerminal() {
		out.Diff(strings.Join(lines, ""))
		return
	}
	out.Diff(strings.Join(lines[:mostLines-1], ""))
	more := amount.Of(len(lines)-mostLines+1, "more line")
	out.Line(term.Dim.Text("… " + more + "; nacre undo --diff with the step's ID shows them"))
}

// stepSummary says what a step of a task changed, and the ID that undoes that step alone.
func stepSummary(result gate.Result) string {
	record := result.Changes.Record
	changed := result.Outcome.Changed
	if changed == "" || len(record.Git) > 0 {
		changed = record.Summary()
	}
	return strings.TrimPrefix(changed+" · step "+record.ID, " · ")
}
