package config

import (
	"testing"

	"nacre/internal/testkit/want"
)

func TestSchemasAreMadeAcceptable(t *testing.T) {
	for written, properties := range want.Cases(t, map[string]string{
		`{"type":"object"}`:                                                      `{}`,
		`{"city":"string"}`:                                                      `{"city":{"type":"string"}}`,
		`{"city":{"type":"string","required":true}}`:                             `{"city":{"type":"string"}},"required":["city"]`,
		`{"properties":{"any":true,"list":{"type":"array"}}}`:                    `{"any":{},"list":{"items":{},"type":"array"}}`,
		`{"type":"object","oneOf":[{"properties":{"id":{}},"required":["id"]}]}`: `{"id":{}}`,
	}) {
		var schema Schema
		want.NoError(t, schema.UnmarshalTOML(written))
		want.Equal(t, string(schema), `{"properties":`+properties+`,"type":"object"}`)
	}
}
