package config

import (
	"regexp"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"nacre/internal/testkit/want"
)

func TestAnEditTouchesOnlyItsSetting(t *testing.T) {
	type edit struct{ before, key, value, after string } // no value unsets
	for _, e := range want.Each(t, []edit{
		{"", "do.summary", "false", "[do]\nsummary = false\n"},
		{"# intro\n\n# tasks\n[do]", "vi_mode", "true", "# intro\n\nvi_mode = true\n# tasks\n[do]\n"},
		{"  Shell='a#b'\t# why\n", "shell", "'zsh'", "  Shell=\"zsh\"\t# why\n"},
		{"allow = [ # mine\n 'a', # one\n] # end\nx = 1\n", "allow", "['b']", "# mine\n# one\nallow = [\"b\"] # end\nx = 1\n"},
		{"s = '''\nshell = 1\n[do]\n'''\n", "shell", "'sh'", "s = '''\nshell = 1\n[do]\n'''\nshell = \"sh\"\n"},
		{"do.summary = true\n[undo]\n", "do.enhance", "false", "do.summary = true\ndo.enhance = false\n[undo]\n"},
		{"do = { summary = true } # c\n", "do.enhance", "false", "do = {enhance = false, summary = true} # c\n"},
		{"[Providers.a]\nkey = 'k'\n", "providers.b.model", "'m'", "[Providers.a]\nkey = 'k'\n\n[Providers.b]\nmodel = \"m\"\n"},
		{"[prices]\n\"a=b.c\".input = 1\n", `prices."a=b.c".output`, "2", "[prices]\n\"a=b.c\".input = 1\n\"a=b.c\".output = 2\n"},
		{"[mcp.a.env]\nPath = 'x'\n", "mcp.a.env.PATH", "'y'", "[mcp.a.env]\nPath = 'x'\nPATH = \"y\"\n"},
		{"[mcp.a] # old\nurl = 'u'\n[mcp.a.env]\nA = 'b'\n[do]\n", "mcp.a", "", "# old\n[do]\n"},
		{"do = { summary = true, enhance = true }\n", "do.summary", "", "do = {enhance = true}\n"},
	}) {
		key, err := ParseKey(e.key)
		want.NoError(t, err)
		file := parseDocument(e.before)
		if value, given := parseValue(e.value); given {
			file = file.set(key, value)
		} else {
			file = file.unset(key)
		}
		want.Equal(t, file.String(), e.after)
	}
}

func FuzzDocument(f *testing.F) {
	f.Add("a = 1 # c\n[do]\nsummary = true\nb = [\n1, # d\n]\n")
	f.Add("do = {summary = true}\ns = \"\"\"\n[x]\n\"\"\"")
	f.Fuzz(func(t *testing.T, text string) {
		var before, after object
		if strings.ContainsAny(text, "\r\ufeff") || nestsTooDeeply(text) || toml.Unmarshal([]byte(text), &before) != nil {
			return
		}
		key := toml.Key{"unheard_of", "setting"}
		want.NoError(t, toml.Unmarshal([]byte(parseDocument(text).set(key, true).String()), &after))
		delete(after, key[0])
		want.Equal(t, literal(after), literal(before))
	})
}

func TestTheAnnotatedConfigIsTrue(t *testing.T) {
	enabled := regexp.MustCompile(`(?m)^#([\w\[])`).ReplaceAllString(Example, "$1")
	withoutExamples := regexp.MustCompile(`(?m)^.*# example$`).ReplaceAllString(enabled, "")
	for _, text := range want.Each(t, []string{Example, withoutExamples}) {
		settings, err := parseSettings("example.toml", text)
		want.NoError(t, err)
		settings.Providers = nil
		settings.Prices = nil
		settings.MCP = nil
		settings.Aliases = nil
		settings.Tools = nil
		want.Equal(t, settings, Defaults())
	}
	cfg, err := Load([]string{"NACRE_HOME=" + homeWith(t, "config.toml", enabled)}, "")
	want.NoError(t, err)
	want.Equal(t, cfg.Provider, "openrouter")
}
