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

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/secret"
)

// Tool is something that a model can call.
type Tool struct {
	spec message.ToolSpec
	run  func(ctx context.Context, use *Use, arguments []byte) (string, error)
	// concern returns why the user must approve a call, if they must. It may be nil.
	concern func(ledger *cite.Ledger, arguments []byte) string
	// available reports whether the service behind the tool answers. If it is nil, it is taken to.
	available func(ctx context.Context) bool
}

// Use is one call of a tool. What it returns should begin with a paragraph that can stand for it all.
type Use struct {
	// Progress tells the user how far it has got.
	Progress func(string)

	ledger *cite.Ledger
	result message.Result
}

// cite notes that a page was read, and returns the number to cite it by.
func (u *Use) cite(source message.Source) int {
	if source.Requested == source.URL {
		source.Requested = ""
	}
	source = u.ledger.Number(source)
	u.result.Sources = append(u.result.Sources, source)
	return source.Number
}

// offer notes addresses that came from outside the conversation, and so cannot hold its data.
func (u *Use) offer(links ...string) {
	const most = 200
	u.result.Links = append(u.result.Links, links[:min(len(links), most)]...)
}

// Define makes a Tool of run. Arguments is a struct whose fields have json tags, with omitempty if
// optional, and jsonschema tags that describe them. It panics if Arguments has no schema.
func Define[Arguments any](name, description string, run func(context.Context, *Use, Arguments) (string, error)) Tool {
	schema, err := jsonschema.For[Arguments](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[literal](): {Type: "string"}, reflect.TypeFor[decimal](): {Type: "number"}, reflect.TypeFor[count](): {Type: "integer"}, reflect.TypeFor[choice](): {Type: "boolean"},
	}})
	if err != nil {
		panic(err)
	}
	if schema.Properties == nil { // some services insist on them
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	parameters, err := json.Marshal(schema)
	if err != nil {
		panic(err)
	}
	return Tool{
		spec: message.ToolSpec{Name: name, Description: description, Parameters: parameters},
		run: func(ctx context.Context, use *Use, encoded []byte) (string, error) {
			var arguments Arguments
			if err := json.Unmarshal(encoded, &arguments, json.RejectUnknownMembers(true)); err != nil {
				return "", misfit(parameters, plainly(err))
			}
			return run(ctx, use, arguments)
		},
	}
}

func misfit(schema jsontext.Value, cause error) error {
	return fmt.Errorf("the arguments do not fit the schema: %w\n\n%s", cause, schema)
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
		if names = append(names, token.String()); !slices.Contains(schema.Required, token.String()) {
			names[len(names)-1] += "?"
		}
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

// ForUser returns a result without what it says only to a model, and with its secrets.
func ForUser(text string, masker *secret.Masker) string {
	if strings.Contains(text, beWary) {
		text = strings.NewReplacer(doCite, "", fetchFirst, "", beWary, "", "\n\n"+beWary, "\n", "\n<untrusted>", "", "\n</untrusted>", "").Replace(text)
	}
	return masker.Restore(strings.ReplaceAll(text, standsIn, ""))
}
