// Package schema holds an answer to a JSON Schema. Services enforce parts of one at best, so the
// check is made here, against the schema as the user wrote it.
package schema

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"nacre/internal/base/problem"
	"nacre/internal/config"
)

// Schema is a JSON Schema that can be checked against.
type Schema struct {
	Source   jsontext.Value
	resolved *jsonschema.Resolved
}

// Load reads the schema in a file. Text that begins with "{" is the schema itself.
func Load(fileOrText string) (*Schema, error) {
	text := fileOrText
	name := "the schema"
	var err error
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		name += " " + fileOrText
		text, err = config.ReadEdited(fileOrText)
	}
	var schema *Schema
	if err == nil {
		schema, err = parse(text)
	}
	if err != nil {
		const example = `{"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}`
		return nil, problem.Usage(fmt.Sprintf("cannot use %s: %v", name, err), "a JSON Schema looks like "+example)
	}
	return schema, nil
}

func parse(text string) (*Schema, error) {
	value, err := decode(text)
	if err != nil {
		return nil, err
	}
	object, isObject := value.(map[string]any)
	if !isObject {
		return nil, errors.New("it is not a JSON object")
	}
	inspected := inspection{root: object}
	if err := inspected.checkRoot(); err != nil {
		return nil, err
	}
	var root jsonschema.Schema
	if err := root.UnmarshalJSON([]byte(text)); err != nil {
		return nil, err
	}
	// The validator knows two drafts. The older ones mean by their keywords what draft 7 does.
	isOld := strings.Contains(root.Schema, "/draft-0") || inspected.hasTuple
	root.Schema = ""
	if isOld {
		root.Schema = "http://json-schema.org/draft-07/schema#"
	}
	resolved, err := root.Resolve(nil)
	return &Schema{Source: jsontext.Value(text), resolved: resolved}, err
}

// decode gives the line of a fault in text.
func decode(text string) (value any, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("it is empty")
	}
	err = json.Unmarshal([]byte(text), &value)
	if fault, isSyntax := errors.AsType[*jsontext.SyntacticError](err); isSyntax {
		line := 1 + strings.Count(text[:min(int(fault.ByteOffset), len(text))], "\n")
		return nil, fmt.Errorf("line %d is not valid JSON: %w", line, cmp.Or(fault.Err, err))
	}
	return value, err
}

// Check says why text is not JSON that matches the schema.
func (s *Schema) Check(text string) error {
	value, err := decode(text)
	if err != nil {
		return err
	}
	return s.resolved.Validate(value)
}
