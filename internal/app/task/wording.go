package task

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"nacre/internal/app/propose"
	"nacre/internal/session"
	"nacre/internal/term"
)

var (
	editWording = term.Choice{Key: "e", Word: "edit"}
	ownWording  = term.Choice{Key: "o", Word: "original"}
)

// agree has the model restate the task in a request of its own, and settles the wording with the user. It returns
// the request for the first step, which is made while the user reads, so that accepting costs no wait.
func (r *run) agree(ctx context.Context) (propose.Pending, error) {
	request := r.Request
	var err error
	if request.Restatement, err = r.proposer.Restate(ctx, request); err != nil {
		return propose.Pending{}, err
	}
	pending := r.proposer.Begin(ctx, request)
	if request.Restatement == "" {
		return pending, nil
	}
	r.Agent.Record.Write(session.Entry{Type: session.Restatement, Text: request.Restatement})

	r.ownQuestions++
	r.isRestated = true
	terminal := r.streams.Terminal()
	terminal.Hang([]term.Span{term.Bold.Text("Task: ")}, term.Plain.Text(request.Restatement))
	choice, err := terminal.Choose(ctx, "Is that right?", term.Yes, term.Yes, term.No, editWording, ownWording)
	if err == nil && choice == term.Yes {
		r.Agent.Record.Write(session.Entry{Type: session.Decision, Decision: "accept-wording"})
		return pending, nil
	}
	pending.Abandon()
	if err == nil && choice == editWording {
		request.Task, err = terminal.Edit(ctx, "task › ", request.Restatement)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return pending, err
	}
	if choice == term.No || request.Task == "" {
		r.Agent.Record.Write(session.Entry{Type: session.Decision, Decision: "decline-wording"})
		return pending, ended{Refused, errNotRun}
	}
	r.Agent.Record.Write(session.Entry{Type: session.Decision, Decision: choice.Word + "-wording", Text: request.Task})
	r.gate.Grant(request.Task)
	request.Restatement = ""
	return r.proposer.Begin(ctx, request), nil
}

// noteWords keeps the opening of the model's first words, in which it is asked to restate the task.
func (r *run) noteWords(prose string) {
	r.justRestated = r.restatement == "" && prose != ""
	if r.justRestated {
		r.restatement, _, _ = strings.Cut(prose, "\n\n")
	}
}

// restate puts the task above the question about its first change, unless it stands there already.
func (r *run) restate() {
	terminal := r.streams.Terminal()
	if !r.isRestated && !r.justRestated && terminal != nil && !r.gate.AutoRuns() && r.Request.Task != "" {
		words := cmp.Or(r.Agent.Masker.Restore(r.restatement), r.Request.Task)
		terminal.Line()
		terminal.Hang([]term.Span{term.Bold.Text("Task: ")}, term.Plain.Line(words))
	}
	r.isRestated = true
}
