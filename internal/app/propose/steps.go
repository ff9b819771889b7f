package propose

import (
	"context"
	"slices"
	"strings"

	"nacre/internal/agent"
	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/sh/host"
	"nacre/internal/tools"
)

// Steps is what a Proposer keeps of a task whose steps it asks for.
type Steps struct {
	agent.Task
	// Tools is empty for a task that is one command and its repairs.
	Tools tools.Registry
	// Called is set once the model has called a tool. From then on its fences are only text.
	Called bool

	// afterSuccess is set while an answer is as likely as a command.
	afterSuccess bool
}

// HasCalled is false for nil.
func (s *Steps) HasCalled() bool { return s != nil && s.Called }

// StepsPrompt is SystemPrompt for a task of many steps. ownShell is set for the user's running shell.
func StepsPrompt(profile host.Profile, ownShell bool) string {
	howItRuns := inNewShell
	if ownShell {
		howItRuns = inOwnShell
	}
	return `You carry out the user's task on the system below, a step at a time: look, change, then check the result.
Do a simple task in one step. When it is done, answer briefly in words.
If it cannot or should not be done, call give_up.
A step that only looks runs unasked, and the user does not see its output, so put what they wanted in your answer.
A change may need their approval, and may run confined: with no network, and only the project to write in.
The task's exit status is that of your last command, so check a fix by running what failed again.
If you cannot call tools, give each step as one command in a fenced code block, and your answer with no code block.

` + profile.String() + "\n\n" + commandRules(howItRuns)
}

const (
	firstStepFormat = "Restate the task precisely in one sentence, and in the same reply take its first step. " +
		"If it is a question that needs no step, only answer it."
	nextStepPrompt = "If the task is done, tell the user the result in a sentence or two, with no code block. " +
		"They have seen the output. Otherwise give the next command in a single fenced code block."
	stepAfterFailurePrompt = "Say in one or two sentences why it failed, then give the next command in a single " +
		"fenced code block: a look for the cause, or a correction. Do not repeat what has taken effect. " +
		"If no command can put it right, say what the user should do, with no code block."
)

func (p *Proposer) hasTools() bool { return p.Steps != nil && len(p.Steps.Tools.Tools) > 0 }

// format returns what the model is told of the form of its first reply.
func (p *Proposer) format() string {
	if p.hasTools() {
		return firstStepFormat
	}
	return commandFormat
}

func (p *Proposer) options() agent.Options {
	if p.Steps == nil {
		return agent.Options{}
	}
	return agent.Options{Tools: p.Steps.Tools, Task: &p.Steps.Task}
}

// AfterCommand asks for the step that follows a command from a fenced block, or for the answer.
func (p *Proposer) AfterCommand(ctx context.Context, failed bool) (Proposal, error) {
	label, prompt := "Thinking", nextStepPrompt
	if failed {
		label, prompt = "Looking for the cause", repairPrompt
	}
	if failed && p.hasTools() {
		prompt = stepAfterFailurePrompt
	}
	p.Steps.afterSuccess = !failed
	proposal, err := p.propose(ctx, label, "", p.turn(ctx, message.FromNacre(prompt), p.options()))
	if err == nil && failed {
		p.recordRepair(proposal)
	}
	return proposal, err
}

// Continue asks for the next step, or for the answer, once input has been added to the conversation. input may be
// empty. If hold is set and the model has called a tool, its words are not shown.
func (p *Proposer) Continue(ctx context.Context, input message.Message, hold bool) (Proposal, error) {
	get := p.turn(ctx, input, p.options())
	if !p.Steps.Called {
		return p.propose(ctx, "Thinking", input.Typed, get)
	}
	out := p.Display.Streams.Out
	if hold {
		out = nil
	}
	view := p.Display.Begin(ctx, out, "Thinking")
	answer, err := get(view)
	view.End()
	p.reportRestored(answer.Text)
	if err != nil {
		return Proposal{}, err
	}
	proposal := Proposal{Calls: p.Agent.Calls(answer), Prose: strings.TrimSpace(answer.Text)}
	if len(proposal.Calls) == 0 {
		return proposal, problem.WithHint(ErrNoCommand, retryHint())
	}
	return proposal, nil
}

// stepIn returns what a complete reply proposes, as extract does.
func (p *Proposer) stepIn(ctx context.Context, answer agent.Answer) (proposal Proposal, unclosed bool) {
	if calls := p.Agent.Calls(answer); len(calls) > 0 {
		p.Steps.Called = true
		return Proposal{Calls: calls}, false
	}
	shell := p.Gate.Shell()
	proposal, unclosed = extract(ctx, shell, answer.Text)
	if p.Steps == nil || !p.Steps.afterSuccess {
		return proposal, unclosed
	}
	// An answer may well name a program or quote its output, so only a block that is plainly a command counts.
	blocks, _ := splitBlocks(answer.Text)
	isPlainly := func(b block) bool {
		if b.Language != "" {
			return b.HoldsShell()
		}
		return !announcesOutput().MatchString(b.lead) && startsWithProgram(ctx, shell, strings.Join(b.lines, "\n"))
	}
	if !slices.ContainsFunc(blocks, isPlainly) {
		return Proposal{}, false
	}
	return proposal, unclosed
}
