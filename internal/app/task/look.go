package task

import (
	"context"
	"strconv"

	"nacre/internal/gate"
	"nacre/internal/term"
)

// mayRunUnasked is false with no terminal and no --yes, when nothing runs.
func (r *run) mayRunUnasked() bool { return r.gate.AutoRuns() || r.streams.Terminal() != nil }

// look runs a command that only looks. The line of a quiet one comes at its end, so that it can say how that was.
func (r *run) look(ctx context.Context, command gate.Command, quiet bool) (gate.Outcome, error) {
	if !quiet {
		r.showLook(command.Source, "")
		return r.gate.Look(ctx, command, r.given(), false)
	}
	stop := r.streams.Err.Spin(command.Source)
	outcome, err := r.gate.Look(ctx, command, r.given(), true)
	stop()
	var ending string
	switch {
	case outcome.TimedOut:
		ending = "timed out"
	case outcome.Interrupted:
		ending = "interrupted"
	case outcome.Status != 0:
		ending = "exit status " + strconv.Itoa(outcome.Status)
	}
	r.showLook(command.Source, ending)
	return outcome, err
}

// showLook gives a step that changes nothing its one line, with how it ended unless that is "".
func (r *run) showLook(step, ending string) {
	r.justRestated = false
	out := r.streams.Err
	line := []term.Span{term.Dim.Text("• "), term.Dim.Line(step)}
	var tail []term.Span
	if ending != "" {
		tail = []term.Span{term.Dim.Text(" · "), term.Dim.Line(ending)}
	}
	if !out.IsTerminal() {
		out.Line(append(line, tail...)...)
		return
	}
	columns, _ := out.Size()
	line = term.Clip(line, max(columns-len(" · ")-len(ending), columns/2), "…")
	out.Line(term.Clip(append(line, tail...), columns, "…")...)
}
