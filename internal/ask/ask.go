// Package ask is the front end for one question and its answer.
package ask

import (
	"cmp"
	"context"
	"errors"
	"time"

	"nacre/internal/agent"
	"nacre/internal/amount"
	"nacre/internal/attach"
	"nacre/internal/display"
	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/problem"
	"nacre/internal/secret"
	"nacre/internal/term"
)

// Asker answers questions on standard output.
type Asker struct {
	Agent        *agent.Agent
	Conversation *agent.Conversation
	Display      display.Display
}

// NoteDepartures tells the user of attachments that are about to leave this machine: files, and if
// the conversation has moved to another provider, those already in it.
func (a Asker) NoteDepartures(files []attach.File, moved bool) {
	destination := a.Agent.Client.Destination()
	if destination == "" {
		return
	}
	note := func(what string) {
		a.Display.Streams.Notice("sending " + what + " off this machine, to " + destination)
	}
	if count := message.CountAttachments(a.Conversation.Messages); moved && count > 0 {
		note("the conversation's " + amount.Of(count, "attachment"))
	}
	if len(files) > 0 {
		note(attach.Describe(files))
	}
}

// Text writes the answer to question as it arrives.
func (a Asker) Text(ctx context.Context, question message.Message) error {
	out := a.Display.Streams.Out
	// A file or a pipe cannot take back text that turns out to have been reasoning.
	if !out.IsTerminal() && a.Agent.Client.ThinksUnannounced() {
		answer, err := a.turn(ctx, question, nil)
		view := a.Display.Begin(ctx, out, "")
		writeErr := view.Part(message.Text(a.Agent.Masker.Restore(answer.Text)))
		view.End()
		return cmp.Or(err, writeErr, a.checkRestored(answer))
	}
	started := time.Now()
	answer, err := a.turn(ctx, question, out)
	if err == nil && a.Display.ShowsUsage() {
		model, _ := llm.FindModel(a.Agent.Client.CachedModels(), a.Agent.Client.Model)
		a.Display.Footer(display.NewBill(answer.Usage, time.Since(started), model.Price))
	}
	return cmp.Or(out.Err(), err, a.checkRestored(answer))
}

func (a Asker) turn(ctx context.Context, question message.Message, out *term.Output) (agent.Answer, error) {
	view := a.Display.Begin(ctx, out, "Thinking")
	defer view.End()
	return a.Agent.Turn(ctx, a.Conversation, question, view)
}

// checkRestored keeps a file with a placeholder where a secret should be from passing as whole.
func (a Asker) checkRestored(answer agent.Answer) error {
	left := secret.Placeholders(a.Agent.Masker.Restore(answer.Text))
	if len(left) == 0 || a.Display.Streams.Out.IsTerminal() {
		return nil
	}
	return problem.WithHint(errors.New("the answer holds "+left[0]+", a placeholder whose secret was not put back"),
		"replace it yourself; nacre restores only secrets that it has seen in this run, and never into a new link")
}
