package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
)

// Schema is a JSON Schema of type object, as JSON that every protocol accepts. The zero value is for no parameters.
type Schema string

type object = map[string]any

// UnmarshalTOML accepts a table, or JSON in a string. Either may be just the schema's properties.
func (s *Schema) UnmarshalTOML(value any) error {
	text, isText := value.(string)
	if !isText {
		encoded, _ := json.Marshal(value) // what cannot be encoded fails below
		text = string(encoded)
	}
	var schema object
	if err := json.Unmarshal([]byte(text), &schema); err != nil || schema == nil {
		return errors.New("the parameters must be a JSON Schema, as a table or as JSON in a string")
	}
	kind, typed := schema["type"].(string)
	switch {
	case typed && kind != "object":
		return errors.New(`the type of the parameters must be "object"`)
	case !typed && schema["properties"] == nil:
		schema = object{"properties": schema}
	}
	schema["type"] = "object"
	delete(schema, "$schema") // it would cost tokens in every request, and tell a model nothing
	flatten(schema)
	completed, err := complete(schema)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(completed, json.Deterministic(true))
	*s = Schema(encoded)
	return err
}

// flatten puts the properties of a schema's alternatives in their place, since services refuse those at the top.
func flatten(schema object) {
	properties := object{}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		branches, _ := schema[keyword].([]any)
		for _, branch := range branches {
			members, _ := branch.(object)
			more, _ := members["properties"].(object)
			maps.Copy(properties, more)
		}
		delete(schema, keyword)
	}
	own, _ := schema["properties"].(object)
	maps.Copy(properties, own)
	schema["properties"] = properties
}

var jsonTypes = []string{"string", "number", "integer", "boolean", "array", "object"}

// complete spells out the short forms that services refuse: a bare type or true for a schema, an
// array with no items, and required as a property's own flag.
func complete(value any) (schema object, err error) {
	switch value := value.(type) {
	case object:
		schema = value
	case string:
		if !slices.Contains(jsonTypes, value) {
			return nil, fmt.Errorf(`%q is not a type; write { type = "string", description = %[1]q }`, value)
		}
		schema = object{"type": value}
	default:
		schema = object{}
	}
	if _, tuple := schema["items"].([]any); schema["type"] == "array" && !tuple {
		if schema["items"], err = complete(schema["items"]); err != nil {
			return nil, err
		}
	}
	required, _ := schema["required"].([]any)
	properties, _ := schema["properties"].(object)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		property, _ := properties[name].(object)
		if property["required"] == true && !slices.Contains(required, any(name)) {
			required = append(required, name)
		}
		if properties[name], err = complete(properties[name]); err != nil {
			return nil, err
		}
	}
	delete(schema, "required")
	if len(required) > 0 {
		schema["required"] = required
	}
	return schema, nil
}
