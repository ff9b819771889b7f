//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestAKeyInTheEnvironmentJustWorks(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.unconfigure()
	m.run("hello").fails(t, 2, "no model provider", "ANTHROPIC_API_KEY", "nacre setup")
	m.run("setup").fails(t, 2, "needs a terminal")
	want.Lacks(t, m.run("doctor").stdout, "✓ also")

	m.env = append(m.env, "OPENAI_API_KEY=other-key", "OPENAI_BASE_URL="+m.server.URL, "ANTHROPIC_API_KEY=the-key\n", "ANTHROPIC_BASE_URL="+m.server.URL)
	first := m.run("hello")
	want.Contains(t, first.stderr, "using anthropic", "ANTHROPIC_API_KEY", "claude-opus-5-5")
	want.Equal(t, m.server.Chats()[0].Header.Get("X-Api-Key"), "the-key")
	want.Equal(t, m.run("hello"), result{stdout: "ok\n"})
	want.Equal(t, m.read(m.configPath()), "<none>")
}

func TestTheFirstRunSetsUpAnEndpointAndGoesOn(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Status: 401, Text: "bad key"}, says("OK"), says("The answer."))
	m.unconfigure()
	m.server.Route("/models", fakellm.Reply{Raw: `{"data":[{"id":"small-a"},{"id":"large-a"},{"id":"large-b"}]}`})
	s := m.start("a", "question").expect("anthropic", "ollama", "other")
	s.press("nonsense\r"+clearLine+"other\r").answer("Base URL", "llm.example:1").answer("Base URL", m.server.URL+"/v1").answer("Protocol", "").answer("A name", "")
	s.answer("API key", "wrong-key-typed").answer("Model", "").expect("bad key")
	want.Equal(t, m.read(m.configPath()), "<none>")

	s.answer("API key", "right-key-typed").answer("Model", "large").expect("large-a", "large-b").press(" b\r")
	want.Lacks(t, s.expect("Saved", "The answer.").exits(0), "key-typed")
	want.Contains(t, m.read(m.configPath()), `provider = "local"`, `model = "large-b"`, `key = "right-key-typed"`)
	want.Equal(t, m.server.Chats()[2].Header.Get("Authorization"), "Bearer right-key-typed")
	info, err := os.Stat(m.configPath())
	want.NoError(t, err)
	want.Equal(t, info.Mode().Perm(), 0o600)
}

func TestReconfigure(t *testing.T) {
	m := newMachine(t, says("OK"), says("OK"), says("OK"), offers("ls"))
	m.configure("# my note")
	keepAll := func(s *terminal, key string) *terminal {
		return s.expect("Which provider?").press("1\r").answer("API key", key).answer("Model", "").expect("Saved")
	}
	keepAll(m.start("--reconfigure"), "").exits(0)
	want.Contains(t, m.read(m.configPath()), "# my note", heldKey)

	s := keepAll(m.start("do", "--no-enhance").answer("do ", "--reconfigure"), "")
	keepAll(s.answer("do ", "--reconfigure list them --dry-run"), "a-newer-key").expect("  ls\n").answer("do ", "exit").exits(0)
	want.Contains(t, m.sent(4), `Task: list them\n`)
	want.Equal(t, m.server.Chats()[3].Header.Get("Authorization"), "Bearer a-newer-key")

	before := m.read(m.configPath())
	m.start("setup", "-p", "work").expect("API key", "› ").press("half" + ctrlC).exits(130)
	want.Equal(t, m.read(m.configPath()), before)
}

func TestAnOllamaWithNoModelOffersToPullOne(t *testing.T) {
	m := newMachine(t, says("The answer."))
	m.unconfigure()
	m.env = append(m.env, "OLLAMA_HOST="+m.server.URL)
	m.server.Route("/api/tags", fakellm.Reply{Raw: `{"models":[]}`})
	m.run("hello").fails(t, 2, "ollama pull llama3.2")

	const progress = `{"status":"pulling manifest"}` + "\n" + `{"status":"pulling abc","total":2000000000,"completed":1000000000}` + "\n"
	m.server.Route("/api/pull", fakellm.Reply{Raw: progress + `{"error":"disk full"}`})
	want.Contains(t, m.start("setup", "-p", "ollama").answer("Download llama3.2?", "").exits(1), "disk full")
	want.Equal(t, m.read(m.configPath()), "<none>")

	m.server.Route("/api/pull", fakellm.Reply{Raw: progress + `{"status":"success"}`})
	m.start("hello").answer("Download llama3.2?", "y").expect("█░", "50% of 2000 MB", "Downloaded", "The answer.").exits(0)
	want.Contains(t, m.sent(1), `"model":"llama3.2"`)
	m.start("setup").expect("running").press("ollama\r").answer("Download", "a").answer("Model", "qwen3").exits(0)
	want.Contains(t, m.read(m.configPath()), `provider = "ollama"`, `model = "qwen3"`)
}

func TestModels(t *testing.T) {
	m := newMachine(t)
	m.server.Route("/models", fakellm.Reply{Raw: `{"data":[
		{"id":"Llama-3-large","context_length":131072,"pricing":{"prompt":"0.000000075","completion":"0.000002"},"supported_parameters":["tools"]},
		{"id":"llama-3-router","pricing":{"prompt":"-1","completion":"-1"}},{"id":"llama-3-embed"},{"id":"qwen-3"}]}`})
	want.Equal(t, m.run("models", "3", "llama"), result{stdout: "Llama-3-large   131K  $0.075/$2.00  tools\nllama-3-router  -     -             -\n"})
	want.Equal(t, m.run("models", "--all", "--json", "embed").stdout, `[{"id":"llama-3-embed","chat":false}]`+"\n")
}

func TestDoctor(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Status: 401, Text: "unknown user"})
	m.env = append(m.env, "GROQ_API_KEY=gsk-unused-key")
	r := m.run("doctor")
	want.Equal(t, r.status, 0)
	want.Contains(t, r.stdout, "work, openai protocol (provider in "+m.configPath(), m.server.URL+"/v1", "providers.work.key in", "groq (GROQ_API_KEY in the environment)")
	want.Lacks(t, r.stdout, heldKey, "gsk-unused-key", "✗")

	r = m.run("doctor", "-m", "fak")
	want.Equal(t, r.status, 1)
	want.Contains(t, r.stdout, "✗ model", "nearest live models are fake")

	m.configure("[providers.openrouter]\nkey = 'k'\nmodel = 'fake'\nbase_url = '" + m.server.URL + "'")
	want.Equal(t, m.requests(), 0)
	want.Contains(t, m.run("doctor", "-p", "openrouter").stdout, "✓ connection", "✗ answer", "unknown user")
	m.configure("")

	m.server.Route("/models", fakellm.Reply{Status: 401, Text: "bad key " + heldKey})
	r = m.run("doctor")
	want.Contains(t, r.stdout, "✗ connection", "bad key", "check the key")
	want.Lacks(t, r.stdout, heldKey)

	m.write(m.configPath(), strings.Replace(m.read(m.configPath()), "model", "modle", 1))
	m.run("doctor").fails(t, 2, "line 5", `did you mean "model"`)
}

func TestAKeyTypedForAnAddressInTheEnvironmentIsUsedThere(t *testing.T) {
	m := newMachine(t, says("OK"))
	m.unconfigure()
	m.env = append(m.env, "OPENAI_URL_ENDPOINT="+m.server.URL+"/v1/chat/completions")
	m.start("setup", "-p", "openai").answer("API key", "typed-for-there").answer("Model", "fake").expect("Saved").exits(0)
	want.Equal(t, m.run("hello").status, 0)
	want.Equal(t, m.server.Chats()[1].Header.Get("Authorization"), "Bearer typed-for-there")
}

func TestTheFirstMinuteWithNoModel(t *testing.T) {
	need.Namespaces(t)
	u := newShellUser(newMachine(t), "bash")
	u.unconfigure()
	tour := u.start().shows("not running", "none yet").press("none\r").exits(3)
	want.Contains(t, tour, "nacre shell", "tuoch demo.txt", "nacre preview 'rm demo.txt'", "nacre run 'rm demo.txt'", "nacre undo")
	u.assisted().enter("tuoch demo.txt").replies("y", "touch demo.txt").does("nacre check 'rm demo.txt'", "risky")
	u.does("nacre preview 'rm demo.txt'", "deleted  demo.txt").does("nacre run 'rm demo.txt'", "1 deleted")
	u.enter("nacre undo").answer("Undo it?", "y")
	want.Equal(t, u.idle().read("demo.txt"), "")
	u.quit()
}

func TestSetupMendsTheAddressOfANewEndpoint(t *testing.T) {
	m := newMachine(t)
	m.unconfigure()
	m.server.Route("/models", fakellm.Reply{Status: 404})
	m.server.Route("/v1/models", fakellm.Reply{Raw: `{"data":[{"id":"small"}]}`})
	website := fakellm.New(t)
	website.Route("/models", fakellm.Reply{Raw: "<html>"})

	s := m.start("setup").expect("needs a language model").press("other\r").answer("Base URL", website.URL).answer("Protocol", "")
	s.answer("A name", "other").expect("taken").answer("A name", "").answer("API key", "for-the-first").expect("correct the address")
	s.answer("Base URL", strings.TrimPrefix(m.server.URL, "http://")).answer("API key", "").answer("Model", "").expect("Saved").exits(0)
	want.Contains(t, m.read(m.configPath()), `base_url = "`+m.server.URL+`/v1"`, `model = "small"`)
	want.Lacks(t, m.read(m.configPath()), "for-the-first")

	m.write(m.configPath(), "[providers.bare]\nbase_url = '"+m.server.URL+"'")
	m.run("hello").fails(t, 1, "may need /v1")
}

func TestSetupDownloadsAModelThatOllamaLacks(t *testing.T) {
	m := newMachine(t)
	m.unconfigure()
	m.start("setup", "-p", "ollama").expect("check the address").exits(1)

	m.env = append(m.env, "OLLAMA_HOST="+m.server.URL)
	m.server.Route("/api/pull", fakellm.Reply{Raw: `{"error":"file does not exist"}`})
	m.start("setup", "-p", "ollama").answer("Model", "qwne3").answer("Download it?", "y").expect("check the name at").exits(1)
	m.server.Route("/api/pull", fakellm.Reply{Raw: `{"status":"success"}`})
	s := m.start("setup", "-p", "ollama").answer("Model", "qwne3").answer("Download it?", "").expect("hint: the provider has fake")
	s.answer("Model", "qwen3").answer("Download it?", "y").expect("Downloaded qwen3", "Saved").exits(0)
	want.Contains(t, m.read(m.configPath()), `model = "qwen3"`)
}

func TestDoctorDoesNotSendTheUserToItself(t *testing.T) {
	m := newMachine(t)
	for _, reply := range want.Each(t, []fakellm.Reply{{Raw: "<html>"}, {Status: 400, Raw: "{}"}}) {
		m.server.Route("/models", reply)
		r := m.run("doctor")
		r.fails(t, 1, "found 1 problem")
		want.Contains(t, r.stdout, "✗ connection", "hint: check the")
		want.Lacks(t, r.stdout, "nacre doctor", "{}")
	}
}

func TestOllamasDefaultModelStaysWhileItIsInstalled(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.unconfigure()
	m.env = append(m.env, "OLLAMA_HOST="+m.server.URL)
	installed := func(first, second string) {
		m.server.Route("/api/tags", fakellm.Reply{Raw: `{"models":[{"name":"` + first + `"},{"name":"` + second + `"}]}`})
	}
	installed("usual", "huge")
	m.run("-m", "huge", "hello")
	want.Contains(t, m.run("hello").stderr, "with the model usual")
	installed("newer", "usual")
	want.Equal(t, m.run("hello"), result{stdout: "ok\n"})
	want.Contains(t, m.sent(3), `"model":"usual"`)
	installed("newer", "huge")
	want.Contains(t, m.run("hello").stderr, "with the model newer")
}

func TestAnAddressAloneJustWorksWithTheServersOwnModel(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.unconfigure()
	m.env = append(m.env, "OPENAI_BASE_URL="+m.server.URL+"/v1")
	want.Contains(t, m.run("hello").stderr, "with the model fake")
	want.Contains(t, m.sent(1), `"model":"fake"`)
	m.server.Route("/models", fakellm.Reply{Status: 404})
	want.Equal(t, m.run("hello").status, 0)
	want.Contains(t, m.sent(2), `"model":"gpt-`)
}
