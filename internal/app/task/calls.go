package task

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"nacre/internal/app/propose"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/tools"
	"nacre/internal/tools/files"
)

// call is the state of the call in hand.
type call struct {
	arguments
	// outcome and gateErr are those of its visit to the gate, if it got that far.
	outcome gate.Outcome
	gateErr error
	visited bool
	// looked is set for a command that was no attempt at a change.
	looked bool
	// place names what it was allowed to read, and stopSpinner ends the sign that it is doing so.
	place       string
	stopSpinner func()
}

func newCall(given arguments) call { return call{arguments: given, stopSpinner: func() {}} }

// arguments is what any tool's call says of itself.
type arguments struct {
	Command string        `json:"command"`
	Path    tools.Literal `json:"path"`
	Pattern tools.Literal `json:"pattern"`
	Reason  string        `json:"reason"`
}

func argumentsOf(call message.Call) (given arguments) {
	_ = json.Unmarshal(call.Object(), &given) // the tool itself objects to a misfit
	return given
}

// takeCalls carries out a reply's calls in order, and returns how to ask for the next step. Each call gets a
// result, whatever happens.
func (r *run) takeCalls(ctx context.Context, calls []message.Call) (asker, error) {
	var err error
	skipped := false
	for _, call := range calls {
		result := call.Fail("not run, because an earlier step was stopped")
		if err == nil && !skipped {
			result, err = r.takeCall(ctx, call)
			skipped = r.call.outcome.Decision == gate.Revise
		}
		result.Local = true
		r.Agent.TellResult(r.Conversation, result, r.streams.Notice)
	}
	return r.after(message.Message{}), err
}

// after returns how to ask for the step that follows input.
func (r *run) after(input message.Message) asker {
	return func(ctx context.Context) (propose.Proposal, error) {
		r.isAnswerHeld = r.proposer.Steps.Called && (r.JSON || !r.Summarize || !r.streams.Out.IsTerminal())
		proposal, err := r.proposer.Continue(ctx, input, r.isAnswerHeld)
		if err == nil && r.isAnswerHeld { // it is not the answer after all
			r.say(ctx, r.streams.Err, proposal.Prose)
		}
		return proposal, err
	}
}

// takeCall returns a call's result, and an error if the loop is to end with it.
func (r *run) takeCall(ctx context.Context, made message.Call) (message.Result, error) {
	r.call = newCall(argumentsOf(made))
	if made.Name == giveUp {
		r.report.Answer = r.call.Reason
		cause := errors.New("the model gave up: " + cmp.Or(r.call.Reason, "it gave no reason"))
		return made.Succeed("The task has ended."), ended{GaveUp, cause}
	}
	if err := cmp.Or(context.Cause(ctx), r.checkSteps()); err != nil {
		return made.Fail("not run: the task was stopped"), err
	}
	caller := tools.Caller{Ledger: &cite.Ledger{}, Progress: func(string) {}}
	ran := r.tools(ctx).Run(ctx, made, caller)
	r.call.stopSpinner()
	outcome := r.call.outcome
	step := Step{Tool: made.Name, Command: r.call.Command, Path: string(r.call.Path), Pattern: string(r.call.Pattern)}
	r.report.Steps = append(r.report.Steps, stepOf(step, outcome, cmp.Or(r.call.gateErr, ran.Err)))

	wasRevised := outcome.Decision == gate.Revise
	if r.call.visited && !wasRevised {
		if err := stoppedBy(ctx, outcome, r.call.gateErr); err != nil {
			return ran.Result, err
		}
	}
	if !wasRevised && ctx.Err() == nil {
		r.showCall(step, ran.Err)
	}
	if slices.Contains([]string{runCommand, editFile, writeFile}, made.Name) && !r.call.looked {
		r.isRefused = ran.Err != nil
	}
	if (!r.hasTools() && outcome.Ran()) || r.streams.Out.Err() != nil {
		return ran.Result, ended{Ran, nil}
	}
	if r.LimitsCalls {
		if err := r.checkRepairs(); err != nil {
			return ran.Result, err
		}
	}
	repeated := r.checkCircles(signature{made.Name + made.Arguments, ran.Result.Text}, outcome.Changed != "")
	return ran.Result, cmp.Or(context.Cause(ctx), repeated)
}

// showCall gives a line to a read, and to any other call that came to nothing. The gate has shown the rest.
func (r *run) showCall(step Step, err error) {
	var cause string
	if err != nil {
		cause, _, _ = strings.Cut(err.Error(), "\n")
		cause, _, _ = strings.Cut(cause, "; ") // what follows is advice for the model
	}
	place := cmp.Or(r.call.place, step.Path, "the project")
	switch {
	case step.Tool == files.Reading:
		r.showLook("read "+place, cause)
	case step.Tool == files.Searching:
		r.showLook("search "+place+" for "+strconv.Quote(step.Pattern), cause)
	case err != nil:
		r.showLook(cmp.Or(step.Command, step.Path, step.Tool), cause)
	}
}

// offer takes a change to the gate until the user has decided on it.
func (r *run) offer(ctx context.Context, action gate.Action) {
	r.restate()
	offer := gate.Offer{Actions: []gate.Action{action}, Given: r.given()}
	for {
		r.visited(r.gate.Decide(ctx, offer))
		if r.call.outcome.Decision != gate.Explain {
			return
		}
		err := r.proposer.Explain(ctx, r.call.outcome.Command)
		if ctx.Err() != nil {
			r.call.gateErr = context.Cause(ctx)
			return
		}
		r.streams.Report(err)
	}
}

func (r *run) visited(outcome gate.Outcome, err error) {
	r.call.outcome = outcome
	r.call.gateErr = err
	r.call.visited = true
}

// whyNot tells the model why the call in hand was not carried out.
func (r *run) whyNot() error {
	switch err := r.call.gateErr; {
	case r.call.outcome.Decision == gate.Revise:
		r.gate.Grant(r.call.outcome.Revision)
		return errors.New("not done. The user says instead: " + r.call.outcome.Revision)
	case problem.Silent(err):
		return errors.New("not done: the user declined it")
	default:
		return err
	}
}
