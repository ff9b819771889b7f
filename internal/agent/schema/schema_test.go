package schema

import (
	"math/rand/v2"
	"testing"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func TestAFaultInASchemaIsNamed(t *testing.T) {
	for text, cause := range want.Cases(t, map[string]string{
		"{\n\"type\": \"object\",\n}":                          "is not valid JSON",
		`{"type": "object", "type": "array"}`:                  "duplicate",
		`{"name": "string"}`:                                   "any answer would match",
		`{"properties": {"a": "string"}}`:                      "#/properties/a is not a schema",
		`{"items": {"type": ["null", "str"]}}`:                 "at #/items, the type str is not one of",
		`{"type": "object", "requird": ["a"]}`:                 `did you mean "required"?`,
		`{"properties": {"a": {"required": true}}}`:            `"required" must be a list`,
		`{"type": "string", "minLength": "3"}`:                 "minLength",
		`{"pattern": "(?=a)"}`:                                 "pattern",
		`{"$ref": "https://example.com/a.json"}`:               "leads out of the schema",
		`{"$ref": "#/$defs/gone"}`:                             "gone",
		`{"$anchor": "a", "allOf": [{"$ref": "#a"}]}`:          "without end",
		`{"$ref": "#"}`:                                        "without end",
		`{"$defs": {"a": {"anyOf": [{"$ref": "#/$defs/a"}]}}}`: "without end",
	}) {
		_, err := Load(text)
		want.Error(t, err, cause)
	}
}

func TestAnswersAreCheckedInEveryDraft(t *testing.T) {
	for text, answers := range want.Cases(t, map[string][2]string{ // one that matches, and one that does not
		`{"type": "array", "items": {"$ref": "#"}, "title": "tree", "x-order": 1}`:                   {"[[], [[]]]", "[[1]]"},
		`{"$schema": "http://json-schema.org/draft-04/schema", "id": "n", "type": "integer"}`:        {"12345678901234567890", "1.5"},
		`{"$schema": "https://json-schema.org/draft/2019-09/schema", "items": [{"type": "string"}]}`: {`["a", 1]`, "[1]"},
		`{"$schema": "http://json-schema.org/draft-07/schema#", "dependencies": {"a": ["b"]}}`:       {`{"a": 1, "b": 2}`, `{"a": 1}`},
		`{"properties": {"typ": {"enum": ["a"]}}, "required": ["typ"]}`:                              {`{"typ": "a"}`, `{"typ": "a"} and more`},
	}) {
		schema, err := Load(text)
		want.NoError(t, err)
		want.NoError(t, schema.Check(answers[0]))
		want.Error(t, schema.Check(answers[1]))
	}
}

// FuzzSchema looks for a schema that is accepted, and then makes the validator panic or never end.
func FuzzSchema(f *testing.F) {
	seeds := []string{
		`{"type": "object", "properties": {"a": {"$ref": "#/$defs/a"}}, "required": ["a"], "$defs": {"a": {"items": {"$ref": "#"}}}}`,
		`{"anyOf": [{"type": "string", "pattern": "^a"}, {"multipleOf": 2}], "not": {"enum": [1]}, "items": [true]}`,
		`{"$anchor": "a", "allOf": [{"$ref": "#a"}]}`,
		`{"$dynamicAnchor": "a", "allOf": [{"$dynamicRef": "#a"}]}`,
		`{"dependencies": {"a": {"$ref": "#"}}, "items": [true]}`,
		`{"$defs": {"a": {"$id": "http://example.com/a", "$ref": "#"}}, "$ref": "#/$defs/a"}`,
		`{"type": "number", "multipleOf": 0}`,
	}
	mutate.Fuzz(f, seeds, 500, func(t *testing.T, text string, _ *rand.Rand) {
		schema, err := parse(text)
		if err != nil {
			return
		}
		for _, answer := range []string{`{"a": [{"a": []}]}`, `"a"`, `[4, null]`, `3`} {
			_ = schema.Check(answer)
		}
		want.Error(t, schema.Check("not JSON"))
	})
}
