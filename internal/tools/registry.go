package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/message/cite"
)

// Registry is a set of tools. The zero value has none.
type Registry struct {
	Tools   []Tool
	Timeout time.Duration // for one call; 0 for none
}

// Add adds the tools whose names are free.
func (r *Registry) Add(tools []Tool) {
	for _, tool := range tools {
		if !slices.Contains(r.Names(), tool.spec.Name) {
			r.Tools = append(r.Tools, tool)
		}
	}
}

// Specs describes the tools to a model. What a server says of all its tools goes with the first of them.
func (r Registry) Specs() []message.ToolSpec {
	var specs []message.ToolSpec
	for i, tool := range r.Tools {
		isServersFirst := i == 0 || r.Tools[i-1].server != tool.server
		if tool.serverNotes != "" && isServersFirst {
			tool.spec.Description += "\n\nAbout all the " + tool.server + "_ tools: " + tool.serverNotes
		}
		specs = append(specs, tool.spec)
	}
	return specs
}

// Names returns the tools' names.
func (r Registry) Names() (names []string) {
	for _, tool := range r.Tools {
		names = append(names, tool.spec.Name)
	}
	return names
}

// Find returns the tool with that name.
func (r Registry) Find(name string) (Tool, bool) {
	if at := slices.Index(r.Names(), name); at >= 0 {
		return r.Tools[at], true
	}
	return Tool{}, false
}

// Available reports whether there is such a tool, and the service behind it answers. It may make a request.
func (r Registry) Available(ctx context.Context, name string) bool {
	tool, found := r.Find(name)
	return found && (tool.available == nil || tool.available(ctx))
}

// toolFor returns the tool that can take call.
func (r Registry) toolFor(call message.Call) (Tool, error) {
	tool, found := r.Find(call.Name)
	switch {
	case len(r.Tools) == 0:
		return Tool{}, fmt.Errorf("there is no tool %q, nor any other", call.Name)
	case !found:
		return Tool{}, fmt.Errorf("there is no tool %q; the tools are: %s", call.Name, strings.Join(r.Names(), ", "))
	case !call.Valid():
		err := fmt.Errorf("the arguments are not a valid JSON object, so %s was not run", call.Name)
		return Tool{}, ArgumentsError{err}
	}
	return tool, tool.checkRequired([]byte(call.Arguments))
}

// Concern is why the user must approve a call. The zero value is none.
type Concern struct {
	Reason string
	// Trust ends the questions about this tool. With an error, that lasts only for this run. It is nil if
	// each call must be judged by itself.
	Trust func(context.Context) error
}

// Concern returns why the user must approve a model's call before it is Run.
func (r Registry) Concern(call message.Call, ledger *cite.Ledger) Concern {
	if tool, err := r.toolFor(call); err == nil && tool.concern != nil {
		return tool.concern(ledger, []byte(call.Arguments))
	}
	return Concern{}
}

// Outcome is how a call ended.
type Outcome struct {
	// Result is for the model.
	Result message.Result
	// ForUser is the result's text without the guidance for the model. Any placeholder in it is still one.
	ForUser string
	// Err is why the call failed, or nil.
	Err error
	// Notices are for the user alone, after the result.
	Notices []string
}

// Failure returns the Outcome of a call that failed with err.
func Failure(call message.Call, err error) Outcome {
	result := call.Fail(err.Error())
	return Outcome{Result: result, ForUser: result.Text, Err: err}
}

// ErrTimedOut is the failure of a call that took longer than the registry's Timeout.
var ErrTimedOut = errors.New("timed out")

// Run carries out call. Whatever goes wrong becomes a failed result for the model to read.
func (r Registry) Run(ctx context.Context, call message.Call, caller Caller) Outcome {
	tool, err := r.toolFor(call)
	if err != nil {
		return Failure(call, err)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	use := &Use{caller: caller, result: call.Succeed("")}
	if r.Timeout > 0 {
		use.deadline = time.Now().Add(r.Timeout)
		use.timeout = time.AfterFunc(r.Timeout, func() {
			cancel(fmt.Errorf("%w after %v (limits.tool_seconds)", ErrTimedOut, r.Timeout))
		})
		defer use.timeout.Stop()
	}
	finished := make(chan Outcome, 1)
	go func() { finished <- tool.call(ctx, use, call) }()

	abandoned := ctx.Done()
	if tool.Serial { // the next call must not overlap with this one
		abandoned = nil
	}
	var outcome Outcome
	select {
	case outcome = <-finished:
		if outcome.Err == nil || ctx.Err() == nil {
			return outcome
		}
	case <-abandoned:
	}
	cause := context.Cause(ctx)
	if problem.Status(cause) == problem.StatusInterrupted {
		cause = errors.New("interrupted")
	}
	stopped := Failure(call, fmt.Errorf("stopped: %w", cause))
	stopped.Notices = outcome.Notices
	return stopped
}

func (t Tool) call(ctx context.Context, use *Use, call message.Call) (outcome Outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			outcome = Failure(call, fmt.Errorf("the tool crashed: %v", cause))
		}
	}()
	output, err := t.run(ctx, use, []byte(call.Arguments))
	if err != nil {
		output = Text(call.Fail(err.Error()).Text)
	}
	// Even a failure keeps what the tool noted, such as that its text is local data.
	result := use.result
	result.Text = output.forModel
	result.Failed = err != nil
	return Outcome{Result: result, ForUser: output.forUser, Err: err, Notices: use.notices}
}
