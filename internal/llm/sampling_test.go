package llm

import (
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func TestAPromptsSamplingGoesOverTheClients(t *testing.T) {
	for service, fields := range want.Cases(t, map[string][]string{
		"custom":    {`"temperature":0.25`, `"top_k":40`, `"seed":7`, `"stop":["END"]`},
		"anthropic": {`"temperature":0.25`, `"top_k":40`, `"stop_sequences":["END"]`},
		"gemini":    {`"temperature":0.25`, `"topK":40`, `"seed":7`, `"stopSequences":["END"]`},
		"ollama":    {`"temperature":0.25`, `"top_k":40`, `"seed":7`, `"stop":["END"]`},
	}) {
		client := newRig(t, service, hello)
		client.Sampling = Sampling{Temperature: new(1.0), Seed: new(7)}
		own := Sampling{Temperature: new(0.25), TopK: new(40), Stop: []string{"END"}}
		want.Contains(t, client.body(Prompt{Sampling: own}), fields...)
		want.Lacks(t, client.body(Prompt{}), "END")
		if service == "anthropic" {
			want.Equal(t, client.said(), "fake does not take seed, so it was left out")
		}
	}
}

func TestARefusedValueDoesNotRuleOutAnother(t *testing.T) {
	client := newRig(t, "custom", fakellm.Reply{Status: 400, Text: "temperature must be at most 2"}, hello)
	hot := Prompt{Sampling: Sampling{Temperature: new(5.0)}}
	want.Lacks(t, client.body(hot), "temperature")
	want.Contains(t, client.body(Prompt{Sampling: Sampling{Temperature: new(0.5)}}), `"temperature":0.5`)
	want.Lacks(t, client.body(hot), "temperature")
}

func TestARefusedEffortGivesWayToTheNearest(t *testing.T) {
	refusal := fakellm.Reply{Status: 400, Text: "that effort is not supported with this model"}
	for _, c := range want.Each(t, []struct {
		service, model string
		effort         Effort
		first, second  string
	}{
		{"groq", "m", "off", `"reasoning_effort":"none"`, `"reasoning_effort":"low"`},
		{"custom", "m", "max", `"reasoning_effort":"max"`, `"reasoning_effort":"high"`},
		{"anthropic", "claude-opus-4-6", "xhigh", `"effort":"xhigh"`, `"effort":"high"`},
		{"gemini", "gemini-3.8-flash", "minimal", `"MINIMAL"`, `"LOW"`},
		{"ollama", "m", "max", `"think":"max"`, `"think":"high"`},
	}) {
		client := newRig(t, c.service, refusal, hello)
		client.Model = c.model
		want.Contains(t, client.body(Prompt{Sampling: Sampling{Effort: c.effort}}), c.second)
		want.Contains(t, client.server.Chats()[0].Body, c.first)
	}
}

const (
	closedSchema = `{"type":"object","properties":{"z":{"type":"integer"}},"required":["z"],"additionalProperties":false}`
	looseSchema  = `{"type":"object","properties":{"z":{"type":"integer","minimum":1},"minimum":{"oneOf":[{"type":"null"}]}}}`
)

func TestASchemaGoesInEachProtocolsOwnField(t *testing.T) {
	for _, c := range want.Each(t, []struct{ service, schema, sent string }{
		{"custom", closedSchema, `"response_format":{"type":"json_schema","json_schema":{"name":"answer","schema":` + closedSchema + `,"strict":true}}`},
		{"custom", looseSchema, looseSchema + `,"strict":false`},
		{"gemini", looseSchema, `"responseMimeType":"application/json","responseJsonSchema":` + looseSchema},
		{"ollama", looseSchema, `"format":` + looseSchema},
		{"anthropic", looseSchema, `"output_config":{"format":{"type":"json_schema","schema":{"type":"object","properties":` +
			`{"z":{"type":"integer"},"minimum":{"anyOf":[{"type":"null"}]}},"additionalProperties":false}}}`},
	}) {
		want.Contains(t, newRig(t, c.service, hello).body(Prompt{Schema: []byte(c.schema)}), c.sent, "Answer with JSON")
	}
	anyKeys := Prompt{Schema: []byte(`{"type":"object","additionalProperties":{"type":"integer"}}`)}
	want.Lacks(t, newRig(t, "anthropic", hello).body(anyKeys), "output_config")
	withTools := Prompt{Schema: []byte(closedSchema), Tools: clockTool}
	want.Lacks(t, newRig(t, "ollama", hello).body(withTools), `"format"`)
}

func TestARefusedSchemaStaysInThePrompt(t *testing.T) {
	claude := newRig(t, "anthropic", fakellm.Reply{Status: 400, Text: "output_config.format.schema: it is recursive"}, hello)
	claude.Model = "claude-opus-5-5"
	body := claude.body(Prompt{Schema: []byte(closedSchema), Sampling: Sampling{Effort: "high"}})
	want.Contains(t, body, `"output_config":{"effort":"high"}`, `\"required\":[\"z\"]`)

	refusal := fakellm.Reply{Status: 400, Text: "response_format is not supported with streaming"}
	groq := newRig(t, "groq", refusal, refusal, hello)
	want.Lacks(t, groq.body(Prompt{Schema: []byte(closedSchema)}), "response_format")
	want.Contains(t, groq.server.Chats()[1].Body, `"strict":false`)
	want.Contains(t, groq.said(), "without structured output")
}
