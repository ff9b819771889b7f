package shell

import (
	"context"
	"errors"
	"io"

	"nacre/internal/app/propose"
	"nacre/internal/base/safetext"
	"nacre/internal/gate"
	"nacre/internal/sh/live"
	"nacre/internal/term"
)

// helpInside takes a question about what a running program shows, such as ssh or a REPL, and types the
// answer's command at its prompt. nacre knows nothing of that place, so the user's Enter is the only approval.
func (a *assistant) helpInside(ctx context.Context, inside *live.Inside) error {
	workspace := a.lastWorkspace
	if len(inside.Environ) > 0 {
		workspace.Environ = inside.Environ
	}
	gate.HoldSecrets(a.Masker, workspace)
	if a.agent == nil {
		var err error
		if a.agent, err = a.Connector.Connect(ctx, workspace, a.role); err != nil {
			return err
		}
	}
	destination := "the model"
	if remote := a.agent.Client.PossibleDestinations(ctx); remote != "" {
		destination = remote + ", with secrets masked"
	}
	a.say("Your question and the end of this screen go to " + destination + ". Enter alone goes back.")
	question, err := a.terminal.Ask(ctx, term.Accent.Text("ask › "))
	if errors.Is(err, io.EOF) || (err == nil && question == "") {
		return nil
	} else if err != nil {
		return err
	}
	proposer := propose.Proposer{Agent: a.agent, Display: a.Display}
	command, err := proposer.ForScreen(ctx, propose.Screen{
		Command: inside.Command, Text: inside.Screen(a.Masker.Outgoing), Question: question,
	})
	if err != nil || command == "" {
		return err
	}
	const unchecked = "! not checked against that machine or program, and cannot be undone"
	if !safetext.Hides(command) && a.session.TypeInside(inside, command) {
		a.terminal.Paragraph(term.Caution.Text(unchecked + "; Enter runs it"))
		return nil
	}
	a.terminal.Line(term.Command.Span(safetext.Exact(command)))
	a.terminal.Paragraph(term.Caution.Text(unchecked + "; it is not typed, since part of it could run unread"))
	return nil
}
