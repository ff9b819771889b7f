package config

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"nacre/internal/base/problem"
	"nacre/internal/testkit/want"
)

func homeWith(t *testing.T, name, content string) string {
	home := t.TempDir()
	want.NoError(t, os.WriteFile(filepath.Join(home, name), []byte(content), 0o600))
	return home
}

func loadWith(t *testing.T, name, content string, environ ...string) (*Config, error) {
	return Load(append(environ, "NACRE_HOME="+homeWith(t, name, content)), "")
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestEnvFilesAsPeopleSaveThem(t *testing.T) {
	for _, content := range want.Each(t, []string{
		"GROQ_API_KEY=gsk-1",
		"\ufeffexport GROQ_API_KEY=\"gsk-1\"\r\n",
		"# keys\r\n\r\nGROQ_API_KEY = 'gsk-1'  # mine\r\nEMPTY=\r\n",
		"groq_api_key=gsk-1  \n",
		"GROQ_API_KEY=\"gsk-1\\n\"\n",
		utf16("GROQ_API_KEY=gsk-1\r\n"),
	}) {
		cfg, err := loadWith(t, ".env", content)
		want.NoError(t, err)
		want.Equal(t, cfg.Env.Get("GROQ_API_KEY"), "gsk-1")
	}
}

func TestEnvValues(t *testing.T) {
	cfg, err := loadWith(t, ".env", "A=abc$DEF1x\nB= # put it here\nC=${OUTER}\nD=$A\nlower=a#b", "OUTER=outer")
	want.NoError(t, err)
	for name, value := range want.Cases(t, map[string]string{"A": "abc$DEF1x", "B": "", "C": "outer", "D": "abc$DEF1x", "lower": "a#b"}) {
		want.Equal(t, cfg.Env.Get(name), value)
	}
}

func TestABadEnvFileNamesTheLineAndNoValue(t *testing.T) {
	for _, bad := range want.Each(t, []string{"B=\"sk-unclosed", "sk-on-its-own", "just some words"}) {
		_, err := loadWith(t, ".env", "A=1\n"+bad+"\nC=sk-later\n")
		want.Error(t, err, ".env line 2")
		want.Lacks(t, err.Error()+problem.Hint(err).String(), "sk-")
	}
}

func TestTheEnvironmentWinsOverTheFile(t *testing.T) {
	cfg, err := loadWith(t, ".env", "FIRST=file\nBLANK=file", "SECOND= process\n", "BLANK=")
	want.NoError(t, err)
	want.Equal(t, cfg.Env.Lookup("FIRST", "SECOND"), Value{"process", "SECOND", "the environment"})
	want.Equal(t, cfg.Env.Get("BLANK"), "file")

	_, err = Load([]string{"NACRE_HOME=" + t.TempDir()}, filepath.Join(t.TempDir(), "absent.env"))
	want.Error(t, err, "absent.env")
}

func TestConfigsAsPeopleSaveThem(t *testing.T) {
	const clean = "provider = \"work\"\r\n[providers.work]  \r\nProtocol = \"OpenAI\"\r\n[do]\r\ntimeout = 0\r\n"
	for _, content := range want.Each(t, []string{clean, "\ufeff" + clean, utf16(clean)}) {
		cfg, err := loadWith(t, "config.toml", content)
		want.NoError(t, err)
		want.Equal(t, cfg.Providers["work"].Protocol, "openai")
		want.Equal(t, cfg.Do, Do{Summary: true, MaxRetries: 3, Timeout: new(Count(0))})
	}
}

func TestShortFormsInTheManual(t *testing.T) {
	cfg, err := loadWith(t, "config.toml", `
[tools.forecast]
description = "Forecast."
program = "python3 forecast.py"
parameters = { city = "string", days = { type = "integer", required = true } }
[mcp.notes]
program = ["notes-server", "--folder", "~/notes"]
env = { TOKEN = "${NOTES_TOKEN}" }
trusted = true`)
	want.NoError(t, err)
	want.Equal(t, cfg.Tools["forecast"].Program, Program{"python3", "forecast.py"})
	want.Equal(t, cfg.Tools["forecast"].Parameters,
		`{"properties":{"city":{"type":"string"},"days":{"type":"integer"}},"required":["days"],"type":"object"}`)
	want.Equal(t, cfg.MCP["notes"].Env, Variables{"TOKEN": "${NOTES_TOKEN}"})
	want.Equal(t, cfg.MCP["notes"].Trusted, Trust{"*"})
}

func TestTextIsNotNesting(t *testing.T) {
	busy := strings.Repeat("[{.", 1000)
	_, err := loadWith(t, "config.toml", `system_prompt = """a "b" \"""`+"\n"+busy+`""" # `+busy+"\nshell = '"+busy+"'")
	want.NoError(t, err)
}

func TestConfigErrors(t *testing.T) {
	for content, expected := range want.Cases(t, map[string][]string{
		"\n\nprovder = 'a'":                         {"line 3", `"provder"`, `did you mean "provider"`},
		"[providers.a]\nmodel='m'\nbaseurl='x'":     {"line 3", `did you mean "base_url"`},
		"[limit]\ntool_rounds = 1":                  {"line 1", `did you mean "limits"`},
		"model = 'm'":                               {"line 1", "belongs under [providers.NAME]"},
		"[do]\nsummary = false\nprovider = 'a'":     {"line 3", "at the top of the file"},
		"[provider.work]\nmodel = 'm'":              {"line 1", "did you mean [providers.work]"},
		"[providers.a]\nprotocol = 'claude'":        {"line 2", "openai, responses, anthropic, gemini, ollama"},
		"[do]\nmax_retries = -1":                    {"line 2", "-1"},
		"[do]\nenhance = 'no'":                      {"line 2", "enhance"},
		"provider = “work”":                         {"line 1", "straight quotes"},
		"[providers.a]\nkey = secretword-123456789": {"line 2", "not valid TOML"},
		"[mcp.a]\nenv = { PORT = 80 }":              {"line 2", `PORT = "80"`},
		"[mcp.a]\nenv = 'PORT=80'":                  {"line 2", "must be a table"},
		"[mcp.a]\nprogram = ['serve', 80]":          {"line 2", `"80"]`},
		"[mcp.a]\ntrusted = 'search read'":          {"line 2", `["search", "read"]`},
		"[tools.a]\nparameters = { why = 'Why.' }":  {"line 2", `{ type = "string", description = "Why." }`},
		"[assist]\nfix_key = 'ctrl+x f'":            {"line 2", `"ctrl-x f"`},
		"version = 2\nnovelty = true":               {"version 2", "upgrade"},
	}) {
		_, err := loadWith(t, "config.toml", content)
		want.Equal(t, problem.Status(err), problem.StatusUsage)
		want.Contains(t, err.Error()+" "+problem.Hint(err).String(), expected...)
		want.Lacks(t, err.Error(), "secretword")
	}
}

func TestPathsNeverDependOnTheWorkingDirectory(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("XDG does not apply")
	}
	paths, err := findPaths(NewEnv([]string{"HOME=/home/u", "XDG_CONFIG_HOME=relative", "XDG_STATE_HOME=/var/u"}))
	want.NoError(t, err)
	want.Equal(t, paths, Paths{"/home/u/.config/nacre/config.toml", "/home/u/.config/nacre/.env", "/var/u/nacre", "/home/u/.cache/nacre"})
	_, err = findPaths(NewEnv(nil))
	want.Error(t, err, "home folder")
}

func TestSaveProvider(t *testing.T) {
	table := Provider{Model: "m", Key: `a"b`}
	for before, after := range want.Cases(t, map[string]string{
		"": "version = 1\nprovider = \"groq\"\n\n[providers.groq]\nmodel = \"m\"\nkey = \"a\\\"b\"\n",

		"version = 1\n[Providers.groq]\nModel = 'x'\n": "version = 1\nprovider = \"groq\"\n[Providers.groq]\nModel = \"m\"\nkey = \"a\\\"b\"\n",

		"# mine\nprovider = \"old\"\n\n[providers.groq] # fast\nmodel = 'm' # same\nkey_env = \"K\"\n\n# tasks\n[do]\nsummary = false\n": "# mine\nprovider = \"groq\"\nversion = 1\n\n" +
			"[providers.groq] # fast\nmodel = 'm' # same\nkey = \"a\\\"b\"\n\n# tasks\n[do]\nsummary = false\n",

		"providers = { groq = { model = 'x' } }\n": "providers = {groq = {key = \"a\\\"b\", model = \"m\"}}\nversion = 1\nprovider = \"groq\"\n",
	}) {
		path := filepath.Join(homeWith(t, "config.toml", before), "config.toml")
		want.NoError(t, SaveProvider(path, "groq", table))
		saved, _ := os.ReadFile(path)
		want.Equal(t, string(saved), after)
	}

}
