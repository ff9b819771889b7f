// Package tools is the registry of what a model may call. A tool is one function, and its schema
// for every protocol is derived from the type of its arguments.
package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"nacre/internal/message"
)

// Tool is something that a model can call.
type Tool struct {
	spec message.ToolSpec
	run  func(ctx context.Context, arguments []byte) (string, error)
}

// Define makes a Tool of run. Arguments is a struct whose fields have json tags, with omitempty if
// optional, and jsonschema tags that describe them. It panics if Arguments has no schema.
func Define[Arguments any](name, description string, run func(context.Context, Arguments) (string, error)) Tool {
	schema, err := jsonschema.For[Arguments](nil)
	if err != nil {
		panic(err)
	}
	parameters, err := json.Marshal(schema)
	if err != nil {
		panic(err)
	}
	return Tool{
		spec: message.ToolSpec{Name: name, Description: description, Parameters: parameters},
		run: func(ctx context.Context, encoded []byte) (string, error) {
			var arguments Arguments
			if err := json.Unmarshal(encoded, &arguments, json.RejectUnknownMembers(true)); err != nil {
				return "", fmt.Errorf("the arguments do not fit the schema %s: %w", parameters, err)
			}
			return run(ctx, arguments)
		},
	}
}

// Registry is a set of tools. The zero value has none.
type Registry struct {
	Tools   []Tool
	Timeout time.Duration // for one call; 0 for none
}

// BuiltIn returns nacre's own tools.
func BuiltIn() []Tool { return []Tool{getTime(time.Now)} }

// Specs describes the tools to a model.
func (r Registry) Specs() []message.ToolSpec {
	var specs []message.ToolSpec
	for _, tool := range r.Tools {
		specs = append(specs, tool.spec)
	}
	return specs
}

// Run carries out call. Whatever goes wrong becomes a failed result for the model to read.
func (r Registry) Run(ctx context.Context, call message.Call) message.Result {
	at := slices.IndexFunc(r.Tools, func(tool Tool) bool { return tool.spec.Name == call.Name })
	if at < 0 {
		return call.Fail(fmt.Sprintf("there is no tool %q; the tools are: %s", call.Name, r.names()))
	}
	if !call.Valid() {
		return call.Fail("the arguments are not a valid JSON object, so the tool was not run")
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
		if text, err := r.Tools[at].run(ctx, []byte(call.Arguments)); err != nil {
			finished <- call.Fail(err.Error())
		} else {
			finished <- call.Succeed(text)
		}
	}()
	select {
	case result := <-finished:
		return result
	case <-ctx.Done():
		return call.Fail("stopped: " + context.Cause(ctx).Error())
	}
}

func (r Registry) names() string {
	if len(r.Tools) == 0 {
		return "none"
	}
	var names []string
	for _, tool := range r.Tools {
		names = append(names, tool.spec.Name)
	}
	return strings.Join(names, ", ")
}
