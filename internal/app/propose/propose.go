// Package propose gets commands from a model: for a task, after a request for a change, and after a
// failure. It shows what the model says around them; the commands go to the gate.
package propose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nacre/internal/agent"
	"nacre/internal/app/display"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/message"
	"nacre/internal/session"
	"nacre/internal/sh/script"
	"nacre/internal/term"
)

// Proposer is the conversation about one task, and about those before it.
type Proposer struct {
	Agent        *agent.Agent
	Conversation *agent.Conversation
	Gate         *gate.Gate
	Display      display.Display
	// Terse is for a caller that wants the command and nothing else: the model's words are shown
	// only if it has set no command apart, and it gets no second chance.
	Terse bool
	// HidesStatus keeps exit statuses from the model.
	HidesStatus bool
	// Steps is nil unless the commands are the steps of a task.
	Steps *Steps
}

// Request is a task as the model is given it.
type Request struct {
	Task        string
	Restatement string // optional
	Attachments []message.Part
	Situation   Situation // optional; if it has Failed, it is the task
	Project     string    // optional; a description of where the task is
}

// message returns what asks the model for the first command or step.
func (p *Proposer) message(r Request) message.Message {
	prompt := taskPrompt(r.Task, r.Restatement, p.format())
	if r.Situation.Failed {
		prompt = strings.TrimSpace(r.Task + "\n" + repairPrompt)
	}
	text := r.Project + r.Situation.describe(!p.HidesStatus) + "\n" + prompt
	m := message.FromUser(strings.TrimLeft(text, "\n"), r.Attachments...)
	m.Typed = r.Task
	m.FromNacre = r.Task == ""
	m.Local = r.Project != ""
	return m
}

// Proposal is one command or more, or else calls of tools, with the model's words about them.
type Proposal struct {
	Commands []string
	Calls    []message.Call
	Prose    string
	// FromProse is set if the command was picked out of the prose, which may only mention it.
	FromProse bool
}

// Offer returns the proposal for the gate. given is the user's own words.
func (p Proposal) Offer(given string) gate.Offer {
	return gate.Offer{Actions: gate.Commands(p.Commands...), Given: given, FromProse: p.FromProse}
}

// Without returns the proposal without the commands that have failed, and an error if none is left.
func (p Proposal) Without(shell *script.Shell, failed []string) (Proposal, error) {
	p.Commands = slices.DeleteFunc(slices.Clone(p.Commands), func(command string) bool {
		return slices.ContainsFunc(failed, func(earlier string) bool { return shell.Same(command, earlier) })
	})
	if len(p.Commands) == 0 {
		return p, problem.WithHint(errors.New("stopped: the model repeated a command that has already failed"),
			hint.Format("say more about what you want, or try another model with %s", hint.ChooseModel{}))
	}
	return p, nil
}

// Restate returns the task reworded precisely for this system, or "" if the model gave no wording.
// It is not shown, and leaves no trace in the conversation.
func (p *Proposer) Restate(ctx context.Context, request Request) (string, error) {
	view := p.Display.Begin(ctx, nil, "Reading the task")
	defer view.End()
	place := Situation{Dir: request.Situation.Dir}
	question := message.FromUser(place.describe(false)+restatePrompt(request.Task), request.Attachments...)
	answer, err := p.Agent.Turn(ctx, p.Conversation.Aside(), question, view)
	if errors.Is(err, agent.ErrIncomplete) {
		return "", nil
	}
	_, prose := splitBlocks(answer.Text)
	return prose, err
}

// Pending is a request for a command that is under way, with nothing shown yet.
type Pending struct {
	proposer *Proposer
	request  Request
	*agent.Early
}

// Begin asks for a command in the background. The caller must Finish or Abandon the result.
func (p *Proposer) Begin(ctx context.Context, request Request) Pending {
	return Pending{p, request, p.Agent.Begin(ctx, p.Conversation, p.message(request), p.options())}
}

// Finish shows the reply and returns its commands.
func (p Pending) Finish(ctx context.Context) (Proposal, error) {
	return p.proposer.first(ctx, p.request, p.Attend)
}

// Ask is Begin and Finish at once.
func (p *Proposer) Ask(ctx context.Context, request Request) (Proposal, error) {
	return p.first(ctx, request, p.turn(ctx, p.message(request), p.options()))
}

func (p *Proposer) first(ctx context.Context, request Request, get turn) (Proposal, error) {
	proposal, err := p.propose(ctx, "Thinking", request.Task, get)
	if err == nil && request.Situation.Failed {
		p.recordRepair(proposal)
	}
	return proposal, err
}

func (p *Proposer) recordRepair(proposal Proposal) {
	if len(proposal.Commands) > 0 {
		p.Agent.Record.Write(session.Entry{Type: session.Repair, Text: proposal.Prose, Command: proposal.Commands[0]})
	}
}

// turn gets one answer for a listener.
type turn func(agent.Listener) (agent.Answer, error)

func (p *Proposer) turn(ctx context.Context, input message.Message, options agent.Options) turn {
	return func(listener agent.Listener) (agent.Answer, error) {
		return p.Agent.TurnWith(ctx, p.Conversation, input, listener, options)
	}
}

// flaw is what is wrong with a proposal.
type flaw struct {
	cause string
	fatal bool // it must not be offered; otherwise the gate's warning is enough
}

// propose gives the model one chance to mend a command that does not parse or calls a missing program.
func (p *Proposer) propose(ctx context.Context, label, given string, first turn) (Proposal, error) {
	proposal, found, err := p.read(ctx, label, given, first)
	if err == nil && found.cause != "" && !p.Terse {
		p.Display.Streams.Notice(found.cause + "; asking the model to mend it")
		mend := p.turn(ctx, message.FromNacre(mendPrompt(found.cause)), p.options())
		mended, stillFound, mendErr := p.read(ctx, "Mending", given, mend)
		// If the model has nothing better, a command that only lacks a program is still worth seeing.
		isUsable := mendErr == nil && !stillFound.fatal
		if isUsable || found.fatal || ctx.Err() != nil {
			proposal, found = mended, stillFound
			err = mendErr
		}
	}
	if err == nil && found.fatal {
		err = problem.WithHint(errors.New("no command is offered: "+found.cause), retryHint())
	}
	return proposal, err
}

// ErrNoCommand reports a reply that was only words. They are the proposal's Prose, and have been shown.
var ErrNoCommand = errors.New("the model answered without a command")

func retryHint() hint.Hint {
	return hint.Format("word the task differently, or try another model with %s", hint.ChooseModel{})
}

// read shows one reply, and takes the commands from it if it ended normally.
func (p *Proposer) read(ctx context.Context, label, given string, get turn) (Proposal, flaw, error) {
	out := p.Display.Streams.Err
	if p.Terse {
		out = nil
	}
	view := p.Display.Begin(ctx, out, label)
	filter := &proseOnly{Listener: view}
	answer, err := get(filter)
	var (
		proposal Proposal
		unclosed bool
	)
	if err == nil {
		proposal, unclosed = p.stepIn(ctx, answer)
	}
	onlyTalk := err == nil && !unclosed && len(proposal.Commands) == 0
	finishErr := filter.finish(onlyTalk)
	view.End()
	if onlyTalk {
		proposal.Prose = strings.TrimSpace(answer.Text)
	}
	switch {
	case p.Terse && (onlyTalk || proposal.FromProse):
		p.Display.Streams.Err.Paragraph(term.Plain.Text(strings.TrimSpace(answer.Text)))
	case onlyTalk:
		p.reportRestored(answer.Text)
	case !p.Terse:
		p.reportRestored(proposal.Prose)
	}

	switch {
	case err != nil || finishErr != nil:
		return Proposal{}, flaw{}, cmp.Or(err, finishErr)
	case unclosed:
		return proposal, flaw{"the reply ends inside its code block", true}, nil
	case len(proposal.Calls) > 0:
		return proposal, flaw{}, nil
	case onlyTalk:
		return proposal, flaw{}, problem.WithHint(ErrNoCommand, retryHint())
	}
	found := p.check(ctx, &proposal, given)
	return proposal, found, context.Cause(ctx)
}

// check returns the flaw of a proposal that has no sound command. One that has keeps only the
// commands that parse. A command with blanks counts as sound, since only the user can fill them.
func (p *Proposer) check(ctx context.Context, proposal *Proposal, given string) flaw {
	var (
		parsed []string
		found  flaw
		sound  bool
	)
	for _, command := range proposal.Commands {
		switch report := p.Gate.Shell().Inspect(ctx, command); {
		case p.Agent.Masker.Damaged(command) != "":
			found = flaw{"the command has a placeholder that was cut short, " + p.Agent.Masker.Damaged(command), true}
		case len(p.Gate.Shell().Blanks(command, given)) > 0, report.Syntax == nil && len(report.Missing) == 0:
			parsed = append(parsed, command)
			sound = true
		case report.Syntax == nil:
			parsed = append(parsed, command)
			missing := strings.Join(report.Missing, " and ")
			found = flaw{cause: "the command needs " + missing + ", which is not installed"}
		case found.cause == "":
			found = flaw{fmt.Sprintf("the command does not parse (%v)", report.Syntax), true}
		}
	}
	proposal.Commands = parsed
	if sound {
		return flaw{}
	}
	return found
}
