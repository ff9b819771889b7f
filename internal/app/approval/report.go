package approval

import (
	"fmt"
	"strconv"

	"nacre/internal/base/hint"
	"nacre/internal/gate"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/term"
)

// Present implements [gate.Observer]. The offer is shown where the question will be asked.
func (u user) Present(assessments []gate.Assessment, stale bool) {
	if stale {
		u.streams.Notice("files have changed since that was shown, and so has what the command would do")
	}
	out := u.streams.Err
	if terminal := u.streams.Terminal(); terminal != nil {
		out = terminal.Output
	}
	show(out, assessments)
}

// Working implements [gate.Observer] with a spinner.
func (u user) Working(stage gate.Stage, progress *checkpoint.Progress) (stop func()) {
	labels := [...]string{
		gate.Surveying:     "Seeing what undo can cover",
		gate.Checkpointing: "Taking a checkpoint",
		gate.Comparing:     "Recording what it changed",
		gate.Previewing:    "Trying it in a sandbox",
	}
	return u.streams.Err.SpinLive(progress.Labelled(labels[stage]))
}

// Protected implements [gate.Observer]. It says whatever the user has yet to hear of undo's limits.
func (u user) Protected(protection *gate.Protection) {
	switch {
	case protection.Failure != nil:
		u.streams.Report(protection.Failure)
	case protection.Own && protection.Limited():
		u.streams.Notice(outlook(protection.Assessment))
		showGaps(u.streams.Err, protection.Assessment)
	case protection.Shortfall != gate.NoShortfall:
		showGaps(u.streams.Err, protection.Assessment)
	}
}

const unforeseen = "it deleted what was not forecast: "

// Finished implements [gate.Observer].
func (u user) Finished(result gate.Result) {
	changes := result.Changes
	u.reportFailure(changes)
	undo := u.streams.Word(hint.Format("%s", hint.Undo{ID: changes.Record.ID}))
	promise := u.options.Undo.Promise(changes.Record, undo)
	if result.Own {
		u.reportOwn(result, promise)
		return
	}
	out := u.streams.Err
	var ending []term.Span
	if result.Outcome.Ran() && u.streams.Out.Lost() == nil {
		ending = u.ending(result.Outcome)
	}
	if ending != nil && result.Outcome.Confined {
		ending = append(ending, term.Dim.Text(" · confined"))
	}
	if changes.Record.Task != "" { // the task's own promise comes at its end
		promise = nil
		if ending != nil {
			ending = append(ending, term.Dim.Text(" · "))
		}
		ending = append(ending, term.Dim.Line(stepSummary(result)))
	}
	if ending != nil {
		out.Line(ending...)
	}
	for _, refusal := range refusalLines(result) {
		out.Paragraph(term.Caution.Line("! " + refusal))
	}
	if changes.Unforeseen != "" {
		out.Paragraph(term.Caution.Line("! " + unforeseen + changes.Unforeseen))
	}
	for _, line := range promise {
		out.Paragraph(term.Dim.Line(line))
	}
}

func (u user) reportFailure(changes gate.Changes) {
	if changes.Failure != nil {
		u.streams.Notice(fmt.Sprintf(
			"what it changed could not be recorded (%v); `nacre undo` will compare the files when you run it",
			changes.Failure))
	}
}

// reportOwn adds only notices to the output of the user's own command.
func (u user) reportOwn(result gate.Result, promise []string) {
	changes := result.Changes
	for _, refusal := range refusalLines(result) {
		u.streams.Notice(refusal)
	}
	if flags := leaveFor(result.Refused, result.Places); flags != "" {
		u.streams.Notice("to allow that, add " + flags)
	}
	if changes.Unforeseen != "" && result.Outcome.Confined { // for which nothing is forecast
		u.streams.Notice("it deleted " + changes.Unforeseen)
	} else if changes.Unforeseen != "" {
		u.streams.Notice(unforeseen + changes.Unforeseen)
	}
	for _, line := range promise {
		u.streams.Notice(line)
	}
	if result.Outcome.Ran() && changes.Compared && changes.Record.ID == "" && !result.Outcome.Confined {
		u.streams.Notice("no file in the checkpoint changed, so there is nothing to undo for this command")
	}
}

// ending returns the line that says how an action ended, or nil if there is no need of one.
func (u user) ending(outcome gate.Outcome) []term.Span {
	status := "exit status " + strconv.Itoa(outcome.Status)
	switch {
	case outcome.TimedOut:
		const advice = " and was stopped; --timeout SECS allows longer, and 0 for ever"
		return []term.Span{term.Bad.Text("✗ timed out"), term.Dim.Text(advice)}
	case outcome.Interrupted:
		return []term.Span{term.Bad.Text("✗ interrupted")}
	case outcome.AnsweredNo():
		return []term.Span{term.Plain.Text(status + ", which is how it says no")}
	case outcome.Status != 0:
		return []term.Span{term.Bad.Text("✗ " + status)}
	case u.policy.marksSuccess || outcome.Confined:
		return []term.Span{term.Good.Text("✓ done")}
	}
	return nil
}
