package task

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"nacre/internal/app/propose"
	"nacre/internal/base/amount"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/message"
	"nacre/internal/session"
	"nacre/internal/term"
)

// Report is what a task came to. Its JSON is what `do --json` writes, and docs/tasks.md describes it.
type Report struct {
	Version   int           `json:"version"`
	Task      string        `json:"task"`
	Status    int           `json:"status"`
	Ending    Ending        `json:"ending"`
	Answer    string        `json:"answer"`
	Error     string        `json:"error,omitzero"`
	Steps     []Step        `json:"steps"`
	Questions int           `json:"questions"`
	Files     []File        `json:"files"`
	Undo      string        `json:"undo,omitzero"`
	Usage     message.Usage `json:"usage"`

	// Commands holds those that did more than look.
	Commands []gate.Outcome `json:"-"`
}

// Step is one thing that the model asked for.
type Step struct {
	Tool    string `json:"tool"`
	Command string `json:"command,omitzero"`
	Path    string `json:"path,omitzero"`
	Pattern string `json:"pattern,omitzero"`
	// Error says why it was not carried out.
	Error    string   `json:"error,omitzero"`
	Status   *int     `json:"status,omitzero"`
	Output   string   `json:"output,omitzero"`
	Confined bool     `json:"confined,omitzero"`
	Refusals []string `json:"refusals,omitempty"`
	Undo     string   `json:"undo,omitzero"`
}

// File is a path that differs after the task.
type File struct {
	Path   string      `json:"path"`
	Change change.Kind `json:"change"`
	From   string      `json:"from,omitzero"` // for one that was renamed
}

const renamed change.Kind = "renamed"

// Ending is why a task ended.
type Ending string

// The endings.
const (
	Answered    Ending = "answered"
	Ran         Ending = "ran" // a command, after which the model was not to be asked
	GaveUp      Ending = "gave_up"
	Refused     Ending = "refused"
	MaxSteps    Ending = "max_steps"
	MaxCost     Ending = "max_cost"
	MaxRepairs  Ending = "max_retries"
	Circles     Ending = "circles"
	Interrupted Ending = "interrupted"
	Failed      Ending = "error"
)

// ended ends the loop in a way that has a name. cause is nil for one that is no failure.
type ended struct {
	ending Ending
	cause  error
}

func (e ended) Error() string { return string(e.ending) }

// stepOf completes a step with what became of it.
func stepOf(step Step, outcome gate.Outcome, err error) Step {
	switch {
	case outcome.Ran() && step.Tool == runCommand:
		step.Command = outcome.Command
		step.Status = &outcome.Status
		step.Output = outcome.Output
		step.Confined = outcome.Confined
		step.Refusals = outcome.Refusals
	case err != nil:
		step.Error, _, _ = strings.Cut(err.Error(), "\n")
	case !outcome.Ran() && outcome.Decision != "":
		step.Error = "not done: the user declined it"
	}
	step.Undo = strings.Join(outcome.Checkpoints, " ")
	return step
}

// conclude returns why the loop ended with err, and the error that has the task's exit status.
func (r *run) conclude(err error) (Ending, error) {
	ending := Failed
	named, isNamed := errors.AsType[ended](err)
	hasBegun := len(r.report.Steps) > 0 || r.Earlier != nil
	switch {
	case isNamed:
		ending, err = named.ending, named.cause
	case errors.Is(err, propose.ErrNoCommand) && !hasBegun:
		return Answered, err
	case errors.Is(err, propose.ErrNoCommand) && r.isRefused:
		ending = Refused
		err = errors.New("the last change that the model asked for was not made")
		err = problem.With(err, r.goOnHint("you can say more after it"), problem.StatusNotRun)
	case errors.Is(err, propose.ErrNoCommand):
		ending, err = Answered, nil
	case problem.Silent(err):
		return Interrupted, err
	}
	switch status := r.last.Status; {
	case status == 0 || ending == Interrupted:
		return ending, err
	case problem.Silent(err):
		return ending, problem.Exit(status)
	default:
		return ending, problem.WithStatus(err, status)
	}
}

// end tells the user what the task came to.
func (r *run) end(ctx context.Context, loopErr error) (Report, error) {
	ctx = context.WithoutCancel(ctx)
	report := &r.report
	ending, err := r.conclude(loopErr)
	report.Ending = ending
	if errors.Is(loopErr, propose.ErrNoCommand) && len(report.Steps) > 0 {
		r.Agent.Record.Write(session.Entry{Type: session.Summary, Text: report.Answer})
	}
	if errors.Is(loopErr, propose.ErrNoCommand) && r.isAnswerHeld {
		r.showHeldAnswer(ctx)
	}
	total, changes, totalErr := r.changes(ctx)
	if totalErr != nil {
		r.streams.Notice("what the task changed cannot be listed: " + totalErr.Error())
	}
	r.showChanges(total, changes)

	const patience = 100 * time.Millisecond // for a price that is still being looked up
	waiting, stop := context.WithTimeout(ctx, patience)
	defer stop()
	bill := r.meter.bill(waiting, r.Agent)
	if r.Display.ShowUsage && len(report.Steps) > 0 && r.hasTools() {
		r.streams.Err.Paragraph(term.Dim.Text(amount.Of(len(report.Steps), "step") + " · " + bill.String()))
	}

	masker := r.Agent.Masker
	report.Version = 1
	report.Task = masker.Mask(r.Request.Task)
	report.Status = problem.Status(err)
	report.Answer = masker.Restore(report.Answer)
	report.Questions = r.ownQuestions + r.scope.Questions
	report.Files = changes
	report.Undo = total.ID
	report.Usage = bill.Usage
	if bill.Priced() {
		report.Usage.Cost = new(bill.Dollars())
	}
	if !problem.Silent(err) {
		report.Error = masker.Mask(err.Error())
	}
	if r.JSON {
		err = cmp.Or(term.WriteJSON(r.streams.Out, report), err)
	}
	return *report, cmp.Or(err, r.streams.Out.Lost())
}

// showHeldAnswer gives redirected output the answer, unless it has had what the commands printed.
func (r *run) showHeldAnswer(ctx context.Context) {
	switch {
	case r.JSON:
	case !r.Summarize && (r.printed || len(r.madeChanges) > 0):
	case r.printed:
		r.say(ctx, r.streams.Err, r.report.Answer)
	default:
		r.say(ctx, r.streams.Out, r.report.Answer)
	}
}

// say shows words of the model's that were held back.
func (r *run) say(ctx context.Context, out *term.Output, words string) {
	if words != "" {
		view := r.Display.Begin(ctx, out, "")
		_ = view.Part(message.Text(r.Agent.Masker.Restore(words))) // the output keeps its error
		view.End()
	}
}

// records returns the checkpoints of the task's steps, the newest first. The store is searched only if there may be
// some that the report does not have.
func (r *run) records(ctx context.Context) ([]checkpoint.Record, error) {
	if r.scope.Undo == nil {
		return nil, nil
	}
	var ids []string
	for _, step := range r.report.Steps {
		ids = append(ids, strings.Fields(step.Undo)...)
	}
	slices.Reverse(ids)
	records, err := r.scope.Undo.Recent(ids)
	wasCutShort := r.report.Ending == Failed && len(r.report.Steps) > 0
	if err != nil || wasCutShort || r.Earlier != nil { // an error may be no more than a record that was evicted
		return r.scope.Undo.StepsOf(ctx, r.scope.ID)
	}
	return records, nil
}

// changes returns what all the task's steps come to.
func (r *run) changes(ctx context.Context) (total checkpoint.Record, changes []File, err error) {
	steps, err := r.records(ctx)
	if err != nil || len(steps) == 0 {
		return total, nil, err
	}
	total, net, err := r.scope.Undo.Total(steps)
	places := r.Gate.Places()
	for _, made := range net {
		file := File{Path: places.Relative(made.Path), Change: made.Kind}
		if made.From != "" {
			file.Change = renamed
			file.From = places.Relative(made.From)
		}
		changes = append(changes, file)
	}
	return total, changes, err
}

func (r *run) showChanges(total checkpoint.Record, changes []File) {
	if total.ID == "" {
		return
	}
	out := r.streams.Err
	if out.IsTerminal() {
		out.Line()
	}
	if len(changes) > 0 {
		out.Paragraph(term.Plain.Line(r.Agent.Masker.MaskKnown(describe(changes))))
	}
	undo := r.streams.Word(hint.Format("%s", hint.Undo{ID: total.ID}))
	for _, line := range r.scope.Undo.Promise(total, undo) {
		out.Paragraph(term.Dim.Line(line))
	}
}

// describe is, for example, "modified a.go and b.go; created c.go".
func describe(changes []File) string {
	const mostNamed = 8
	var parts []string
	for _, kind := range []change.Kind{change.Modified, change.Created, renamed, change.Deleted} {
		var names []string
		for _, file := range changes {
			if file.Change == kind {
				names = append(names, strings.TrimPrefix(file.From+" → "+file.Path, " → "))
			}
		}
		if len(names) > 0 {
			parts = append(parts, string(kind)+" "+amount.List(names, mostNamed))
		}
	}
	return strings.Join(parts, "; ")
}
