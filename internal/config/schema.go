package config

import (
	"errors"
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
	flatten(schema)
	encoded, err := json.Marshal(complete(schema), json.Deterministic(true))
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

// complete spells out the short forms that services refuse: a bare type, description or true for a
// schema, an array with no items, and required as a property's own flag.
func complete(value any) object {
	schema, isObject := value.(object)
	if !isObject {
		schema = object{}
	}
	if word, isText := value.(string); slices.Contains([]string{"string", "number", "integer", "boolean", "array", "object"}, word) {
		schema["type"] = word
	} else if isText {
		schema["type"], schema["description"] = "string", word
	}
	if _, tuple := schema["items"].([]any); schema["type"] == "array" && !tuple {
		schema["items"] = complete(schema["items"])
	}
	required, _ := schema["required"].([]any)
	properties, _ := schema["properties"].(object)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if property, _ := properties[name].(object); property["required"] == true && !slices.Contains(required, any(name)) {
			required = append(required, name)
		}
		properties[name] = complete(properties[name])
	}
	if delete(schema, "required"); len(required) > 0 {
		schema["required"] = required
	}
	return schema
}
