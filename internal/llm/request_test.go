package llm

import (
	"fmt"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func TestNothingOptionalIsSentUnasked(t *testing.T) {
	for _, service := range want.Each(t, Services()) {
		body := newRig(t, service.Name, hello).body(Prompt{})
		want.Lacks(t, body, "temperature", "top_p", "topP", `"stop"`, "tool", "effort", "num_predict", "maxOutputTokens", "max_completion_tokens", "system")
		want.Equal(t, strings.Contains(body, "max_tokens"), service.Protocol == Anthropic || service.Name == "cloudflare")
	}
}

func TestKeyGoesInOneHeader(t *testing.T) {
	for service, header := range want.Cases(t, map[string]string{
		"openai": "Authorization:[Bearer test-key]", "ollama-cloud": "Authorization:[Bearer test-key]",
		"anthropic": "X-Api-Key:[test-key]", "gemini": "X-Goog-Api-Key:[test-key]",
	}) {
		client := newRig(t, service, hello)
		client.body(Prompt{})
		request := fmt.Sprint(client.server.Chats()[0])
		want.Contains(t, request, header)
		want.Equal(t, strings.Count(request, "test-key"), 1)
	}
}

func TestParametersForEachModel(t *testing.T) {
	warm := Sampling{Temperature: new(0.0), TopP: new(0.5), MaxTokens: 5000}
	for _, c := range []struct {
		service, model string
		sampling       Sampling
		tools          bool
		has, lacks     []string
	}{
		{"openai", "gpt-6-luna", warm, false, []string{`"max_completion_tokens":5000`, `"temperature":0`, `"include_usage":true`}, []string{`"max_tokens"`, "reasoning"}},
		{"openai", "gpt-6-luna", Sampling{Effort: "high"}, true, []string{`"reasoning_effort":"none"`}, nil},
		{"openai", "gpt-5.4-mini", Sampling{}, true, []string{`"reasoning_effort":"none"`}, nil},
		{"openai", "gpt-5", Sampling{}, true, []string{`"name":"clock"`}, []string{"reasoning"}},
		{"openai", "gpt-4o", Sampling{}, true, nil, []string{"reasoning"}},
		{"groq", "qwen3", Sampling{Effort: "off"}, false, []string{`"reasoning_effort":"none"`}, nil},
		{"together", "m", Sampling{Effort: "off", MaxTokens: 9}, false, []string{`"reasoning":{"enabled":false}`, `"max_tokens":9`}, []string{"stream_options"}},
		{"nvidia", "m", Sampling{Effort: "off"}, false, []string{`"chat_template_kwargs":{"enable_thinking":false}`}, nil},
		{"openrouter", "~anthropic/claude-sonnet-latest", Sampling{Effort: "low"}, false, []string{`"reasoning":{"effort":"low"}`, `"cache_control":{"type":"ephemeral"}`}, nil},
		{"openrouter", "openai/gpt-5", Sampling{}, false, nil, []string{"cache_control"}},

		{"anthropic", "claude-opus-4-6", warm, false, []string{`"thinking":{"type":"adaptive","display":"summarized"}`, `"cache_control":{"type":"ephemeral"}`}, []string{"temperature", "top_p"}},
		{"anthropic", "claude-opus-5-5", Sampling{Effort: "high"}, true, []string{`"adaptive"`, `"output_config":{"effort":"high"}`, `"input_schema":{"type":"object"}`, `"max_tokens":64000`}, []string{"budget"}},
		{"anthropic", "claude-opus-5-5", Sampling{Effort: "off"}, false, []string{`"effort":"low"`}, []string{"thinking"}},
		{"bedrock", "anthropic.claude-haiku-5-5", Sampling{Effort: "off"}, false, []string{`"thinking":{"type":"disabled"}`}, nil},
		{"anthropic", "claude-sonnet-5-5", Sampling{Effort: "off"}, false, []string{`"thinking":{"type":"between_tools"}`}, nil},
		{"anthropic", "claude-mythos-5", Sampling{Effort: "off"}, false, []string{`"effort":"low"`}, []string{"thinking"}},
		{"anthropic", "claude-opus-5", Sampling{Effort: "off"}, false, []string{`"thinking":{"type":"disabled"}`}, nil},
		{"anthropic", "claude-opus-4-8", Sampling{Effort: "off", Temperature: new(0.5)}, false, nil, []string{"thinking", "temperature"}},
		{"anthropic", "claude-opus-4-20250514", Sampling{}, false, []string{`"max_tokens":32000`}, []string{"thinking"}},
		{"anthropic", "claude-haiku-4-5-20251001", warm, false, []string{`"temperature":0`}, []string{"thinking", "top_p"}},
		{"anthropic", "claude-haiku-4-5", Sampling{Effort: "high", MaxTokens: 5000}, false, []string{`"type":"enabled","budget_tokens":2500`}, nil},
		{"anthropic", "claude-3-5-haiku-20241022", Sampling{}, false, []string{`"max_tokens":8192`}, []string{"thinking"}},

		{"gemini", "gemini-3.8-flash", warm, true, []string{`"maxOutputTokens":5000`, `"includeThoughts":true`, `"parametersJsonSchema":{"type":"object"}`}, []string{"thinkingLevel"}},
		{"gemini", "gemini-3.8-flash", Sampling{Effort: "off"}, false, []string{`"thinkingLevel":"LOW"`}, []string{"Budget"}},
		{"gemini", "gemini-2.5-flash", Sampling{Effort: "off"}, false, []string{`"thinkingBudget":0`}, []string{"Level"}},

		{"ollama", "qwen3", warm, false, []string{`"options":{"num_ctx":8192,"num_predict":5000,"temperature":0,"top_p":0.5}`, `"truncate":false,"shift":false`}, []string{"think"}},
		{"ollama", "qwen3", Sampling{Effort: "off"}, false, []string{`"think":false`}, nil},
		{"ollama", "gpt-oss:120b-cloud", Sampling{Effort: "off"}, false, []string{`"think":"low"`}, []string{"num_ctx"}},
	} {
		t.Run(c.service+"/"+c.model, func(t *testing.T) {
			client := newRig(t, c.service, hello)
			client.Model, client.Sampling = c.model, c.sampling
			var prompt Prompt
			if c.tools {
				prompt.Tools = clockTool
			}
			body := client.body(prompt)
			want.Contains(t, body, c.has...)
			want.Lacks(t, body, c.lacks...)
		})
	}
}

func TestImages(t *testing.T) {
	picture := message.Part{Kind: message.ImagePart, Image: &message.Image{MediaType: "image/png", Data: []byte("png")}}
	for service, shape := range want.Cases(t, map[string]string{
		"openai":    `{"type":"image_url","image_url":{"url":"data:image/png;base64,cG5n"}}`,
		"anthropic": `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"cG5n"}}`,
		"gemini":    `{"inlineData":{"mimeType":"image/png","data":"cG5n"}}`,
		"ollama":    `"images":["cG5n"]`,
	}) {
		want.Contains(t, newRig(t, service, hello).body(Prompt{Messages: []message.Message{message.FromUser("what is it", picture)}}), shape, "what is it")
	}
}

// signedLoop is a tool loop in progress, as origin would have begun it.
func signedLoop(origin message.Origin) []message.Message {
	call := message.Call{ID: "functions.clock:0", Name: "clock", Arguments: `{"broken`}
	return []message.Message{
		message.FromUser("what time is it"),
		{Role: message.Assistant, Origin: origin, Parts: []message.Part{
			{Kind: message.ReasoningPart, Signature: "seal-of-thought"},
			{Kind: message.ReasoningPart, Opaque: []byte(`{"type":"redacted_thinking","data":"hidden-thought"}`)},
			{Kind: message.CallPart, Call: &call, Signature: "seal-of-call"},
		}},
		message.FromTools(call.Succeed("noon")),
	}
}

func TestSignedReasoningGoesBackOnlyWhereItIsValid(t *testing.T) {
	claude := newRig(t, "anthropic", hello)
	loop := signedLoop(claude.Origin())
	want.Contains(t, claude.body(Prompt{Messages: loop}),
		`{"type":"thinking","thinking":"","signature":"seal-of-thought"},{"type":"redacted_thinking","data":"hidden-thought"},`+
			`{"type":"tool_use","id":"functions_clock_0","name":"clock","input":{}}`, `"tool_use_id":"functions_clock_0"`)

	later := claude.body(Prompt{Messages: append(loop, message.FromUser("and now?"))})
	want.Lacks(t, later, "seal-of", "hidden-thought")
	want.Contains(t, later, `"content":"noon"},{"type":"text","text":"and now?"}`)

	for _, service := range want.Each(t, oneOfEach) {
		other := newRig(t, service, hello)
		other.Model = "another"
		body := other.body(Prompt{Messages: loop})
		want.Lacks(t, body, "seal-of", "hidden-thought", "broken")
		want.Equal(t, strings.Contains(body, "skip_thought_signature_validator"), service == "gemini")
	}
}

func TestThinkingBoundToAnotherPromptIsDropped(t *testing.T) {
	client := newRig(t, "anthropic", fakellm.Reply{Status: 400, Text: "messages.1: the thinking block is bound to a different conversation"}, hello)
	client.Model = "claude-opus-5-5"
	body := client.body(Prompt{Messages: signedLoop(client.Origin())})
	want.Lacks(t, body, "seal-of-thought")
	want.Contains(t, body, "adaptive")
}

func TestEveryCallInARequestHasAResult(t *testing.T) {
	for service, result := range want.Cases(t, map[string]string{"openai": `"role":"tool"`, "anthropic": `"tool_result"`, "gemini": `"functionResponse"`, "ollama": `"role":"tool"`}) {
		interrupted := signedLoop(message.Origin{})[:2]
		interrupted = append(interrupted, message.Message{Role: message.Assistant}, message.FromUser("never mind"))
		want.Contains(t, newRig(t, service, hello).body(Prompt{Messages: interrupted}), result, "was interrupted")
	}
}

func ofWords(count int) Prompt {
	return Prompt{Messages: []message.Message{message.FromUser(strings.Repeat("word ", count))}}
}

func TestOllamaWindow(t *testing.T) {
	show := fakellm.Reply{Raw: `{"model_info":{"llama.context_length":40000,"llama.rope.scaling.original_context_length":8}}`}
	t.Run("grows to fit and stays", func(t *testing.T) {
		client := newRig(t, "ollama", hello)
		client.server.Route("/api/show", show)
		want.Contains(t, client.body(ofWords(1)), `"num_ctx":8192`)
		want.Contains(t, client.body(ofWords(8000)), `"num_ctx":32768`)
		want.Contains(t, client.body(ofWords(1)), `"num_ctx":32768`)
		want.Contains(t, client.body(ofWords(30000)), `"num_ctx":40000`)
		_, err := client.send(ofWords(100000))
		want.Error(t, err, "too long for the 40000-token context window")
	})
	t.Run("keeps that of a loaded model", func(t *testing.T) {
		client := newRig(t, "ollama", hello)
		client.server.Route("/api/ps", fakellm.Reply{Raw: `{"models":[{"name":"fake:latest","context_length":65536}]}`})
		want.Contains(t, client.body(ofWords(1)), `"num_ctx":65536`)
	})
	t.Run("grows when the estimate was low", func(t *testing.T) {
		client := newRig(t, "ollama", fakellm.Reply{Status: 400, Raw: `{"error":"the input length exceeds the context length"}`}, hello)
		want.Contains(t, client.body(ofWords(1)), `"num_ctx":16384`)
	})
	t.Run("a cut on another protocol is an error", func(t *testing.T) {
		client := newRig(t, "custom", fakellm.Events(delta(`"content":"ok"`), `{"choices":[],"usage":{"prompt_tokens":4096}}`, "[DONE]"))
		_, err := client.send(ofWords(8000))
		want.Error(t, err, "read only 4096 tokens")
		_, err = client.send(ofWords(4000))
		want.NoError(t, err)
	})
}
