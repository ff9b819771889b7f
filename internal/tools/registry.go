package tools

import (
	"context"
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

// Add adds those of tools whose names are free.
func (r *Registry) Add(tools []Tool) {
	for _, tool := range tools {
		if !slices.Contains(r.Names(), tool.spec.Name) {
			r.Tools = append(r.Tools, tool)
		}
	}
}

// Specs describes the tools to a model.
func (r Registry) Specs() []message.ToolSpec {
	var specs []message.ToolSpec
	for _, tool := range r.Tools {
		specs = append(specs, tool.spec)
	}
	return specs
}

// Names returns those of the tools.
func (r Registry) Names() (names []string) {
	for _, tool := range r.Tools {
		names = append(names, tool.spec.Name)
	}
	return names
}

// Available reports whether there is such a tool, and the service behind it answers. It may make a request.
func (r Registry) Available(ctx context.Context, name string) bool {
	at := slices.Index(r.Names(), name)
	if at < 0 {
		return false
	}
	return r.Tools[at].available == nil || r.Tools[at].available(ctx)
}

// find returns the tool that can take call.
func (r Registry) find(call message.Call) (Tool, error) {
	at := slices.Index(r.Names(), call.Name)
	switch {
	case at < 0 && len(r.Tools) == 0:
		return Tool{}, fmt.Errorf("there is no tool %q, nor any other", call.Name)
	case at < 0:
		return Tool{}, fmt.Errorf("there is no tool %q; the tools are: %s", call.Name, strings.Join(r.Names(), ", "))
	case !call.Valid():
		return Tool{}, fmt.Errorf("the arguments are not a valid JSON object, so %s was not run", call.Name)
	}
	return r.Tools[at], r.Tools[at].checkRequired([]byte(call.Arguments))
}

// Concern returns why the user must approve a model's call before it is Run, or "" if they need not.
func (r Registry) Concern(call message.Call, ledger *cite.Ledger) string {
	if tool, err := r.find(call); err == nil && tool.concern != nil {
		return tool.concern(ledger, []byte(call.Arguments))
	}
	return ""
}

// Run carries out call. Whatever goes wrong becomes a failed result for the model to read.
func (r Registry) Run(ctx context.Context, call message.Call, ledger *cite.Ledger, progress func(string)) message.Result {
	tool, err := r.find(call)
	if err != nil {
		return call.Fail(err.Error())
	}
	if r.Timeout > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("timed out after %v (limits.tool_seconds)", r.Timeout))
		defer cancel()
	}
	finished := make(chan message.Result, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				finished <- call.Fail(fmt.Sprint("the tool crashed: ", cause))
			}
		}()
		use := &Use{Progress: progress, ledger: ledger, result: call.Succeed("")}
		text, err := tool.run(ctx, use, []byte(call.Arguments))
		if use.result.Text = text; err != nil {
			use.result.Text, use.result.Failed = call.Fail(err.Error()).Text, true
		}
		finished <- use.result
	}()
	select {
	case result := <-finished:
		if !result.Failed || ctx.Err() == nil {
			return result
		}
	case <-ctx.Done():
	}
	if problem.Status(context.Cause(ctx)) == problem.StatusInterrupted {
		return call.Fail("stopped: interrupted")
	}
	return call.Fail("stopped: " + context.Cause(ctx).Error())
}
