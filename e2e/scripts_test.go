//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

const personSchema = `{
  "type": "object",
  "properties": {"name": {"type": "string"}, "age": {"type": "integer", "minimum": 0}},
  "required": ["name", "age"]
}`

func TestASchemaGoesInEachProtocolsOwnField(t *testing.T) {
	m := newMachine(t, says("```json\n{\n \"name\": \"Ada\",\n \"age\": 12345678901234567890\n}\n```"))
	m.write("person.json", "\ufeff"+strings.ReplaceAll(personSchema, "\n", "\r\n"))
	for protocol, field := range want.Cases(t, map[string]string{
		"openai": `"response_format":`, "anthropic": `"output_config":`, "gemini": `"responseJsonSchema":`, "ollama": `"format":{`,
	}) {
		m.configure(fmt.Sprintf("[providers.other]\nprotocol = '%s'\nbase_url = '%s'\nmodel = 'fake'", protocol, m.server.URL))
		got := m.run("-p", "other", "--schema", "person.json", "who")
		want.Equal(t, got, result{stdout: `{"name":"Ada","age":12345678901234567890}` + "\n"})
		want.Contains(t, m.sent(m.requests()), field)
	}
	want.Equal(t, m.requests(), 4)
}

func TestAnAnswerIsMendedOnceAndOnlyValidJSONIsPrinted(t *testing.T) {
	const good = `{"name":"Ada","age":36}`
	m := newMachine(t, says(`{"name":"Ada","age":-1}`), says(good))
	m.write("person.json", personSchema)
	got := m.run("--schema", "person.json", "--json", "who")
	want.Contains(t, got.stdout, `"data":`+good, `"input_tokens":14`)
	want.Contains(t, m.sent(2), "does not match the schema", "minimum")

	for _, reply := range want.Each(t, []fakellm.Reply{says(`{"name":"Ada"}`), says("Here: " + good), says(good + good)}) {
		m.server.Script(reply)
		before := m.requests()
		got := m.run("--schema", "person.json", "who")
		got.fails(t, 1, "still does not match")
		want.Equal(t, got.stdout, "")
		want.Equal(t, m.requests(), before+2)
	}
	m.server.Script(fakellm.Reply{Text: good, Cut: true})
	got = m.run("--schema", "person.json", "who")
	want.Equal(t, fmt.Sprint(got.stdout, got.status), "1")

	m.server.Script(fakellm.Reply{Text: "Let me look.", Calls: []fakellm.Call{{Name: "get_time", Arguments: "{}"}}}, says(good))
	want.Equal(t, m.run("--tools", "--schema", personSchema, "who").stdout, good+"\n")
}

func TestASecretComesBackAsValidJSON(t *testing.T) {
	const password = `tr0ub4dor"&3\horse`
	m := newMachine(t, says("ok"))
	m.env = append(m.env, "DB_PASSWORD="+password)
	m.run("it is " + password)
	_, rest, _ := strings.Cut(m.sent(1), "it is ")
	placeholder, _, _ := strings.Cut(rest, `"`)
	m.server.Script(says(`{"name":"` + placeholder + `","age":1}`))
	schema := strings.Replace(personSchema, "{", `{"description": "not `+heldKey+`",`, 1)
	want.Equal(t, m.run("-c", "--schema", schema, "again").stdout, `{"name":"tr0ub4dor\"&3\\horse","age":1}`+"\n")
	want.Lacks(t, m.sent(2), "tr0ub4dor", heldKey)
}

func TestABadSchemaOrSettingIsNamedBeforeAnythingIsSent(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.write("comma.json", "{\n\"type\": \"object\"\n\"required\": []}")
	m.write("type.json", `{"properties": {"age": {"type": "int"}}}`)
	for flags, cause := range want.Cases(t, map[string]string{
		"--schema gone.json":        "gone.json: no such file",
		"--schema comma.json":       "comma.json: line 3 is not valid JSON",
		"--schema type.json":        "at #/properties/age, the type int",
		"--schema type.json --code": "--code and --schema",
		"--set temprature=1":        "did you mean temperature?",
		"--set temperature=hot":     `"hot" is not a number`,
		"--set top_p=2":             "from 0 to 1",
		"--set temperature":         "is not KEY=VALUE",
		"--schema=":                 "it is empty",
		"--session=":                "it is empty",
	}) {
		m.run(append(strings.Fields(flags), "hi")...).fails(t, 2, cause)
	}
	want.Equal(t, m.requests(), 0)
}

func TestCodeIsTheFirstBlock(t *testing.T) {
	m := newMachine(t, says("Here:\n\n1. ```make\n   all:\n   \techo hi\n   ```\n\nRun it:\n```sh\nmake\n```"),
		says("I cannot."), says("```sh\nrm -r /tmp/"), fakellm.Reply{Text: "```sh\nls\n```\nAnd", Limited: true})
	want.Equal(t, m.run("--code", "a", "makefile"), result{stdout: "all:\n\techo hi\n"})
	for _, cause := range want.Each(t, []string{"no block of code: I cannot.", "ends inside its block", "cut off"}) {
		got := m.run("--code", "more")
		got.fails(t, 1, cause)
		want.Equal(t, got.stdout, "")
	}
}

func TestSystemStaysWithAConversationAndSetIsForOneCall(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.configure("system_prompt = 'Standing.'\ntemperature = 1\ntop_p = 0.5")
	m.run("--system", "Be a pirate. "+heldKey, "--set", "temperature=0", "--set", "effort=low", "one")
	want.Contains(t, m.sent(1), "Be a pirate.", `"temperature":0,`, `"top_p":0.5`, `"reasoning_effort":"low"`)
	m.run("-c", "two")
	want.Contains(t, m.sent(2), "Be a pirate.", `"temperature":1`)
	want.Lacks(t, m.sent(1)+m.sent(2)+m.stored(), "Standing.", heldKey)
	m.run("three")
	want.Contains(t, m.sent(3), "Standing.")
	m.run("--system", "", "four")
	want.Lacks(t, m.sent(4), "system")
}

func TestSystemAndSetInTheChat(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.configure("system_prompt = 'Standing.'")
	s := m.chat("--set", "seed=7").say("/system", "Standing.").say("/system be brief").say("/set temperature=0.3 top_p=0.5")
	s.say("/set temperature=hot", "not a number").say("/set top_p=").say("/set", "temperature=0.3 · seed=7").say("one").leave()
	m.chat("-c").say("two").say("/system default").say("/set temperature 0.9").say("three").leave()
	for n := range 2 {
		want.Contains(t, m.sent(n+1), `"content":"be brief"`, `"temperature":0.3`, `"seed":7`)
		want.Lacks(t, m.sent(n+1), "top_p")
	}
	want.Contains(t, m.sent(3), "Standing.", `"temperature":0.9`)
}

func (m *machine) writeRole(name, text string) {
	folder := filepath.Join(m.home, "roles")
	want.NoError(m.t, os.MkdirAll(folder, 0o700))
	m.write(filepath.Join(folder, name), text)
}

func TestARolesFrontMatter(t *testing.T) {
	const good = `{"name":"Ada","age":36}`
	m := newMachine(t, says("```\n"+good+"\n```"))
	m.writeRole("person.json", personSchema)
	m.writeRole("extract.md", "---\r\ndescription: Finds people\r\nmodel: small\r\ntemperature: 0\r\nsettings:\r\n  stop: [END]\r\n"+
		"tools: [get_time]\r\nschema: person.json\r\n---\r\nExtract.\r\n")
	want.Contains(t, m.run("roles").stdout, "Finds people")
	want.Equal(t, m.run("-r", "extract", "who").stdout, good+"\n")
	want.Equal(t, m.run("-c", "again").stdout, good+"\n")
	for n := range 2 {
		want.Contains(t, m.sent(n+1), `"model":"small"`, `"temperature":0`, `"stop":["END"]`, "get_time", "response_format", "Extract.")
		want.Lacks(t, m.sent(n+1), "calculator", "Finds people")
	}
	m.run("-r", "extract", "-m", "big", "--set", "temperature=1", "--tools=false", "--code", "who")
	want.Contains(t, m.sent(3), `"model":"big"`, `"temperature":1`)
	want.Lacks(t, m.sent(3), "get_time", "response_format")

	m.chat().say("/role extract", "small on work", "tools on").say("hi").say("/role none").say("bye").leave()
	want.Contains(t, m.sent(4), `"model":"small"`, `"temperature":0`, "get_time")
	want.Lacks(t, m.sent(5), "temperature", "get_time")

	m.writeRole("inline.md", "---\nschema:\n  properties:\n    name: {type: string}\n    age: {type: integer}\n---")
	want.Equal(t, m.run("-r", "inline", "who").stdout, good+"\n")
	want.Contains(t, m.sent(6), `{\"name\":{\"type\":\"string\"},\"age\"`)
}

func TestARolesVariables(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.writeRole("tr.md", "---\nvariables:\n  tone: plain\n---\nPut it in {{ tone }} {{lang}}, and keep `{{item}}`.\n"+
		"```context\nprintf '<%s>' {{lang}} \"a {{lang}}\" 'b {{lang}}'\n```")
	m.run("-r", "tr", "hi").fails(t, 2, "needs a value for {{lang}}", "--set lang=VALUE")
	m.run("-r", "tr", "--set", "lnag=x", "hi").fails(t, 2, "did you mean lang?")
	const value = "$(touch ran); it's {{tone}}"
	m.run("-r", "tr", "--set", "lang="+value, "hi")
	m.run("-c", "--set", "tone=formal", "more")
	want.Contains(t, m.sent(1), "in plain "+value+", and keep `{{item}}`", fmt.Sprintf("<%s><a %[1]s><b %[1]s>", value))
	want.Contains(t, m.sent(2), "in formal "+value)
	want.Equal(t, m.read("ran"), "<none>")

	s := m.chat().say("/role tr", "/role tr lang=VALUE").say("/role tr lang=Old Norse").say("hi")
	s.say("/set lang='Swiss German' tone=dry").say("more").leave()
	want.Contains(t, m.sent(3), "in plain Old Norse,")
	want.Contains(t, m.sent(4), "in dry Swiss German,")
}

func TestATaskKeepsToItsRolesProviderAndSettings(t *testing.T) {
	m := newMachine(t)
	private := fakellm.New(t, offers("true"))
	m.configure(fmt.Sprintf("[providers.private]\nbase_url = '%s/v1'", private.URL))
	m.writeRole("hr.md", "---\nmodel: private:small\ntemperature: 0\n---\nYou work for {{team}}.")
	m.run("do", "-r", "hr", "--print", "list").fails(t, 2, "needs a value for {{team}}")
	m.run("do", "-r", "hr", "--set", "team=payroll", "--set", "seed=7", "--yes", "list")
	m.run("do", "-c", "--yes", "again")
	want.Equal(t, len(private.Chats()) > 1, true)
	for _, request := range private.Chats() {
		want.Contains(t, request.Body, `"model":"small"`, `"temperature":0`, `"seed":7`, "You work for payroll.")
	}
	want.Equal(t, m.requests(), 0)
}

func TestARoleRunsWithNoWords(t *testing.T) {
	m := newMachine(t, says("Fix it"))
	want.Equal(t, m.pipe(strings.NewReader("-a\n+b\n"), "-r", "commit"), result{stdout: "Fix it\n"})
	want.Contains(t, m.sent(1), "You write Git commit messages", "Write the commit message", `-a\n+b`)
	m.pipe(strings.NewReader(""), "-r", "commit").fails(t, 2, "piped input is empty")
	m.run("-r", "commit").fails(t, 2, "needs something to work on")

	m.writeRole("joke.md", "Tell a joke.")
	want.Equal(t, m.run("-r", "joke").stdout, "Fix it\n")
	m.writeRole("standup.md", "---\nprompt: What did I do?\n---")
	m.start("-r", "standup").expect("Fix it").exits(0)
	m.run("-r", "standup", "briefly")
	want.Contains(t, m.sent(3), `"content":"What did I do?"`)
	want.Contains(t, m.sent(4), `"content":"What did I do?\n\nbriefly"`)
}

func TestABadRoleIsNamedWithItsLine(t *testing.T) {
	m := newMachine(t, says("ok"))
	for frontMatter, cause := range want.Cases(t, map[string]string{
		"model: a\n":                      "never closed",
		"\nmodle: a\n---":                 `line 3: unknown key "modle"; did you mean model?`,
		"model: a\nmodel: b\n---":         "line 3: model is given twice",
		"model: a\n\tcode: true\n---":     "front matter is not valid",
		"just words\n---":                 "line 2",
		"settings:\n  top_p: 7\n---":      "line 3: top_p is 7",
		"prompt: {{input}}\n---":          "in quotes",
		"schema: gone.json\n---":          "gone.json: no such file",
		"tools: [get_tiem]\n---":          "did you mean get_time?",
		"provider: nowhere\n---":          `no provider "nowhere"`,
		"variables:\n  lang:\n---":        "needs a value for {{lang}}",
		"variables:\n  temperature:\n---": "cannot be a variable's name",
	}) {
		m.writeRole("bad.md", "---\n"+frontMatter+"\nText.")
		m.run("-r", "bad", "hi").fails(t, 2, cause)
	}
	want.Equal(t, m.requests(), 0)
}
