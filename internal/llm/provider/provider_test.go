package provider

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/secret"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// resolver looks for Ollama only at a server of the test's, which by default is not one.
func resolver(t *testing.T, toml string, environ ...string) Resolver {
	home, notOllama := t.TempDir(), fakellm.New(t)
	notOllama.Route("/api/tags", fakellm.Reply{Status: 404})
	want.NoError(t, os.WriteFile(filepath.Join(home, "config.toml"), []byte(toml), 0o600))
	cfg, err := config.Load(append([]string{"NACRE_HOME=" + home, "OLLAMA_HOST=" + notOllama.URL}, environ...), "")
	want.NoError(t, err)
	return Resolver{Config: cfg, Masker: secret.NewMasker(cfg.Paths.MaskKey(), false)}
}

func TestSelect(t *testing.T) {
	const work = "[providers.work]\nbase_url = 'http://w/v1/'\n"
	for _, c := range []struct {
		toml, environ string
		flags         Flags
		expected      string // name, chat or base URL, key, model
	}{
		{"", "GROQ_API_KEY=g OPENAI_API_KEY=o ANTHROPIC_API_KEY=a", Flags{}, "anthropic https://api.anthropic.com/v1 a "},
		{"", "GROQ_API_KEY=g ANTHROPIC_BASE_URL=http://p", Flags{}, "groq https://api.groq.com/openai/v1 g "},
		{"", "ANTHROPIC_BASE_URL=http://p/x ANTHROPIC_MODEL=m", Flags{}, "anthropic http://p/x/v1  m"},
		{"", "OPENAI_BASE_URL=http://p/v1 OPENAI_API_KEY=o", Flags{}, "openai http://p/v1 o "},
		{"", "GEMINI_API=g GEMINI_MODEL=m", Flags{}, "gemini https://generativelanguage.googleapis.com/v1beta g m"},
		{"", "OLLAMA_API_KEY=k", Flags{}, "ollama-cloud https://ollama.com k "},
		{"", "OLLAMA_API_KEY=k OLLAMA_HOST=ollama.com", Flags{Provider: "ollama"}, "ollama https://ollama.com k "},
		{"", "OLLAMA_API_KEY=k OLLAMA_HOST=box", Flags{Provider: "ollama"}, "ollama http://box:11434  "},
		{"", "CLOUDFLARE_API_KEY=acct:tok", Flags{}, "cloudflare https://api.cloudflare.com/client/v4/accounts/acct/ai/v1 tok "},
		{"", "CLOUDFLARE_API_KEY=tok CLOUDFLARE_ACCOUNT_ID=acct", Flags{}, "cloudflare https://api.cloudflare.com/client/v4/accounts/acct/ai/v1 tok "},
		{"", "ANTHROPIC_API_KEY=a NACRE_MODEL=x", Flags{Provider: "Claude", Model: "m"}, "anthropic https://api.anthropic.com/v1 a m"},

		{"", "API_TYPE=openai_http ANTHROPIC_API_KEY=a OPENAI_URL_ENDPOINT=http://p/chat?v=1 OPENAI_API=true OPENAI_URL_API=u OPENAI_MODEL=m", Flags{}, "openai http://p/chat?v=1 u m"},
		{"", "API_TYPE=anthropic_http ANTHROPIC_URL_ENDPOINT=http://p/v1/messages ANTHROPIC_API=False ANTHROPIC_URL_API=u", Flags{}, "anthropic http://p/v1/messages  "},
		{"", "OPENAI_URL_ENDPOINT=http://p/c OPENAI_API_KEY=o", Flags{}, "openai http://p/c  "},
		{"", "OPENAI_URL_ENDPOINT=https://api.openai.com/v1/chat/completions OPENAI_API_KEY=o", Flags{}, "openai https://api.openai.com/v1/chat/completions o "},

		{work, "OPENAI_API_KEY=o", Flags{}, "work http://w/v1  "},
		{work + "key_env = 'MINE'", "MINE=m", Flags{}, "work http://w/v1 m "},
		{"provider = 'work'\n" + work, "NACRE_PROVIDER=groq GROQ_API_KEY=g", Flags{}, "groq https://api.groq.com/openai/v1 g "},
		{"[providers.groq]\nkey = 'c'\nmodel = 'm'", "GROQ_API_KEY=g", Flags{}, "groq https://api.groq.com/openai/v1 g m"},
		{"[providers.claude]\nkey = 'c'", "", Flags{Provider: "anthropic"}, "claude https://api.anthropic.com/v1 c "},
		{"[providers.openai]\nbase_url = 'http://w/v1'\nkey = 'c'", "OPENAI_API_KEY=o", Flags{}, "openai http://w/v1 c "},
		{"[providers.openai]\nbase_url = 'http://w/v1'\nkey = 'c'", "OPENAI_BASE_URL=http://p", Flags{}, "openai http://p  "},
		{"[providers.ollama]\nbase_url = 'http://w'\nkey = 'c'", "OLLAMA_HOST=box", Flags{Provider: "ollama"}, "ollama http://box:11434  "},
		{"[providers.ollama]\nkey = 'c'", "", Flags{Provider: "ollama", OllamaURL: "http://b:1/api/generate"}, "ollama http://b:1  "},
	} {
		t.Run(c.environ+c.toml, func(t *testing.T) {
			selection, err := resolver(t, c.toml, strings.Fields(c.environ)...).Select(t.Context(), c.flags)
			want.NoError(t, err)
			endpoint := selection.Client.Endpoint
			if endpoint.ChatURL != nil {
				endpoint.Base = endpoint.ChatURL
			}
			want.Equal(t, fmt.Sprint(selection.Name, " ", endpoint.Base, " ", endpoint.Key, " ", selection.Client.Model), c.expected)
		})
	}
}

func TestSelectSaysWhatToSet(t *testing.T) {
	for _, c := range want.Each(t, []struct {
		toml     string
		environ  []string
		expected string
	}{
		{"", nil, "set one of ANTHROPIC_API_KEY, OPENAI_API_KEY"},
		{"provider = 'grok'", nil, "did you mean groq"},
		{"provider = 'groq'", nil, "set GROQ_API_KEY"},
		{"[providers.work]\nmodel = 'm'", nil, "has no base_url"},
		{"[providers.work]\nbase_url = 'localhost:8080'", nil, "not an http or https URL"},
		{"[providers.work]\nbase_url = 'http://w'\nkey_env = 'MINE'", nil, "set MINE"},
		{"[providers.work]\nbase_url = 'http://w'\nkey_env = 'sk-hidden'", nil, "key_env names"},
		{"", []string{"API_TYPE=openai"}, "openai_http, anthropic_http or gemini"},
		{"", []string{"OPENAI_API=sk-hidden"}, "must be true or false"},
		{"", []string{"OPENAI_API=true", "OPENAI_URL_ENDPOINT=http://p"}, "set OPENAI_URL_API"},
		{"", []string{"CLOUDFLARE_API_KEY=sk-hidden"}, "set CLOUDFLARE_ACCOUNT_ID"},
		{"", []string{"GROQ_API_KEY=sk-hidden\nmore"}, "GROQ_API_KEY in the environment) holds a space, a line break"},
	}) {
		_, err := resolver(t, c.toml, c.environ...).Select(t.Context(), Flags{})
		want.Equal(t, problem.Status(err), problem.StatusUsage)
		said := err.Error() + " " + problem.Hint(err).String()
		want.Contains(t, said, c.expected)
		want.Lacks(t, said, "sk-hidden")
	}
}

func TestKeyCommand(t *testing.T) {
	need.Program(t, "sh")
	const table = "[providers.work]\nbase_url = 'http://w'\nkey_command = "
	r := resolver(t, table+`'echo sk-from-command; echo user: me'`)
	selection, err := r.Select(t.Context(), Flags{})
	want.NoError(t, err)
	want.Equal(t, selection.Client.Endpoint.Key, "sk-from-command")
	want.Lacks(t, r.Masker.Mask("sk-from-command"), "sk-from-command")

	_, err = resolver(t, table+`'echo sk-from-command; echo locked >&2; exit 4'`).Select(t.Context(), Flags{})
	want.Error(t, err, "key_command failed", "locked")
	want.Lacks(t, err.Error(), "sk-from-command")
}

func TestOllamaHost(t *testing.T) {
	for host, expected := range want.Cases(t, map[string]string{
		"box": "http://box:11434", "box:1": "http://box:1", ":1": "http://127.0.0.1:1", "0.0.0.0": "http://127.0.0.1:11434",
		"::": "http://[::1]:11434", "::1": "http://[::1]:11434", "[::1]:1": "http://[::1]:1", "[::]": "http://[::1]:11434",
		"http://box": "http://box", "https://box/ollama/": "https://box/ollama", "http://0.0.0.0:1/v1": "http://127.0.0.1:1",
	}) {
		selection, err := resolver(t, "", "OLLAMA_HOST="+host).Select(t.Context(), Flags{Provider: "ollama"})
		want.NoError(t, err)
		want.Equal(t, selection.Client.Endpoint.Base.String(), expected)
	}
}

func chosen(t *testing.T, r Resolver) (Selection, error) {
	selection, err := r.Select(t.Context(), Flags{})
	want.NoError(t, err)
	err = selection.ChooseModel(t.Context())
	return selection, err
}

func TestAnthropicGetsItsNewestOpusFromACachedList(t *testing.T) {
	server := fakellm.New(t)
	environ := []string{"ANTHROPIC_AUTH_TOKEN=t", "ANTHROPIC_BASE_URL=" + server.URL}
	server.Route("/models", fakellm.Reply{Status: 500})
	selection, _ := chosen(t, resolver(t, "", environ...))
	want.Equal(t, selection.Client.Model, "claude-opus-5-5")
	want.Equal(t, server.Others()[0].Header.Get("Authorization"), "Bearer t")

	server.Route("/models", fakellm.Reply{Raw: `{"data":[{"id":"claude-opus-5-5"},{"id":"claude-opus-6"}]}`})
	r := resolver(t, "", environ...)
	for _, first := range want.Each(t, []bool{true, false}) {
		selection, _ := chosen(t, r)
		want.Equal(t, selection.Client.Model, "claude-opus-6")
		_, announced := selection.Announcement()
		want.Equal(t, announced, first)
	}
	want.Equal(t, len(server.Others()), 2)
}

func TestOllamaGetsAnInstalledLocalChatModel(t *testing.T) {
	for list, expected := range want.Cases(t, map[string]string{
		`{"name":"nomic-embed-text"},{"name":"big:cloud","remote_host":"https://ollama.com"},{"name":"qwen3"}`: "qwen3",
		`{"name":"qwen3"},{"name":"llama3.2:latest"}`:                                                          "llama3.2:latest",
		`{"name":"vectors","capabilities":["embedding"]}`:                                                      "",
	}) {
		server := fakellm.New(t)
		server.Route("/api/tags", fakellm.Reply{Raw: `{"models":[` + list + `]}`})
		selection, err := chosen(t, resolver(t, "", "OLLAMA_HOST="+server.URL, "OLLAMA_API_KEY=k"))
		want.Equal(t, selection.Client.Model, expected)
		want.Equal(t, errors.Is(err, ErrNoModels), expected == "")
		want.Equal(t, len(server.Others()), 1)
	}
}

func TestHeldKeysIncludeThoseNotInUse(t *testing.T) {
	r := resolver(t, "[providers.a]\nkey = 'in-config'\n[providers.b]\nkey_env = 'MINE'", "MINE=named", "CLOUDFLARE_API_KEY=acct:tok", "OPENAI_URL_API=url", "OPENAI_API=true")
	held := " " + strings.Join(HeldKeys(r.Config), " ") + " "
	want.Contains(t, held, " in-config ", " named ", " acct:tok ", " tok ", " url ")
	want.Lacks(t, held, "true")
}

func TestAConversationKeepsItsModelUnderAnyNameOfItsProvider(t *testing.T) {
	for _, name := range want.Each(t, []string{"", "anthropic", "Anthropic", "claude"}) {
		want.Equal(t, Flags{Provider: name}.Continuing("anthropic", "haiku"), Flags{Provider: "anthropic", Model: "haiku"})
	}
	want.Equal(t, Flags{Provider: "groq"}.Continuing("anthropic", "haiku"), Flags{Provider: "groq"})
	want.Equal(t, Flags{Provider: "claude"}.Continuing("", ""), Flags{Provider: "claude"})
}
