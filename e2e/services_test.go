//go:build unix

package e2e

import (
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

var sixTimesSeven = fakellm.Reply{Calls: []fakellm.Call{{Name: "calculator", Arguments: `{"expression":"6*7"}`}}}

// endpoint returns the table of a keyless provider at server.
func endpoint(name string, server *fakellm.Server, settings string) string {
	return fmt.Sprintf("[providers.%s]\nbase_url = '%s/v1'\nmodel = '%[1]s-model'\n%[3]s\n", name, server.URL, settings)
}

func TestOpenAIsModelsReasonAndUseToolsTogether(t *testing.T) {
	thought := `data: {"type":"response.output_item.done","item":{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"seal"}}`
	m := newMachine(t, fakellm.Reply{Raw: thought + "\n\n" + sixTimesSeven.Stream("responses")}, says("42"))
	m.write(m.configPath(), "reasoning = 'high'")
	m.env = append(m.env, "OPENAI_API_KEY="+heldKey, "OPENAI_BASE_URL="+m.server.URL+"/v1")
	want.Equal(t, m.run("--tools", "multiply").stdout, "42\n")
	want.Equal(t, m.run("-c", "again").stdout, "42\n")
	want.Equal(t, m.requests(), 3)
	for _, request := range want.Each(t, m.server.Chats()[1:]) {
		want.Equal(t, request.URL, "/v1/responses")
		want.Contains(t, request.Body, `"store":false`, `"effort":"high"`, `"encrypted_content":"seal"`, `"function_call_output"`)
	}

	m.server.Script(fakellm.Reply{Status: 404, Raw: "not here"}, says("old server"))
	want.Equal(t, m.run("hi").stdout, "old server\n")
	want.Equal(t, m.server.Chats()[4].URL, "/v1/chat/completions")
}

func TestTheNamedServicesAnswer(t *testing.T) {
	m := newMachine(t, says("ok"))
	for name, c := range want.Cases(t, map[string]struct{ variable, base, path string }{
		"azure":    {"AZURE_OPENAI_API_KEY", "", "/openai/v1/responses"},
		"bedrock":  {"AWS_BEARER_TOKEN_BEDROCK", "/anthropic", "/anthropic/v1/messages"},
		"deepseek": {"DEEPSEEK_API_KEY", "", "/chat/completions"},
		"mistral":  {"MISTRAL_API_KEY", "/v1", "/v1/chat/completions"},
		"xai":      {"XAI_API_KEY", "/v1", "/v1/responses"},
	}) {
		m.write(m.configPath(), fmt.Sprintf("[providers.%s]\nbase_url = '%s%s'", name, m.server.URL, c.base))
		m.env = append(m.env, c.variable+"=key-of-"+name)
		want.Equal(t, m.run("-m", name+":mine", name, "is", "a", "word").stdout, "ok\n")
		request := m.server.Chats()[m.requests()-1]
		want.Equal(t, request.URL, c.path)
		want.Equal(t, request.Header.Get("Authorization"), "Bearer key-of-"+name)
		want.Contains(t, request.Body, `"model":"mine"`, name+" is a word")
	}
}

func TestAGatewaysSettings(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.env = append(m.env, "GATE=zq81mmx04kkd")
	m.write(m.configPath(), endpoint("gate", m.server, `dialect = "deepseek"
reasoning = "off"
temperature = 0.1
headers = { Api-Key = "${GATE}", X-Team = "search" }
[providers.gate.extra_body]
provider = { order = ["a", "b"] }
[[providers.gate.extra_body.plugins]]
id = "web"`))
	want.Equal(t, m.run("is zq81mmx04kkd a key").stdout, "ok\n")
	request := m.server.Chats()[0]
	want.Equal(t, request.Header.Get("Api-Key")+" "+request.Header.Get("X-Team"), "zq81mmx04kkd search")
	want.Contains(t, request.Body, `"provider":{"order":["a","b"]}`, `"plugins":[{"id":"web"}]`,
		`"thinking":{"type":"disabled"}`, `"temperature":0.1`)
	want.Lacks(t, request.Body+m.stored(), "zq81mmx04kkd")

	for setting, cause := range want.Cases(t, map[string]string{
		"extra_body = { stream = false }": `cannot have "stream"`, "extra_body = 3": "must be a table",
		"headers = { 'X Y' = 'z' }": "not a header's name", "fallback = 3": "must be a list",
	}) {
		m.write(m.configPath(), endpoint("gate", m.server, setting))
		m.run("hi").fails(t, 2, "line 4", cause)
	}
}

func TestAFallbackIsAnnouncedAndGoesNoFurther(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Status: 503, Text: "overloaded"})
	spare, unlisted := fakellm.New(t, sixTimesSeven, says("from the spare")), fakellm.New(t, says("never"))
	m.write(m.configPath(), "provider = 'main'\n[limits]\nrequest_retries = 0\n"+
		endpoint("main", m.server, "key = '"+heldKey+"'\nfallback = ['groq', 'dead', 'spare:small']")+
		"[providers.dead]\nmodel = 'm'\nbase_url = '"+fakellm.DeadURL(t)+"'\n"+
		endpoint("spare", spare, "fallback = ['unlisted']")+endpoint("unlisted", unlisted, ""))
	r := m.run("--json", "--tools", "-m", "big", "multiply")
	want.Contains(t, r.stdout, `"text":"from the spare"`, `"provider":"spare","model":"small"`)
	want.Contains(t, r.stderr, "the fallback groq cannot be used", "main: overloaded (HTTP 503); falling back to dead",
		"falling back to spare (small, on this machine)")
	want.Equal(t, m.requests(), 1) // the second round went straight to the spare
	want.Equal(t, spare.Chats()[0].Header.Get("Authorization"), "")

	m.server.Script(says("back again"))
	want.Equal(t, m.run("-c", "and?").stdout, "back again\n")

	for _, ownFault := range want.Each(t, []fakellm.Reply{{Status: 400, Text: "bad request"}, {Text: "half of", Cut: true}}) {
		m.server.Script(ownFault)
		want.Equal(t, m.run("hi").status, 1)
		want.Equal(t, len(spare.Chats()), 2)
	}

	m.server.Script(fakellm.Reply{Status: 503})
	spare.Script(fakellm.Reply{Status: 503, Text: "also down"})
	m.run("hi").fails(t, 1, "spare: also down")
	want.Equal(t, len(unlisted.Chats()), 0)
}

func TestAnAliasChoosesProviderAndModel(t *testing.T) {
	m := newMachine(t, says("at work"))
	other := fakellm.New(t, says("elsewhere"))
	m.configure("[aliases]\nfar = 'other:fake'\nnear = 'tiny'\n" + endpoint("other", other, ""))
	want.Equal(t, m.run("-m", "near", "hi").stdout, "at work\n")
	want.Contains(t, m.sent(1), `"model":"tiny"`)
	want.Equal(t, m.run("-c", "-m", "far", "hi").stdout, "elsewhere\n")
	want.Equal(t, m.run("-c", "more").stdout, "elsewhere\n")
	m.run("-p", "work", "-m", "far", "hi").fails(t, 2, "alias far")
	want.NoError(t, os.Mkdir(m.home+"/roles", 0o700))
	m.write(m.home+"/roles/distant.md", "---\nmodel: far\n---\nBe brief.")
	m.run("hi")
	want.Equal(t, m.run("-c", "-r", "distant", "more").stdout, "elsewhere\n")
	m.chat().say("/model far", "fake on other").say("hi", "elsewhere").leave()
	m.env = append(m.env, "NACRE_MODEL=other:named")
	want.Contains(t, m.run("--json", "hi").stdout, `"provider":"other","model":"named"`)
}

func TestTheEnvFileCanNameAProxyAndCertificates(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.write(m.home+"/.env", "ALL_PROXY="+m.server.URL)
	m.write(m.configPath(), "[providers.far]\nbase_url = 'http://model.invalid/v1'\nmodel = 'fake'")
	want.Equal(t, m.run("hi").stdout, "ok\n")

	secure := httptest.NewTLSServer(m.server)
	t.Cleanup(secure.Close)
	m.write(m.configPath(), "[providers.secure]\nbase_url = '"+secure.URL+"/v1'\nmodel = 'fake'")
	m.write(m.home+"/.env", "SSL_CERT_FILE="+m.path("root.pem"))
	m.run("hi").fails(t, 1, "cannot read SSL_CERT_FILE")
	m.write("root.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))
	want.Equal(t, m.run("hi").stdout, "ok\n")
}

func TestAServicesReasonAndAStrayCallReachTheUser(t *testing.T) {
	m := newMachine(t, says(`<tool_call>{"name":"calculator","arguments":{"expression":"6*7"}}</tool_call>`), says("42"))
	want.Equal(t, m.run("--tools", "multiply").stdout, "42\n")
	want.Contains(t, m.sent(2), `"role":"tool"`)

	m.write(m.configPath(), endpoint("g", m.server, "protocol = 'gemini'"))
	m.server.Script(fakellm.Events(`{"candidates":[{"finishReason":"SAFETY"}]}`))
	m.run("hi").fails(t, 1, "declined to give one: SAFETY")
}

func TestWhatWasMeantForNacreIsNotSent(t *testing.T) {
	m := newMachine(t, says("an answer"))
	m.run("session", "list").fails(t, 2, "nacre sessions")
	m.run("session", "delete", "old").fails(t, 2, "nacre sessions delete old")
	want.Equal(t, m.requests(), 0)
	want.Equal(t, m.run("session", "cookies", "explained").stdout, "an answer\n")

	m.configure("tools = true")
	m.run("hi").fails(t, 2, "line 2: tools must be a table", "--tools")
}

func TestSetupKeepsAKeyThatCannotBeChecked(t *testing.T) {
	m := newMachine(t)
	m.write(m.configPath(), "[providers.groq]\nbase_url = '"+fakellm.DeadURL(t)+"/v1'\n")
	m.start("setup", "-p", "groq").answer("API key", "typed-offline").answer("anyway?", "y").expect("Saved").exits(0)
	want.Equal(t, strings.Contains(m.read(m.configPath()), "typed-offline"), true)
}
