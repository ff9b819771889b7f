package provider

import (
	"fmt"
	"strings"
	"testing"

	"nacre/internal/base/problem"
	"nacre/internal/llm"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func TestAServicesAddressAndProtocol(t *testing.T) {
	for _, c := range want.Each(t, []struct {
		toml, environ, expected string
		api                     llm.API
	}{
		{"", "OPENAI_API_KEY=k", "responses https://api.openai.com/v1", 0},
		{"[providers.openai]\nprotocol = 'openai'", "OPENAI_API_KEY=k", "openai https://api.openai.com/v1", 0},
		{"", "OPENAI_BASE_URL=http://p/v1", "openai http://p/v1", llm.ResponsesFirstForGPT},
		{"", "OPENAI_URL_ENDPOINT=https://api.openai.com/v1/chat/completions OPENAI_API_KEY=k", "openai https://api.openai.com/v1", 0},
		{"", "OPENAI_URL_ENDPOINT=http://p/v1/responses", "responses http://p/v1", 0},
		{"", "AZURE_OPENAI_API_KEY=k AZURE_RESOURCE_NAME=acme", "responses https://acme.openai.azure.com/openai/v1", 0},
		{"", "AZURE_OPENAI_API_KEY=k AZURE_OPENAI_ENDPOINT=https://acme.openai.azure.com/", "openai https://acme.openai.azure.com/openai/v1", llm.ResponsesFirst},
		{"", "AWS_BEARER_TOKEN_BEDROCK=k AWS_REGION=eu-west-1", "anthropic https://bedrock-mantle.eu-west-1.api.aws/anthropic/v1", 0},
		{"[providers.bedrock]\nregion = 'us-east-1'", "AWS_BEARER_TOKEN_BEDROCK=k AWS_REGION=eu-west-1", "anthropic https://bedrock-mantle.us-east-1.api.aws/anthropic/v1", 0},
		{"", "DEEPSEEK_API_KEY=k", "openai https://api.deepseek.com", 0},
		{"", "MISTRAL_API_KEY=k", "openai https://api.mistral.ai/v1", 0},
		{"", "XAI_API_KEY=k", "responses https://api.x.ai/v1", 0},
		{"[providers.mistral]\nbase_url = 'http://w/v1'", "GROQ_API_KEY=k", "openai http://w/v1", 0},
	}) {
		selection, err := resolver(t, c.toml, strings.Fields(c.environ)...).Select(t.Context(), Flags{})
		want.NoError(t, err)
		client := selection.Client
		want.Equal(t, fmt.Sprint(client.Protocol, " ", client.Endpoint.Base), c.expected)
		want.Equal(t, client.API, c.api)
		want.Equal(t, client.Endpoint.Bearer, selection.Name == "bedrock")
	}
}

func TestARunningOllamaComesBeforeALastResort(t *testing.T) {
	selection, err := chosen(t, resolver(t, "", "OLLAMA_HOST="+fakellm.New(t).URL, "DEEPSEEK_API_KEY=k"))
	want.NoError(t, err)
	want.Equal(t, selection.Name, "ollama")
}

func TestABadProviderSettingIsNamed(t *testing.T) {
	const work = "[providers.work]\nbase_url = 'http://w'\n"
	for _, c := range want.Each(t, []struct{ toml, environ, expected string }{
		{"", "AWS_BEARER_TOKEN_BEDROCK=k", "needs its region as well as a key set AWS_REGION"},
		{"", "AWS_BEARER_TOKEN_BEDROCK=k AWS_REGION=elsewhere.example/", "only letters, digits and hyphens"},
		{"", "AZURE_OPENAI_API_KEY=k", "set AZURE_OPENAI_ENDPOINT"},
		{"", "AZURE_OPENAI_API_KEY=k AZURE_RESOURCE_NAME=acme", "one of your deployments"},
		{work + "dialect = 'deepsek'", "", "did you mean deepseek"},
		{work + "dialect = 'groq'\nprotocol = 'gemini'", "", "no meaning in the gemini protocol"},
		{work + "fallback = ['grok']", "", `fallback has "grok", which is no provider`},
		{work + "headers = { Api-Key = '${MINE}' }", "", "needs the variable MINE"},
		{work + `headers = { Api-Key = "sk-hidden\nX: y" }`, "", "Api-Key holds a line break"},
	}) {
		selection, err := resolver(t, c.toml, strings.Fields(c.environ)...).Select(t.Context(), Flags{})
		if err == nil {
			err = selection.ChooseModel(t.Context())
		}
		want.Equal(t, problem.Status(err), problem.StatusUsage)
		want.Contains(t, err.Error()+" "+problem.Hint(err).String(), c.expected)
		want.Lacks(t, err.Error(), "sk-hidden")
	}
}

func TestHeadersStayWithTheirHost(t *testing.T) {
	const table = "[providers.openai]\nbase_url = 'http://w/v1'\nheaders = { api-key = 'Bearer ${MINE}', X-Team = 'search' }"
	r := resolver(t, table, "MINE=in-header")
	selection, err := r.Select(t.Context(), Flags{})
	want.NoError(t, err)
	want.Equal(t, fmt.Sprint(selection.Client.Endpoint.Header), "map[Api-Key:[Bearer in-header] X-Team:[search]]")
	held := strings.Join(HeldKeys(r.Config), " ")
	want.Contains(t, held, "in-header")
	want.Lacks(t, held, "search")

	selection, err = resolver(t, table, "MINE=in-header", "OPENAI_BASE_URL=http://p").Select(t.Context(), Flags{})
	want.NoError(t, err)
	want.Equal(t, len(selection.Client.Endpoint.Header), 0)
}

func TestAModelCanNameItsProvider(t *testing.T) {
	cfg := resolver(t, "[aliases]\nFast = 'groq:openai/gpt-oss-20b'\nq = 'qwen3:8b'\n[providers.work]\nbase_url = 'http://w'").Config
	for typed, meant := range want.Cases(t, map[Flags]Flags{
		{Model: "fast"}:                            {Provider: "groq", Model: "openai/gpt-oss-20b"},
		{Model: "q"}:                               {Model: "qwen3:8b"},
		{Model: "Work:a:b"}:                        {Provider: "Work", Model: "a:b"},
		{Model: "ollama:mistral:7b"}:               {Provider: "ollama", Model: "mistral:7b"},
		{Model: "mistral:codestral-latest"}:        {Provider: "mistral", Model: "codestral-latest"},
		{Model: "mistral:7b-instruct-q4_0"}:        {Model: "mistral:7b-instruct-q4_0"},
		{Model: "mistral:latest"}:                  {Model: "mistral:latest"},
		{Model: "meta/llama:free"}:                 {Model: "meta/llama:free"},
		{Provider: "work", Model: "openai:x"}:      {Provider: "work", Model: "openai:x"},
		{Provider: "claude", Model: "anthropic:x"}: {Provider: "claude", Model: "x"},
	}) {
		expanded, err := typed.Expand(cfg)
		want.NoError(t, err)
		want.Equal(t, expanded, meant)
	}
	_, err := Flags{Provider: "work", Model: "fast"}.Expand(cfg)
	want.Error(t, err, "alias fast is a model of groq")
}
