package task

import (
	"context"
	"errors"
	"strings"

	"nacre/internal/app/propose"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/message"
	"nacre/internal/tools/files"
)

// resume takes up what an earlier run of the task knew, and asks for the next step. allowed is the user's consent.
func (r *run) resume(ctx context.Context, allowed bool) (propose.Proposal, error) {
	if !allowed {
		cause := errors.New("the task cannot go on without its files and output being sent")
		return propose.Proposal{}, ended{Refused, problem.With(cause, "--yes allows that", problem.StatusNotRun)}
	}
	for _, m := range r.Conversation.Messages[r.Earlier.Start:] {
		r.gate.Grant(m.Typed)
		for _, call := range m.Calls() {
			r.proposer.Steps.Called = true
			if path := argumentsOf(call).Path; path != "" && call.Name != files.Searching {
				r.gate.NoteReadBefore(string(path), r.Earlier.Ended)
			}
		}
	}
	if status := r.Earlier.Status; status != nil {
		r.last = gate.Outcome{Decision: gate.Run, Status: *status}
	}
	// This also settles a step that a kill cut short, before another changes the same files.
	_, changes, err := r.changes(ctx)
	if err != nil {
		return propose.Proposal{}, err
	}
	var text strings.Builder
	text.WriteString(r.Request.Project + "Working directory: " + r.Request.Situation.Dir + "\n")
	if len(changes) > 0 {
		text.WriteString("So far the task has " + describe(changes) + ".\n")
	}
	if r.Request.Task == "" {
		text.WriteString("Go on with the task. A step that has no result may have been done in part.")
	} else {
		text.WriteString("Go on. The user now says: " + r.Request.Task)
	}
	input := message.FromUser(text.String(), r.Request.Attachments...)
	input.Typed = r.Request.Task
	input.FromNacre = r.Request.Task == ""
	input.Local = true
	return r.after(input)(ctx)
}
