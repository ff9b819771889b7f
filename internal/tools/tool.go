// Package tools is the registry of what a model may call. A tool is one function, and its schema
// for every protocol is derived from the type of its arguments.
package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"nacre/internal/message"
	"nacre/internal/message/cite"
)

// Tool is something that a model can call.
type Tool struct {
	// Serial is for a tool whose calls depend on their order, or that needs the terminal. Such a call
	// starts when the earlier ones have ended, is waited for even if it is stopped, and runs alone.
	Serial bool
	// Authoritative is set if what the tool answers needs no other source to back it.
	Authoritative bool

	// server names the MCP server that the tool is from, if any, and serverNotes is what that says of all its tools.
	server, serverNotes string

	spec message.ToolSpec
	run  func(ctx context.Context, use *Use, arguments []byte) (Output, error)
	// concern returns why the user must approve a call, if they must. It may be nil.
	concern func(ledger *cite.Ledger, arguments []byte) Concern
	// available reports whether the service behind the tool answers. If it is nil, it is taken to.
	available func(ctx context.Context) bool
}

// Spec describes the tool to a model.
func (t Tool) Spec() message.ToolSpec { return t.spec }

// Parameter explains one of a tool's arguments to a model.
type Parameter struct{ Name, Description string }

// schemas holds each that has been made, by its schemaKey, since a task defines its tools anew for every step.
var schemas sync.Map

type schemaKey struct {
	arguments reflect.Type
	explained string
}

func schemaOf[Arguments any](explained []Parameter) []byte {
	key := schemaKey{reflect.TypeFor[Arguments](), fmt.Sprint(explained)}
	if known, isKnown := schemas.Load(key); isKnown {
		return known.([]byte)
	}
	lenientTypes := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[Literal](): {Type: "string"},
		reflect.TypeFor[decimal](): {Type: "number"},
		reflect.TypeFor[Count]():   {Type: "integer"},
		reflect.TypeFor[choice]():  {Type: "boolean"},
	}
	schema, err := jsonschema.For[Arguments](&jsonschema.ForOptions{TypeSchemas: lenientTypes})
	if err != nil {
		panic(err)
	}
	if schema.Properties == nil { // some services insist on them
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for _, parameter := range explained {
		schema.Properties[parameter.Name].Description = parameter.Description
	}
	parameters, err := json.Marshal(schema)
	if err != nil {
		panic(err)
	}
	schemas.Store(key, parameters)
	return parameters
}

// Define makes a Tool of run. Arguments is a struct whose fields have json tags, with omitempty if
// optional. It panics if Arguments has no schema, or lacks one of the parameters.
func Define[Arguments any](
	name, description string, run func(context.Context, *Use, Arguments) (Output, error), explained ...Parameter,
) Tool {
	parameters := schemaOf[Arguments](explained)
	return Tool{
		spec: message.ToolSpec{Name: name, Description: description, Parameters: parameters},
		run: func(ctx context.Context, use *Use, encoded []byte) (Output, error) {
			var arguments Arguments
			if err := json.Unmarshal(encoded, &arguments, json.RejectUnknownMembers(true)); err != nil {
				return Output{}, misfit(parameters, plainly(err))
			}
			return run(ctx, use, arguments)
		},
	}
}

// ArgumentsError is the failure of a call whose arguments the tool cannot read.
type ArgumentsError struct{ error }

func misfit(schema jsontext.Value, cause error) error {
	return ArgumentsError{fmt.Errorf("the arguments do not fit the schema: %w\n\n%s", cause, schema)}
}

// plainly words a decoder's error without Go's types.
func plainly(err error) error {
	fault, located := errors.AsType[*json.SemanticError](err)
	switch {
	case !located:
		return err
	case errors.Is(err, json.ErrUnknownName):
		return fmt.Errorf("there is no %q", fault.JSONPointer.LastToken())
	}
	return fmt.Errorf("%q has the wrong type", fault.JSONPointer.LastToken())
}

// outline is what nacre itself reads of a schema.
type outline struct {
	Properties jsontext.Value `json:"properties"`
	Required   []string       `json:"required"`
}

func outlineOf(spec message.ToolSpec) (schema outline) {
	_ = json.Unmarshal(spec.Parameters, &schema) // a service will object to a bad one
	return schema
}

// Signature lists a tool's parameters, with a question mark after each that is optional.
func Signature(spec message.ToolSpec) string {
	schema := outlineOf(spec)
	decoder := jsontext.NewDecoder(bytes.NewReader(schema.Properties))
	var names []string
	for _, err := decoder.ReadToken(); err == nil && decoder.PeekKind() == '"'; err = decoder.SkipValue() {
		token, _ := decoder.ReadToken()
		name := token.String()
		if !slices.Contains(schema.Required, name) {
			name += "?"
		}
		names = append(names, name)
	}
	return cmp.Or(strings.Join(names, ", "), "nothing")
}

// checkRequired returns an error if arguments, which are valid, lack one that the schema requires.
func (t Tool) checkRequired(arguments []byte) error {
	var given map[string]jsontext.Value
	_ = json.Unmarshal(arguments, &given)
	for _, name := range outlineOf(t.spec).Required {
		if given[name] == nil {
			return misfit(t.spec.Parameters, fmt.Errorf("%q is missing", name))
		}
	}
	return nil
}
