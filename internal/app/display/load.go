package display

import (
	"context"
	"errors"
	"slices"

	"nacre/internal/agent"
	"nacre/internal/agent/attach"
	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/term"
)

// ApproveLoad is for the parts of a message that is about to be sent. mentioned are the files among them that
// were named with @, which the user has yet to hear of.
func (d Display) ApproveLoad(
	ctx context.Context, a *agent.Agent, conversation *agent.Conversation,
	parts []message.Part, mentioned []attach.File,
) error {
	if len(mentioned) > 0 {
		d.Streams.Notice("attached " + attach.Describe(mentioned))
		d.NoteDeparture(ctx, a.Client, Departure{Files: mentioned})
	}
	return d.approveCost(ctx, a, conversation, parts)
}

// approveCost says what several files or a folder will cost, and asks first if they come to more than
// ConfirmTokens. It marks them to be outlined if the user prefers that. With nobody to ask, a folder is
// outlined and files go whole. Of what cannot go whole in any case, the agent itself tells.
func (d Display) approveCost(
	ctx context.Context, a *agent.Agent, conversation *agent.Conversation, parts []message.Part,
) error {
	isNamed := func(part message.Part) bool { return part.Input != nil && part.Input.Name != attach.PipedName }
	inFolder := func(part message.Part) bool { return part.Input != nil && part.Input.IsFolder() }
	if !slices.ContainsFunc(parts, isNamed) {
		return nil
	}
	load := a.Weigh(ctx, conversation, parts)
	isOver := d.ConfirmTokens > 0 && load.Tokens > d.ConfirmTokens
	hasFolder := slices.ContainsFunc(parts, inFolder)
	if !load.Fits || (load.Files == 1 && !hasFolder && !isOver) {
		return nil
	}
	what := amount.Of(load.Files, "file") + ": " + a.Quote(ctx, load.Tokens)
	terminal := d.Streams.Terminal()
	switch {
	case isOver && terminal != nil:
		return askAboutLoad(ctx, terminal, what, parts)
	case isOver && hasFolder:
		d.Streams.Notice(what + ", which is over limits.confirm_tokens, and there is no terminal to ask on")
		markForOutline(parts, inFolder)
	default:
		d.Streams.Notice("attaching " + what)
	}
	return nil
}

func askAboutLoad(ctx context.Context, terminal *term.Terminal, what string, parts []message.Part) error {
	outline := term.Choice{Key: "o", Word: "outline"}
	terminal.Paragraph(term.Caution.Line(what + ". With an outline, the model reads only what it needs."))
	choice, err := terminal.Choose(ctx, "Send it all?", term.No, term.Yes, outline, term.No)
	switch {
	case err != nil:
		return err
	case choice == term.No:
		return problem.WithStatus(errors.New("nothing was sent"), problem.StatusNotRun)
	case choice == outline:
		markForOutline(parts, func(part message.Part) bool { return part.Input != nil })
	}
	return nil
}

func markForOutline(parts []message.Part, wanted func(message.Part) bool) {
	for _, part := range parts {
		if wanted(part) {
			part.Input.IsLarge = true
		}
	}
}
