// Package ask is the front end for one question and its answer.
package ask

import (
	"cmp"
	"context"

	"nacre/internal/agent"
	"nacre/internal/agent/research"
	"nacre/internal/app/display"
	"nacre/internal/message"
	"nacre/internal/term"
	"nacre/internal/tools"
)

// Asker answers questions on standard output.
type Asker struct {
	Agent        *agent.Agent
	Conversation *agent.Conversation
	Display      display.Display
	Tools        tools.Registry
	Research     research.Policy
	Format       Format
}

// Text writes the answer to question as it arrives, unless only a part of it is wanted.
func (a Asker) Text(ctx context.Context, question message.Message) error {
	out := a.Display.Streams.Out
	if a.Format != (Format{}) {
		return a.writeFormatted(ctx, question)
	}
	// A file or a pipe cannot take back text that turns out to have been reasoning.
	if !out.IsTerminal() && a.Agent.Client.ThinksUnannounced() {
		answer, err := a.turn(ctx, question, nil)
		view := a.Display.Begin(ctx, out, "")
		writeErr := view.Part(message.Text(a.Agent.Masker.Restore(answer.Text)))
		view.End()
		return cmp.Or(err, writeErr, a.checkRestored(answer))
	}
	answer, err := a.turn(ctx, question, out)
	if err == nil && a.Display.ShowsUsage() {
		a.Display.Footer(display.NewBill(answer.Usage, answer.Elapsed, a.Agent.Accounts.Prices.Cached(a.Agent.Client)))
	}
	return cmp.Or(out.Err(), err, a.checkRestored(answer))
}

func (a Asker) turn(ctx context.Context, question message.Message, out *term.Output) (research.Answer, error) {
	view := a.Display.Begin(ctx, out, "Thinking")
	defer view.End()
	answerer := research.Answerer{Agent: a.Agent, Tools: a.Tools, Policy: a.Research}
	answer, err := answerer.Turn(ctx, a.Conversation, question, view)
	view.Cite(answer.Backing)
	return answer, err
}

// checkRestored keeps an answer with a placeholder where a secret should be from passing as whole.
func (a Asker) checkRestored(answer research.Answer) error {
	return a.Agent.ReportRestored(answer.Text, a.Display.Streams.Notice)
}
