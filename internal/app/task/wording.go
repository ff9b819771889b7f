package task

import (
	"context"
	"errors"
	"io"

	"nacre/internal/app/propose"
	"nacre/internal/session"
	"nacre/internal/term"
)

var (
	editWording = term.Choice{Key: "e", Word: "edit"}
	ownWording  = term.Choice{Key: "o", Word: "original"}
)

// agree settles the wording of the task, and returns the request for its command. That request is
// made while the user reads the restatement, so accepting it costs no wait.
func (t Task) agree(ctx context.Context) (propose.Pending, error) {
	request := t.Request
	if !t.Enhance || t.Mode == Print || t.Dialogue.Gate.AutoRuns() || t.Streams.Terminal() == nil {
		return t.Proposer.Begin(ctx, request), nil
	}
	var err error
	if request.Restatement, err = t.Proposer.Restate(ctx, request); err != nil {
		return propose.Pending{}, err
	}
	pending := t.Proposer.Begin(ctx, request)
	if request.Restatement == "" {
		return pending, nil
	}
	t.Record.Write(session.Entry{Type: session.Restatement, Text: request.Restatement})

	terminal := t.Streams.Terminal()
	terminal.Hang([]term.Span{term.Bold.Text("Task: ")}, term.Plain.Text(request.Restatement))
	choice, err := terminal.Choose(ctx, "Is that right?", term.Yes, term.Yes, term.No, editWording, ownWording)
	if err == nil && choice == term.Yes {
		t.Record.Write(session.Entry{Type: session.Decision, Decision: "accept-wording"})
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
		t.Record.Write(session.Entry{Type: session.Decision, Decision: "decline-wording"})
		return pending, errNotRun
	}
	t.Record.Write(session.Entry{Type: session.Decision, Decision: choice.Word + "-wording", Text: request.Task})
	request.Restatement = ""
	return t.Proposer.Begin(ctx, request), nil
}
