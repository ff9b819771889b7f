package role

import (
	"math/rand/v2"
	"testing"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func FuzzRole(f *testing.F) {
	seeds := []string{
		"---\nmodel: a\nsettings:\n  stop: [END]\ntools: [get_time]\nvariables:\n  lang: Go\nprompt: '{{input}}'\n---\nIn {{lang}}.",
		"---\nschema: &a\n  properties: {name: {type: string}, again: *a}\n---\nText.",
		"Use `{{x}}` and {{y}}.\n```context\ngit log {{y}} \"{{y}}\" '{{y}}'\n```\n",
	}
	mutate.Fuzz(f, seeds, 500, func(t *testing.T, source string, _ *rand.Rand) {
		template := Role{Name: "fuzzed", Source: source}
		if template.parse() != nil {
			return
		}
		const value = "$(unsafe)\x01"
		values := map[string]string{}
		for _, name := range template.Variables() {
			values[name] = value
		}
		filled, err := template.Fill(values)
		want.NoError(t, err)
		want.Contains(t, filled.Ask("the words"), "the words")
		for _, command := range filled.Commands {
			script, _ := filled.withVariables(command)
			want.Lacks(t, script, value)
		}
	})
}
