package llm

import (
	"fmt"
	"testing"

	"nacre/internal/base/problem"
	"nacre/internal/llm/anthropic"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func TestPaging(t *testing.T) {
	for service, pages := range want.Cases(t, map[string]map[string]string{
		"anthropic": {
			"/models":                       `{"data":[{"id":"a"}],"has_more":true,"last_id":"a"}`,
			"/models?after_id=a&limit=1000": `{"data":[{"id":"b"}],"has_more":false,"last_id":"b"}`,
		},
		"gemini": {
			"/models":        `{"models":[{"name":"models/a"}],"nextPageToken":"x y"}`,
			"&pageToken=x+y": `{"models":[{"name":"models/b"}]}`,
		},
		"cloudflare": {
			"/ai/models/search?page=1&per_page=100": `{"result":[{"name":"a"}],"result_info":{"total_count":1}}`,
			"/ai/models/search?page=2&per_page=100": `{"result":[{"name":"b"}]}`,
			"/ai/models/search":                     `{"result":[]}`,
		},
	}) {
		client := newRig(t, service)
		for suffix, page := range pages {
			client.server.Route(suffix, fakellm.Reply{Raw: page})
		}
		models, err := client.Models(t.Context())
		want.NoError(t, err)
		var ids []string
		for _, model := range models {
			ids = append(ids, model.ID)
		}
		want.Equal(t, ids, []string{"a", "b"})
	}
}

func TestWhatListsSay(t *testing.T) {
	for entry, expected := range want.Cases(t, map[string]string{
		`"context_size":8192,"input_token_price_per_m":1500,"output_token_price_per_m":6000`: "8192 &{0.15 0.6} true",
		`"meta":{"n_ctx":512,"n_ctx_train":131072}`:                                          "512 <nil> true",
		`"max_model_len":32768`:                             "32768 <nil> true",
		`"pricing":{"prompt":"-1","completion":"-1"}`:       "0 <nil> true",
		`"pricing":{"prompt":"0","completion":"0"}`:         "0 &{0 0} true",
		`"pricing":{"input":0,"output":0}`:                  "0 <nil> true",
		`"features":{"an":"object"},"context_length":"big"`: "0 <nil> true",
		`"type":"embedding"`:                                "0 <nil> false",
		`"active":false`:                                    "0 <nil> false",
		`"output_modalities":["speech"]`:                    "0 <nil> false",
	}) {
		client := newRig(t, "custom")
		client.server.Route("/models", fakellm.Reply{Raw: `{"data":[{` + entry + `,"id":"m"}]}`})
		models, err := client.Models(t.Context())
		want.NoError(t, err)
		want.Equal(t, fmt.Sprint(models[0].Window, models[0].Price, models[0].Chat), expected)
	}
}

func TestAMissingModelOffersTheNearest(t *testing.T) {
	for _, refusal := range want.Each(t, []fakellm.Reply{
		{Status: 404, Text: "The model does not exist"},
		{Status: 410, Raw: `{"status":410,"title":"Gone"}`},
		{Status: 400, Raw: `{"error":{"message":"retired","code":"model_decommissioned"}}`},
		{Status: 400, Text: "llama-3.3-70b is not a valid model ID"},
	}) {
		client := newRig(t, "groq", refusal)
		client.Model = "llama-3.3-70b"
		client.server.Route("/models", fakellm.Reply{Raw: `{"data":[{"id":"qwen3"},{"id":"whisper-70b"},{"id":"llama-4-70b"},{"id":"meta/llama-3.3-70b-instruct"}]}`})
		_, err := client.ask()
		want.Contains(t, problem.Hint(err).String(), "meta/llama-3.3-70b-instruct, llama-4-70b; pick one with -m")
	}
}

func TestAnErrorUnderStatus200IsNotAnEmptyList(t *testing.T) {
	client := newRig(t, "custom")
	client.server.Route("/models", fakellm.Reply{Raw: `{"error":"Unexpected endpoint"}`})
	_, err := client.Models(t.Context())
	want.Error(t, err, "Unexpected endpoint")
}

func TestNewestOpus(t *testing.T) {
	models := []Model{{ID: "claude-opus-4-20250514"}, {ID: "claude-sonnet-6"}, {ID: "claude-opus-4-10"}, {ID: "claude-opus-4-8"}, {ID: "claude-3-opus-20240229"}}
	want.Equal(t, anthropic.NewestOpus(models), "claude-opus-4-10")
	want.Equal(t, anthropic.NewestOpus(models[1:2]), "")
}
