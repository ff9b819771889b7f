package schema

import (
	"testing"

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
		`{"properties": {"typ": {"enum": ["a"]}}, "required": ["typ"]}`:                              {`{"typ": "a"}`, `{"typ": "a"} and more`},
	}) {
		schema, err := Load(text)
		want.NoError(t, err)
		want.NoError(t, schema.Check(answers[0]))
		want.Error(t, schema.Check(answers[1]))
	}
}
