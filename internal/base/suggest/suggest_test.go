package suggest

import (
	"strings"
	"testing"

	"nacre/internal/base/hint"
	"nacre/internal/testkit/want"
)

const (
	commands = "model provider role upload image clearimage paste edit retry copy run history usage new save load clear help"
	keys     = "version provider providers shell markdown limits base_url tool_rounds tool_timeout"
	models   = "qwen3 hello:latest llama-4-70b meta/llama-3.3-70b-instruct openai/gpt-oss-20b gpt-5 claude-opus-4-1"
)

func TestLikeNamesAreSuggested(t *testing.T) {
	for _, c := range []struct{ typed, names, like string }{
		{"modle", commands, "model"},
		{"MODEL", commands, "model"},
		{"rnu", commands, "run"},
		{"ehlp", commands, "help"},
		{"hist", commands, "history"},
		{"cle", commands, "clear clearimage"},
		{"editor", commands, "edit"},
		{"provder", keys, "provider"},
		{"porvidre", keys, "provider"},
		{"baseurl", keys, "base_url"},
		{"timeout", keys, "tool_timeout"},
		{"default_shell", keys, "shell"},
		{"convert_units", "unit_convert calculator", "unit_convert"},
		{"helo", models, "hello:latest"},
		{"qwne3", models, "qwen3"},
		{"gpt-oss", models, "openai/gpt-oss-20b"},
		{"gpt-4", models, "gpt-5 openai/gpt-oss-20b"},
		{"llama-3.3-70b", models, "meta/llama-3.3-70b-instruct llama-4-70b"},
		{"claude-3-opus-20240229", models, "claude-opus-4-1"},
		{"a", "a1 a2 a3 a4", "a1 a2 a3"},
		{"gti", "git git", "git"},
		{"éét", "été", "été"},
	} {
		t.Run(c.typed, func(t *testing.T) {
			want.Equal(t, strings.Join(Like(c.typed, strings.Fields(c.names)), " "), c.like)
		})
	}
}

func TestUnlikeNamesAreNotSuggested(t *testing.T) {
	names := strings.Fields(commands + " " + keys + " " + models + " do chat")
	for _, typed := range []string{
		"zzqqxx", "sessions", "python", "colour", "mistral-7b", "fun", "what", "go", "age", "prune", "news2", "", "-", "---", "é", "\xff",
	} {
		if like := Like(typed, names); like != nil {
			t.Errorf("%q is said to be like %q", typed, like)
		}
	}
}

func TestOnlyASlipIsASlip(t *testing.T) {
	for typed, meant := range map[string]string{"modle": "model", "Run": "run", "hist": "", "editor": "", "fun": "", "": ""} {
		t.Run(typed, func(t *testing.T) {
			name, found := Slip(typed, strings.Fields(commands))
			want.Equal(t, name, meant)
			want.Equal(t, found, meant != "")
		})
	}
}

func TestAHintAlwaysSaysWhereTheListIs(t *testing.T) {
	all := Vocabulary{Names: strings.Fields(commands), Format: "/%s", List: hint.Text("/help lists them")}
	for typed, advice := range map[string]string{
		"modle":    "did you mean /model? /help lists them",
		"r":        "did you mean /run, /role or /retry? /help lists them",
		"sessions": "/help lists them",
	} {
		t.Run(typed, func(t *testing.T) { want.Equal(t, all.Hint(typed).String(), advice) })
	}
}

func FuzzLike(f *testing.F) {
	f.Add("modle", "model")
	f.Add("İ", "a/b-1")
	f.Fuzz(func(t *testing.T, typed, name string) {
		if like := Like(typed, []string{name}); len(like) > 0 {
			want.Equal(t, like, []string{name})
		}
		if _, found := Slip(name, []string{name}); !found && name != "" {
			t.Errorf("%q is not like itself", name)
		}
	})
}
