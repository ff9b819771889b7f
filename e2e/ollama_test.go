//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestARealOllama(t *testing.T) {
	m := newMachine(t)
	m.patience = heavyPatience // the model reads 24,000 tokens
	address := need.Ollama(t)
	m.unconfigure()
	m.env = append(m.env, "OLLAMA_HOST="+address)
	want.Contains(t, m.run("-m", "hello", "hi").stderr, "using ollama (it is running)")
	want.Contains(t, m.run("models", "think").stdout, "thinker:latest  32K  -  reasoning")

	// These models read a byte as a token.
	long := strings.Repeat("abcdefghij", 2400)
	r := m.pipe(strings.NewReader(long), "--json", "-m", "hello", "read", "this")
	var answer struct {
		Usage struct {
			Read int `json:"input_tokens"`
		}
	}
	if err := json.Unmarshal([]byte(r.stdout), &answer); err != nil || r.status != 0 || answer.Usage.Read < len(long) {
		t.Errorf("it read %d of %d tokens, with exit status %d: %s", answer.Usage.Read, len(long), r.status, r.stderr)
	}
	want.Contains(t, m.pipe(strings.NewReader(long+long), "-m", "hello", "read", "this").stderr, "only the best passages")

	s := m.chat("ollama", "hello").say("hi", "Hello from a real server.").say("/model think").say("and?", "Six times seven.\n\nIt is 42.")
	s.say("/usage", "2 answers", "of a window of 32768").leave()

	m.writeImage("photo.png", 8, 8)
	s = m.chat("-p", "ollama", "-m", "hello", "-f", "photo.png").say("look", "hello cannot see images")
	s.say("/upload photo.png", "photo.png: hello cannot see images").say("hi", "Hello from a real server.").leave()

	for protocol, path := range want.Cases(t, map[string]string{"ollama": "", "openai": "/v1", "responses": "/v1", "anthropic": "/v1"}) {
		t.Log(protocol)
		m.write(m.configPath(), fmt.Sprintf("[providers.real]\nprotocol = %q\nbase_url = 'http://%s%s'\nmodel = 'hello'", protocol, address, path))
		want.Equal(t, m.run("say", "hello").stdout, "Hello from a **real** server.\n")
		want.Contains(t, m.run("-c", "-m", "thinker", "--json", "and?").stdout, `"text":"It is 42.","reasoning":"Six times seven."`, `"finish":"stop"`)
		if protocol != "anthropic" { // whose field for a schema Ollama ignores
			const schema = `{"type": "object", "properties": {"a": {"enum": ["x"]}}, "required": ["a"], "additionalProperties": false}`
			want.Equal(t, m.run("--schema", schema, "--set", "temperature=0", "--set", "max_tokens=60", "hi").stdout, `{"a":"x"}`+"\n")
		}
		want.Contains(t, m.run("--tools", "hello").stderr, "trying again without tools")
		m.run("-f", "photo.png", "look").fails(t, 2, "hello cannot see images")
		m.run("-m", "helo", "hi").fails(t, 1, "nearest live models are hello:latest")

		m.start("do", "--no-summary", "-m", "command", "make", "a", "file").expect("touch made.txt").answer(runIt, "y").exits(0)
		want.NoError(t, os.Remove(m.path("made.txt")))

		report := m.report("-m", "worker", "make a file")
		want.Equal(t, [3]any{report.Status, report.Answer, m.read("made.txt")}, [3]any{0, "The file is written.", "made"})
		want.Equal(t, m.run("undo", "--yes", report.Undo).status, 0)
		want.Equal(t, m.read("made.txt"), "<none>")
	}
}
