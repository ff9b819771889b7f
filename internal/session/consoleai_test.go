package session

import (
	"fmt"
	"testing"

	"nacre/internal/message"
	"nacre/internal/testkit/want"
)

func TestEachFormImportsAsTheSameConversation(t *testing.T) {
	const gif = "R0lGODlhAQ=="
	for form, text := range want.Cases(t, map[string]string{
		"openai": `[{"role":"system","content":"Be kind."},
			{"role":"user","content":[{"type":"text","text":"look"},{"type":"image_url","image_url":{"url":"data:image/png;base64,` + gif + `"}}]},
			{"role":"assistant","content":null,"tool_calls":[{"id":"a","function":{"name":"one","arguments":"{\"x\":1}"}},{"id":"b","function":{"name":"two","arguments":""}}]},
			{"role":"tool","tool_call_id":"b","content":"2"},{"role":"tool","tool_call_id":"a","content":"1"},{"role":"assistant","content":"Seen."}]`,
		"ollama": `[{"role":"user","content":"look","images":["` + gif + `"]},
			{"role":"assistant","content":"","tool_calls":[{"function":{"name":"one","arguments":{"x": 1}}},{"function":{"name":"two"}}]},
			{"role":"tool","content":"1"},{"role":"tool","tool_name":"two","content":"2"},{"role":"assistant","content":"Seen."}]`,
		"gemini": `[{"role":"user","parts":[{"text":"look"},{"inline_data":{"mime_type":"image/gif","data":"` + gif + `"}}]},
			{"role":"model","parts":[{"functionCall":{"name":"one","args":{"x":1}}},{"functionCall":{"name":"two","args":{}}}]},
			{"role":"user","parts":[{"functionResponse":{"name":"two","response":2}},{"functionResponse":{"name":"one","response":1}}]},
			{"role":"model","parts":[{"text":"Seen."}]}]`,
	}) {
		history, err := ImportConsoleAI(text)
		want.NoError(t, err)
		got := ""
		for _, m := range message.Mend(history) {
			got += fmt.Sprintf("%s:%s", m.Role, m.Text())
			for _, image := range m.Images() {
				got += " " + image.MediaType
			}
			for _, call := range m.Calls() {
				got += " " + call.Name + call.Arguments
			}
			for _, result := range m.Results() {
				got += " " + result.Name + "=" + result.Text
			}
			got += "; "
		}
		want.Equal(t, form+" "+got, form+` user:look image/gif; assistant: one{"x":1} two{}; tool: one=1 two=2; assistant:Seen.; `)
	}
	for text, cause := range want.Cases(t, map[string]string{"": "not a JSON array", "[]": "no conversation", `[{"role":"narrator"}]`: `message 1: its role is "narrator"`}) {
		_, err := ImportConsoleAI(text)
		want.Error(t, err, cause)
	}
}
