package anthropic

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/llm/wire"
)

// enforceable returns the part of schema that the service can enforce. It refuses bounds and most other
// keywords, which the model still reads in its prompt. The result is nil for a schema with an object whose
// keys are open, since the service allows only the keys that are listed.
func enforceable(schema jsontext.Value) jsontext.Value {
	var n narrowing
	narrowed := n.schema(schema)
	if n.foundOpenObject {
		return nil
	}
	return narrowed
}

type narrowing struct{ foundOpenObject bool }

var stringFormats = []string{
	"date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid",
}

func (n *narrowing) schema(schema jsontext.Value) jsontext.Value {
	keywords := wire.ParseObject(schema)
	if keywords == nil {
		return schema
	}
	var kept wire.Object
	for _, keyword := range keywords {
		if keyword.Name == "oneOf" && keywords.Get("anyOf") == nil {
			keyword.Name = "anyOf"
		}
		if value := n.keyword(keyword); value != nil {
			kept = append(kept, wire.Member{Name: keyword.Name, Value: value})
		}
	}
	hasProperties := keywords.Get("properties") != nil
	if hasProperties || string(keywords.Get("type")) == `"object"` {
		others := keywords.Get("additionalProperties")
		allowsOthers := (others != nil && string(others) != "false") || keywords.Get("patternProperties") != nil
		n.foundOpenObject = n.foundOpenObject || allowsOthers || !hasProperties
		kept = append(kept, wire.Member{Name: "additionalProperties", Value: wire.Encode(false)})
	}
	return wire.Encode(kept)
}

// keyword returns the value to send for one keyword, or nil to leave it out.
func (n *narrowing) keyword(keyword wire.Member) jsontext.Value {
	switch keyword.Name {
	case "$ref", "type", "title", "description", "enum", "const", "required":
		return keyword.Value
	case "items":
		return n.schema(keyword.Value)
	case "properties", "$defs", "definitions":
		named := wire.ParseObject(keyword.Value)
		for i := range named {
			named[i].Value = n.schema(named[i].Value)
		}
		return wire.Encode(named)
	case "anyOf", "allOf":
		branches, _ := wire.Decode[[]jsontext.Value](keyword.Value)
		for i := range branches {
			branches[i] = n.schema(branches[i])
		}
		return wire.Encode(branches)
	case "minItems":
		least, _ := wire.Decode[int](keyword.Value)
		return wire.Encode(min(least, 1))
	case "format":
		if format, _ := wire.Decode[string](keyword.Value); slices.Contains(stringFormats, format) {
			return keyword.Value
		}
	}
	return nil
}
