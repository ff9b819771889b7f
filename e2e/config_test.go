//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"nacre/internal/testkit/want"
)

func TestConfigSetsAndKeepsComments(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.configure("# mine\ntemperature = 1 # lively")
	before := m.read(m.configPath())
	want.Equal(t, m.run("config", "path").stdout, m.configPath()+"\n")
	want.Equal(t, m.run("config", "set", "temperature", "0.5"), result{})
	want.Equal(t, m.read(m.configPath()), strings.Replace(before, "1 # lively", "0.5 # lively", 1))
	m.run("config", "set", "system_prompt", `Say "hi" # always`)
	m.run("hi")
	want.Contains(t, m.sent(1), `"temperature":0.5`, `Say \"hi\" # always`)
	for key, value := range want.Cases(t, map[string]string{
		"temperature": "0.5", "system_prompt": `Say "hi" # always`, "markdown": "true", "assist.fix_key": "ctrl-x f",
	}) {
		want.Equal(t, m.run("config", "get", key), result{stdout: value + "\n"})
	}
	m.run("config", "set", "system_prompt=a=b")
	want.Contains(t, m.run("config", "show").stdout, `system_prompt = "a=b"`)
	m.run("config", "unset", "temperature")
	m.run("config", "get", "temperature").fails(t, 1, "is not set")

	before = m.read(m.configPath())
	for args, cause := range want.Cases(t, map[string]string{
		"temprature 1": "did you mean temperature?", "temperature hot": "takes a number", "temperature -1": "from 0 up",
		"markdown yes": "true or false", "reasoning lots": "not one of", "days 3": "did you mean undo.days?",
		"provider nowhere": "no provider", "mcp.x.key_env A": "needs either a program", "limits.monthly_usd $5": "US dollars",
		"system_prompt be brief": "in quotes", "providers work": "a table",
		"providers.work.effort low": "did you mean providers.work.reasoning?",
	}) {
		m.run(append([]string{"config", "set"}, strings.Fields(args)...)...).fails(t, 2, cause)
	}
	want.Equal(t, m.read(m.configPath()), before)

	var running sync.WaitGroup
	for n := range 6 {
		running.Go(func() { m.run("config", "set", fmt.Sprintf("prices.m%d.input", n), "1") })
	}
	running.Wait()
	want.Equal(t, strings.Count(m.run("config", "get", "prices").stdout, ".input = 1\n"), 6)
}

func TestConfigNeverShowsAKey(t *testing.T) {
	m := newMachine(t)
	m.configure(`# key = "plain0"
web.brave_key = "plain1"
[providers.other]
base_url = "https://me:plain2-Xk29sq@example.com/v1"
key = "plain3"
key_env = "plain4"
[mcp.x]
program = ["server", "--token", "plain5-9fKq2mZx81Lw"]
env = { MODE = "plain6" }`)
	shown := m.run("config").stdout
	want.Contains(t, shown, "providers.work.key = (hidden)", `providers.work.model = "fake"`, "# Defaults", "undo.days = ")
	for _, key := range want.Each(t, []string{"providers", "providers.work.key", "Providers.other.KEY", "mcp.x.env.MODE", "mcp.x.program"}) {
		got := m.run("config", "get", key)
		want.Equal(t, got.status, 0)
		shown += got.stdout
	}
	shown += m.run("config", "set", "providers.work.key", "plain7", "plain8").stderr
	want.Lacks(t, shown, heldKey, "plain")
}

func TestConfigMendsAFileThatDoesNotLoad(t *testing.T) {
	m := newMachine(t)
	m.configure("colour = true")
	m.run("config").fails(t, 2, `unknown key "colour"`)
	want.Equal(t, m.run("config", "unset", "colour").status, 0)
	want.Equal(t, m.run("config").status, 0)

	m.unconfigure()
	m.write("editor", `if grep -q oops "$1"; then echo 'vi_mode = true' > "$1"; else cp "$1" seen; echo oops >> "$1"; fi`)
	m.env = append(m.env, "EDITOR=sh editor")
	m.start("config", "edit").expect("config.toml line").answer("Edit it again?", "").exits(0)
	want.Contains(t, m.read("seen"), "#monthly_usd = 0")
	want.Equal(t, m.run("config", "example").stdout, m.read("seen"))
	want.Equal(t, m.run("config", "get", "vi_mode").stdout, "true\n")
}

func TestUsageAndConfigBeginQuestionsToo(t *testing.T) {
	m := newMachine(t, says("ok"))
	for n, line := range want.Each(t, []string{
		"usage of tar", "config nginx for tls", "config set up a proxy", "config path of git", "config edit nginx", "-c usage",
	}) {
		want.Equal(t, m.run(strings.Fields(line)...).stdout, "ok\n")
		want.Contains(t, m.sent(n+1), strings.TrimPrefix(line, "-c "))
	}
	for _, line := range want.Each(t, []string{"usage --sinse 2027", "config pth", "config get", "config undo.days 3"}) {
		m.run(strings.Fields(line)...).fails(t, 2)
	}
}
