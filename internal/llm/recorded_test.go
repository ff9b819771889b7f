package llm

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/message"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// recording is a response of a real service, from ../shared/wire.
type recording struct {
	name, service, body, nextRequest string

	Protocol    string `json:"protocol"`
	Kind        string `json:"kind"`
	Status      int    `json:"status"`
	ContentType string `json:"content_type"`
	Expect      struct {
		Text      string   `json:"text"`
		Reasoning string   `json:"reasoning"`
		Error     string   `json:"error_contains"`
		ModelIDs  []string `json:"model_ids"`
		Calls     []struct {
			Name      string         `json:"name"`
			Arguments jsontext.Value `json:"arguments"`
		} `json:"tool_calls"`
	} `json:"expect"`
}

func recordings(t *testing.T) []recording {
	files, err := filepath.Glob(filepath.Join(need.Shared(t, "wire"), "*", "*", "case.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no recordings: %v", err)
	}
	var all []recording
	for _, file := range files {
		folder := filepath.Dir(file)
		read := func(name string) string {
			data, _ := os.ReadFile(filepath.Join(folder, name))
			return string(data)
		}
		r := recording{service: filepath.Base(filepath.Dir(folder)), body: read("body"), nextRequest: read("next_request.json")}
		r.name = r.service + "/" + filepath.Base(folder)
		want.NoError(t, json.Unmarshal([]byte(read("case.json")), &r))
		if service, _ := FindService(r.service); service.Protocol != r.Protocol {
			r.service = "custom"
		}
		all = append(all, r)
	}
	return all
}

func (r recording) serve(t *testing.T, bytesAtOnce int) *rig {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", r.ContentType)
		w.WriteHeader(r.Status)
		for chunk := range slices.Chunk([]byte(r.body), bytesAtOnce) {
			_, _ = w.Write(chunk)
			_ = http.NewResponseController(w).Flush()
		}
	}))
	t.Cleanup(server.Close)
	return rigAt(t, r.service, server.URL)
}

func canonical(t *testing.T, text string) string {
	value := jsontext.Value(text)
	want.NoError(t, value.Canonicalize())
	return string(value)
}

func TestRecordings(t *testing.T) {
	for _, r := range recordings(t) {
		for delivery, size := range map[string]int{"whole": len(r.body), "bytewise": 1} {
			t.Run(r.name+"/"+delivery, func(t *testing.T) {
				t.Parallel()
				client := r.serve(t, size)
				if r.Kind == "models" {
					r.checkModels(t, client)
				} else {
					r.checkReply(t, client)
				}
			})
		}
	}
}

func (r recording) checkModels(t *testing.T, client *rig) {
	models, err := client.Models(t.Context())
	want.NoError(t, err)
	var got, expected []string
	for _, model := range models {
		got = append(got, model.ID)
	}
	for _, id := range r.Expect.ModelIDs {
		expected = append(expected, strings.TrimPrefix(id, "models/"))
	}
	want.Equal(t, got, expected)
}

func (r recording) checkReply(t *testing.T, client *rig) {
	client.Retries = 0 // each would get the same recording
	reply, err := client.ask()
	if r.Expect.Error != "" {
		want.Error(t, err, r.Expect.Error)
		want.Lacks(t, err.Error(), "\n")
	} else {
		want.NoError(t, err)
		limited := strings.Contains(r.name, "max-tokens") || strings.Contains(r.name, "length")
		want.Equal(t, reply.Finish == message.Length, limited)
	}
	want.Equal(t, reply.Message.Text(), r.Expect.Text)
	want.Equal(t, reply.Message.Reasoning(), r.Expect.Reasoning)
	want.Equal(t, client.shown[message.TextPart], r.Expect.Text)
	want.Equal(t, client.shown[message.ReasoningPart], r.Expect.Reasoning)
	var got, expected []string
	for _, call := range reply.Message.Calls() {
		got = append(got, call.Name+canonical(t, call.Arguments))
	}
	for _, call := range r.Expect.Calls {
		expected = append(expected, call.Name+canonical(t, string(call.Arguments)))
	}
	want.Equal(t, got, expected)
}

func TestRecordedDetails(t *testing.T) {
	usages := map[string]message.Usage{
		"anthropic/text-cache-read":      {Input: 1601, Output: 4, Cached: 1599},
		"groq/reasoning-x-groq-usage":    {Input: 451, Output: 59},
		"gemini/text-trailing-signature": {Input: 646, Output: 39, Reasoning: 20},
		"ollama/thinking-tool-call":      {Input: 234, Output: 517},
	}
	type price = [2]float64
	models := map[string]struct {
		model Model
		price price
	}{
		"groq/models":                {Model{ID: "openai/gpt-oss-120b", Chat: true, Window: 131072, Tools: true, TextOnly: true, Reasoning: true}, price{0.15, 0.6}},
		"together/models-bare-array": {Model{ID: "openai/gpt-oss-120b", Chat: true, Window: 131072}, price{0.15, 0.6}},
		"cloudflare/models":          {Model{ID: "@cf/meta/llama-3.3-70b-instruct-fp8-fast", Chat: true, Window: 24000, Tools: true}, price{0.29, 2.25}},
		"anthropic/models":           {model: Model{ID: "claude-opus-4-7", Chat: true, Window: 1000000, Tools: true, Vision: true, Reasoning: true}},
		"gemini/models":              {model: Model{ID: "gemini-flash-latest", Chat: true, Window: 1048576, Reasoning: true}},
		"openai/models":              {model: Model{ID: "gpt-4-0613"}},
	}
	for _, r := range want.Each(t, recordings(t)) {
		if usage, ok := usages[r.name]; ok {
			reply, _ := r.serve(t, len(r.body)).ask()
			want.Equal(t, reply.Usage, usage)
			delete(usages, r.name)
		}
		if expected, ok := models[r.name]; ok {
			listed, _ := r.serve(t, len(r.body)).Models(t.Context())
			got, _ := FindModel(listed, expected.model.ID)
			var gotPrice price
			if got.Price != nil {
				gotPrice, got.Price = price{got.Price.Input, got.Price.Output}, nil
			}
			want.Equal(t, got, expected.model)
			want.Equal(t, gotPrice, expected.price)
			delete(models, r.name)
		}
	}
	want.Equal(t, len(usages)+len(models), 0)
}

// The request after a tool call must carry the same signatures, reasoning, ids and arguments as
// the one that the real service accepted.
func TestFollowUpRequests(t *testing.T) {
	for _, r := range recordings(t) {
		if r.nextRequest == "" {
			continue
		}
		t.Run(r.name, func(t *testing.T) {
			client := newRig(t, r.service, fakellm.Reply{Raw: r.body}, hello)
			reply, err := client.ask()
			want.NoError(t, err)
			var results []message.Result
			for _, call := range reply.Message.Calls() {
				results = append(results, call.Succeed("fine"))
			}
			history := []message.Message{message.FromUser("hi"), reply.Message, message.FromTools(results...)}
			got, expected := toolTurn(t, client.body(Prompt{Messages: history})), toolTurn(t, r.nextRequest)

			if len(expected["reasoning"]) > 0 {
				delete(expected, "reasoning_content") // that client sent both names, and one is enough
			}
			if strings.Contains(r.name, "no-id") {
				delete(expected, "id") // that client made one up
				want.Equal(t, got["id"], nil)
			}
			if len(expected["name"]) == 0 {
				t.Fatal("found no tool call in next_request.json")
			}
			for field, values := range want.Cases(t, expected) {
				want.Equal(t, append([]string{field}, got[field]...), append([]string{field}, values...))
			}
		})
	}
}

// toolTurn returns, in order, the values of the fields that matter from the last model turn onwards.
func toolTurn(t *testing.T, request string) map[string][]string {
	var body struct {
		Messages []jsontext.Value `json:"messages"`
		Contents []jsontext.Value `json:"contents"`
	}
	want.NoError(t, json.Unmarshal([]byte(request), &body))
	var fields map[string][]string
	for _, turn := range slices.Concat(body.Messages, body.Contents) {
		if text := canonical(t, string(turn)); fields == nil || strings.Contains(text, `"role":"assistant"`) || strings.Contains(text, `"role":"model"`) {
			fields = map[string][]string{}
		}
		collectFields(t, turn, fields)
	}
	return fields
}

func collectFields(t *testing.T, value jsontext.Value, into map[string][]string) {
	var (
		items  []jsontext.Value
		object map[string]jsontext.Value
	)
	if json.Unmarshal(value, &items) != nil && json.Unmarshal(value, &object) != nil {
		return
	}
	for _, item := range items {
		collectFields(t, item, into)
	}
	for name, field := range object {
		switch name {
		case "arguments", "args", "input":
			text := string(field)
			_ = json.Unmarshal(field, &text) // one protocol wraps them in a string
			into[name] = append(into[name], canonical(t, cmp.Or(strings.TrimPrefix(text, "null"), "{}")))
		case "role", "id", "name", "tool_name", "tool_call_id", "tool_use_id",
			"thinking", "signature", "thoughtSignature", "reasoning", "reasoning_content", "reasoning_details":
			into[name] = append(into[name], canonical(t, string(field)))
		default:
			collectFields(t, field, into)
		}
	}
}
