package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"nacre/internal/app/propose"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/gate/risk"
	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/term"
	"nacre/internal/tools"
	"nacre/internal/tools/files"
)

// The names of the tools, beside those of package files.
const (
	runCommand = "run_command"
	editFile   = "edit_file"
	writeFile  = "write_file"
	giveUp     = "give_up"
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
	// isShown is set once it has had its place on the screen.
	isShown bool
}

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
	r.call = call{arguments: argumentsOf(made)}
	if made.Name == giveUp {
		r.report.Answer = r.call.Reason
		cause := errors.New("the model gave up: " + cmp.Or(r.call.Reason, "it gave no reason"))
		return made.Succeed("The task has ended."), ended{GaveUp, cause}
	}
	if err := cmp.Or(context.Cause(ctx), r.checkSteps()); err != nil {
		return made.Fail("not run: the task was stopped"), err
	}
	hadTools := len(r.proposer.Steps.Tools.Tools) > 0
	caller := tools.Caller{Ledger: &cite.Ledger{}, Progress: func(string) {}}
	ran := r.tools(ctx).Run(ctx, made, caller)
	outcome := r.call.outcome
	step := Step{Tool: made.Name, Command: r.call.Command, Path: string(r.call.Path), Pattern: string(r.call.Pattern)}
	r.report.Steps = append(r.report.Steps, stepOf(step, outcome, cmp.Or(r.call.gateErr, ran.Err)))

	wasRevised := outcome.Decision == gate.Revise
	if r.call.visited && !wasRevised {
		if err := stoppedBy(ctx, outcome, r.call.gateErr); err != nil {
			return ran.Result, err
		}
	}
	if ran.Err != nil && !wasRevised && ctx.Err() == nil {
		r.showFailure(step, ran.Err)
	}
	if made.Name != files.Reading && made.Name != files.Searching && !r.call.looked {
		r.isRefused = ran.Err != nil
	}
	if (!hadTools && outcome.Ran()) || r.streams.Out.Err() != nil {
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

// showFailure says why a call came to nothing.
func (r *run) showFailure(step Step, err error) {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	if !r.call.isShown {
		cause = strings.TrimSpace(step.Tool+" "+step.Command+step.Path) + ": " + cause
		r.showLook(cause)
		return
	}
	r.streams.Err.Paragraph(term.Dim.Line("  " + cause))
}

// tools returns the model's tools, as they work in the folder where the task now is.
func (r *run) tools(ctx context.Context) tools.Registry {
	places := r.gate.Places()
	project := &files.Project{
		Root: cmp.Or(r.scope.Project, places.Dir), Dir: places.Dir, Home: places.Home,
		Allow: r.allowRead, Hides: r.scope.Hides, OnRead: r.gate.NoteRead,
	}
	scope := &files.Attached{Inputs: message.Unsent(r.Conversation.Messages), Project: project}
	reader := files.Reader{Masker: r.Agent.Masker, Scope: scope, Tokens: r.Agent.ResultTokens(ctx)}
	all := append(reader.Tools(),
		tools.Define(runCommand, "Run a shell command. Returns its status, its output and the files that it changed.",
			r.runCommand, tools.Parameter{
				Name:        "unconfined",
				Description: "Set if it needs the network, privileges or files outside the project. The user is then asked.",
			}),
		tools.Define(editFile, "Replace old, which must occur exactly once in the file, with new. Give no line numbers.",
			r.editFile),
		tools.Define(writeFile, "Create a file, or replace all of it.", r.writeFile),
		tools.Define(giveUp, "End a task that cannot or should not be done.",
			func(context.Context, *tools.Use, struct {
				Reason string `json:"reason"`
			}) (tools.Output, error) {
				return tools.Output{}, nil // takeCall ends the task without running it
			}),
	)
	for i := range all {
		all[i].Serial = true
	}
	return tools.Registry{Tools: all}
}

type commandArguments struct {
	Command    string `json:"command"`
	Unconfined bool   `json:"unconfined,omitempty"`
}

func (r *run) runCommand(ctx context.Context, _ *tools.Use, given commandArguments) (tools.Output, error) {
	command := gate.Command{Source: given.Command, Unconfined: given.Unconfined}
	blocked, looks := r.gate.Vet(ctx, command, r.given())
	repeatsFailure := r.isLatest && len(r.failures) > 0 && r.gate.Shell().Same(command.Source, r.last.Command)
	switch {
	case strings.TrimSpace(command.Source) == "":
		return tools.Output{}, errors.New("not run: the command is empty")
	case blocked != "":
		return tools.Output{}, errors.New("not run: " + blocked)
	case repeatsFailure && !command.Unconfined:
		r.call.looked = true
		return tools.Output{}, errors.New("not run: it has just failed, and nothing has changed since")
	}
	hasTools := len(r.proposer.Steps.Tools.Tools) > 0
	r.call.looked = looks && hasTools && r.mayRunUnasked()
	quiet := r.call.looked && r.Summarize
	if r.call.looked {
		r.showLook(command.Source)
		r.visited(r.gate.Look(ctx, command, r.given(), quiet))
	} else {
		r.offer(ctx, command)
	}
	outcome := r.call.outcome
	if !outcome.Ran() {
		return tools.Output{}, r.whyNot()
	}
	r.noteCommand(outcome, !quiet || !r.InShell)
	account := propose.Account(outcome, !r.HidesStatus)
	if outcome.Command != command.Source {
		account = "The user changed the command to:\n" + message.Fenced(outcome.Command) + "\n" + account
	}
	if !r.call.looked {
		r.report.Commands = append(r.report.Commands, outcome)
		before := r.gate.Places().Dir
		r.moveTo(r.gate.Moved())
		if now := r.gate.Places().Dir; now != before {
			account = "The working directory is now " + now + ". " + account
		}
	}
	return tools.Text(account), nil
}

type editArguments struct {
	Path tools.Literal `json:"path"`
	Old  tools.Literal `json:"old"`
	New  tools.Literal `json:"new"`
}

func (r *run) editFile(ctx context.Context, _ *tools.Use, given editArguments) (tools.Output, error) {
	// Whether a text occurs in a file is something of its content.
	if err := r.permit(ctx, gate.Read{Path: string(given.Path), IsForEdit: true}); err != nil {
		return tools.Output{}, err
	}
	edit, err := r.gate.Replacement(string(given.Path), string(given.Old), string(given.New))
	return r.write(ctx, edit, err)
}

type writeArguments struct {
	Path    tools.Literal `json:"path"`
	Content tools.Literal `json:"content"`
}

func (r *run) writeFile(ctx context.Context, _ *tools.Use, given writeArguments) (tools.Output, error) {
	edit, err := r.gate.Overwrite(string(given.Path), string(given.Content))
	return r.write(ctx, edit, err)
}

// write offers an edit, unless there was an error in making it.
func (r *run) write(ctx context.Context, edit gate.Edit, err error) (tools.Output, error) {
	r.call.visited = false // any visit so far was only for leave to read
	r.call.outcome = gate.Outcome{}
	if err == nil {
		r.offer(ctx, edit)
	}
	if errors.Is(r.call.gateErr, gate.ErrFileChanged) { // while the user read its diff
		r.call = call{arguments: r.call.arguments}
		err = fmt.Errorf("%w; read it again with read_file", gate.ErrFileChanged)
	}
	switch {
	case err != nil:
		return tools.Output{}, fmt.Errorf("not written: %w", err)
	case !r.call.outcome.Ran():
		return tools.Output{}, r.whyNot()
	}
	r.gate.NoteWritten(edit)
	r.isLatest = false
	r.failures = nil
	return tools.Text("Written: " + cmp.Or(r.call.outcome.Changed, edit.Path) + "."), nil
}

// allowRead is asked about each path that read_file or search_files is given.
func (r *run) allowRead(ctx context.Context, _ *tools.Use, access files.Access) error {
	read := gate.Read{Path: access.Path}
	if access.IsSensitive { // perhaps only by the name of a link
		read.Path = string(r.call.Path)
	}
	if err := r.permit(ctx, read); err != nil {
		return err
	}
	step := "read " + r.gate.Places().Name(access.Path)
	if r.call.Pattern != "" {
		step = "search " + r.gate.Places().Name(access.Path) + " for " + strconv.Quote(string(r.call.Pattern))
	}
	r.showLook(step)
	r.call.isShown = true
	return nil
}

// permit returns an error unless the model may read a path, and asks the user where it must.
func (r *run) permit(ctx context.Context, read gate.Read) error {
	isFree := r.mayRunUnasked() && len(r.proposer.Steps.Tools.Tools) > 0
	if r.gate.AssessRead(read).Risk.Level == risk.ReadOnly && (isFree || read.IsForEdit) {
		return nil
	}
	r.visited(r.gate.Permit(ctx, read))
	if !r.call.outcome.Ran() {
		return r.whyNot()
	}
	return nil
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
	r.call.isShown = true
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
