package openai

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/llm/wire"
)

type responseFormat struct {
	Type   string      `json:"type"`
	Schema namedSchema `json:"json_schema,omitzero"`
}

type namedSchema struct {
	Name   string         `json:"name"`
	Schema jsontext.Value `json:"schema"`
	Strict bool           `json:"strict"`
}

func nameSchema(schema jsontext.Value, features *wire.Features) namedSchema {
	return namedSchema{Name: "answer", Schema: schema, Strict: isClosed(schema) && features.Use(wire.StrictSchema)}
}

func (d Dialect) format(schema jsontext.Value, features *wire.Features) responseFormat {
	switch {
	case schema == nil || !features.Use(wire.Schema):
		return responseFormat{}
	case !d.NoSchemas:
		return responseFormat{Type: "json_schema", Schema: nameSchema(schema, features)}
	case string(wire.ParseObject(schema).Get("type")) == `"object"`:
		return responseFormat{Type: "json_object"}
	}
	return responseFormat{}
}

// isClosed reports whether each object in schema requires all its properties and allows no others, as strict
// mode demands. Closing any other schema would change what the user asked for.
func isClosed(schema jsontext.Value) bool {
	keywords := wire.ParseObject(schema)
	properties := wire.ParseObject(keywords.Get("properties"))
	isObject := properties != nil || string(keywords.Get("type")) == `"object"`
	if isObject && string(keywords.Get("additionalProperties")) != "false" {
		return false
	}
	required, _ := wire.Decode[[]string](keywords.Get("required"))
	if slices.ContainsFunc(properties, func(p wire.Member) bool { return !slices.Contains(required, p.Name) }) {
		return false
	}
	inner, _ := wire.Decode[[]jsontext.Value](keywords.Get("anyOf"))
	if items := keywords.Get("items"); items != nil {
		inner = append(inner, items)
	}
	definitions := slices.Concat(wire.ParseObject(keywords.Get("$defs")), wire.ParseObject(keywords.Get("definitions")))
	for _, named := range slices.Concat(properties, definitions) {
		inner = append(inner, named.Value)
	}
	return !slices.ContainsFunc(inner, func(schema jsontext.Value) bool { return !isClosed(schema) })
}
