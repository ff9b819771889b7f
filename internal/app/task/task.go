// Package task carries out what the user asks for in plain words. It is the one loop behind `do`, ASK() in the
// shell and /do in the chat: the model proposes a step, the gate decides on it, and the model hears how it went,
// until it answers in words.
package task

import (
	"context"
	"errors"
	"slices"

	"nacre/internal/agent"
	"nacre/internal/agent/attach"
	"nacre/internal/app/approval"
	"nacre/internal/app/consent"
	"nacre/internal/app/display"
	"nacre/internal/app/propose"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/message"
	"nacre/internal/session"
	"nacre/internal/sh/host"
	"nacre/internal/term"
)

// Mode is how far a task goes.
type Mode int

// The modes.
const (
	Execute Mode = iota
	DryRun       // show the command and run nothing
	Print        // write only the command, to standard output
)

// Settings is how the user wants tasks carried out.
type Settings struct {
	// Enhance has the model restate the task in a request of its own, if there is somebody to approve that.
	Enhance bool
	// Summarize is unset to do without the answer. A command in a fenced block that succeeds then ends the task.
	Summarize bool
	// MaxRepairs is how many commands may follow a failure and fail too. It binds a model that calls tools only
	// with LimitsCalls, since to such a model a failing test is part of the work.
	MaxRepairs  int
	LimitsCalls bool
	MaxSteps    int
	MaxCost     float64 // in US dollars, or 0 for no limit

	Consent *consent.Answers
	// Consented lets the project go to any host without a question.
	Consented bool
}

// DefaultSteps is the usual MaxSteps.
const DefaultSteps = 30

// Task is one thing to do, with all that is needed to do it.
type Task struct {
	Request propose.Request
	Settings
	// Earlier is set if the task goes on from an earlier run, with which the Conversation ends.
	Earlier *session.TaskState
	// IsGuest is set in a conversation that is not `do`'s own, and InShell if that is in the user's running shell.
	IsGuest, InShell bool
	HidesStatus      bool
	// JSON writes the Report to standard output, in place of the answer.
	JSON bool

	// Mentions reads each @path in the task. It is nil if the words may not be the user's own.
	Mentions *attach.Reader

	Agent        *agent.Agent
	Conversation *agent.Conversation
	// Role follows nacre's own instructions in the system prompt.
	Role    message.Instructions
	Profile host.Profile
	Gate    *gate.Gate
	Display display.Display
}

// run is the state of a task that is under way.
type run struct {
	Task
	streams  *term.Streams
	gate     *gate.Gate // follows the user's shell from folder to folder
	scope    *gate.Task
	proposer *propose.Proposer
	meter    meter
	report   Report
	call     call
	// isAnswerHeld is set while the model's words are kept back, until it is known where they belong.
	isAnswerHeld bool

	// restatement is the model's first words. justRestated says that nothing has been shown since them, and
	// isRestated that they need not be shown again.
	restatement              string
	justRestated, isRestated bool
	// ownQuestions counts those that were not the gate's.
	ownQuestions int

	progress
}

// Run carries out the task, and handles Ctrl-C itself: ctx must outlast that. The error has the task's exit status.
// It is [propose.ErrNoCommand] if the model answered without taking any step.
func (t Task) Run(ctx context.Context) (Report, error) {
	r := t.begin()
	defer func(system message.Instructions) { t.Conversation.System = system }(t.Conversation.System)
	interrupts := watchInterrupts(ctx)
	defer interrupts.stop()

	err := r.follow(interrupts.next(), r.first)
	for r.maySteer(err) && interrupts.task.Err() == nil {
		instead, steerErr := r.askInstead(interrupts.task)
		if steerErr != nil || instead == "" {
			break
		}
		err = r.follow(interrupts.next(), r.steered(instead))
	}
	return r.end(ctx, err)
}

func (t Task) begin() *run {
	r := &run{Task: t, streams: t.Display.Streams}
	id := ""
	steps := &propose.Steps{Task: agent.Task{Start: len(t.Conversation.Messages)}}
	if t.Earlier != nil {
		id = t.Earlier.ID
		steps.Start = t.Earlier.Start
	}
	r.gate, r.scope = t.Gate.ForTask(id)
	r.gate.Grant(t.Request.Task)
	r.proposer = &propose.Proposer{
		Agent: t.Agent, Conversation: t.Conversation, Gate: r.gate, Display: t.Display,
		HidesStatus: t.HidesStatus, Steps: steps,
	}
	r.meter.before = len(t.Agent.Spent())
	r.Request.Situation.Dir = t.Gate.Workspace().Dir
	if situation := t.Request.Situation; situation.Failed {
		r.failures = []string{situation.Recent[len(situation.Recent)-1].Command}
	}
	return r
}

// asker gets the model's next proposal.
type asker func(context.Context) (propose.Proposal, error)

// follow is the loop. It ends with an error that says how, which for an answer is [propose.ErrNoCommand].
func (r *run) follow(ctx context.Context, ask asker) error {
	for {
		proposal, err := ask(ctx)
		if errors.Is(err, propose.ErrNoCommand) {
			r.report.Answer = proposal.Prose
		}
		if err != nil {
			return err
		}
		r.noteWords(proposal.Prose)
		if err := r.meter.check(ctx, r.Agent, r.MaxCost); err != nil {
			return err
		}
		if len(proposal.Calls) > 0 {
			ask, err = r.takeCalls(ctx, proposal.Calls)
		} else {
			ask, err = r.takeCommand(ctx, proposal)
		}
		r.proposer.Display.SetApart = true
		if err != nil {
			return err
		}
	}
}

// first settles what the model may see and do, and asks for the first step.
func (r *run) first(ctx context.Context) (propose.Proposal, error) {
	if err := r.attach(ctx); err != nil {
		return propose.Proposal{}, err
	}
	r.Agent.Record.Write(session.Entry{
		Type: session.Input, Text: r.Request.Task, Task: r.scope.ID, Dir: r.gate.Places().Dir,
	})
	isOneCommand := r.Request.Situation.Failed || (!r.Summarize && r.MaxRepairs == 0)
	allowed := false
	if !isOneCommand || r.Earlier != nil {
		var err error
		if allowed, err = r.consented(ctx); err != nil {
			return propose.Proposal{}, err
		}
		r.moveTo(r.gate.Sharing(allowed))
	}
	r.instruct(allowed)
	if allowed {
		r.scope.Bounded = true
		r.proposer.Steps.Tools = r.tools(ctx)
		r.Request.Project = r.picture(ctx)
	}
	r.meter.lookUpPrice(ctx, r.Agent)
	if r.Earlier != nil {
		return r.resume(ctx, allowed)
	}
	return r.propose(ctx)
}

// propose puts the task to the model, after its restatement if the user wants to approve one.
func (r *run) propose(ctx context.Context) (propose.Proposal, error) {
	if !r.Enhance || r.proposer.Terse || r.gate.AutoRuns() || r.streams.Terminal() == nil {
		return r.proposer.Ask(ctx, r.Request)
	}
	pending, err := r.agree(ctx)
	if err != nil {
		return propose.Proposal{}, err
	}
	return pending.Finish(ctx)
}

func (r *run) instruct(hasTools bool) {
	base := propose.SystemPrompt(r.Profile)
	switch {
	case hasTools:
		base = propose.StepsPrompt(r.Profile, r.InShell)
	case r.InShell:
		base = propose.ShellPrompt(r.Profile)
	}
	r.Conversation.System = r.Role.After(base)
}

// hasTools is false for a task that is one command and its repairs.
func (r *run) hasTools() bool { return r.scope.Bounded }

func (r *run) moveTo(next *gate.Gate) {
	r.gate = next
	r.proposer.Gate = next
}

// Show asks for the task as one command, and shows or prints that without running anything.
func (t Task) Show(ctx context.Context, dialogue *approval.Dialogue, mode Mode) error {
	r := t.begin()
	r.proposer.Terse = mode == Print
	if err := r.attach(ctx); err != nil {
		return err
	}
	r.Agent.Record.Write(session.Entry{Type: session.Input, Text: r.Request.Task})
	r.instruct(false)
	allowed, _ := r.standingConsent(r.Agent.Client.PossibleDestinations(ctx))
	if allowed && !r.Request.Situation.Failed {
		r.Request.Project = r.picture(ctx)
	}
	proposal, err := r.propose(ctx)
	if declined, isNamed := errors.AsType[ended](err); isNamed {
		return declined.cause
	} else if err != nil {
		return err
	}
	for _, call := range proposal.Calls { // a model may make one from habit, though it was given no tools
		if command := argumentsOf(call).Command; command != "" && !slices.Contains(proposal.Commands, command) {
			proposal.Commands = append(proposal.Commands, command)
		}
	}
	if len(proposal.Commands) == 0 {
		return problem.WithHint(propose.ErrNoCommand, "word the task as one command, or let it run")
	}
	if proposal, err = proposal.Without(r.gate.Shell(), r.failures); err != nil {
		return err
	}
	if mode == Print {
		return dialogue.Print(ctx, proposal.Offer(r.given()))
	}
	r.proposer.Report(gate.Outcome{})
	return dialogue.Show(ctx, proposal.Offer(r.given()))
}

// given returns the user's own words, or else the command that they want fixed.
func (r *run) given() string {
	if situation := r.Request.Situation; situation.Failed {
		return situation.Recent[len(situation.Recent)-1].Command
	}
	return r.Request.Task
}
