package session

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"nacre/internal/message"
	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

// checkSendable fails unless history can be saved, and is mended into what every service accepts.
func checkSendable(t *testing.T, history []message.Message) {
	t.Helper()
	_, err := json.Marshal(history)
	want.NoError(t, err)
	mended := message.Mend(history)
	message.TextSize(mended)
	for i, m := range want.Each(t, mended) {
		if m.Role != message.User && m.Role != message.Assistant && m.Role != message.Tool {
			t.Errorf("message %d has the role %q", i, m.Role)
		}
		if calls := m.Calls(); len(calls) > 0 {
			want.Equal(t, m.Role, message.Assistant)
			want.Equal(t, len(mended[i+1].Results()), len(calls))
		}
	}
}

func FuzzParse(f *testing.F) {
	const header = `{"type":"session","version":1}` + "\n"
	recorded, err := os.ReadFile("testdata/v1.jsonl")
	want.NoError(f, err)
	question, err := json.Marshal(Entry{Type: Message, Message: new(message.FromUser("next"))})
	want.NoError(f, err)
	_, entries, _ := strings.Cut(string(recorded), "\n")
	seeds := []string{entries, entries + `{"type":"input","task":"a1b2c3"}`, `{"type":"delta","part":"text","text":"a"}` + "\n" + `{"type":"rewind"}`, strings.ReplaceAll(entries, `"assistant"`, `"user"`), strings.ReplaceAll(entries, `"user"`, `"usr"`)}
	mutate.Fuzz(f, seeds, 500, func(t *testing.T, entries string, _ *rand.Rand) {
		before, _, err := parse([]byte(header + entries))
		want.NoError(t, err)
		checkSendable(t, before.Messages)
		_, begins := lastTask([]byte(header + entries))
		earlier, _, _ := parse([]byte((header + entries)[:begins]))
		checkSendable(t, earlier.Messages)
		// No damage reaches beyond its own line.
		after, _, _ := parse([]byte(header + entries + "\n" + string(question)))
		want.Equal(t, after.Messages, append(before.Messages, message.FromUser("next")))
	})
}

func FuzzImportConsoleAI(f *testing.F) {
	seeds := []string{
		`[{"role":"user","content":[{"text":"a"},{"image_url":{"url":"data:;base64,R0lGODlhAQ=="}}],"images":["R0lG"]}]`,
		`[{"role":"assistant","content":null,"tool_calls":[{"id":"a","function":{"name":"n","arguments":"{}"}}]},{"role":"tool","tool_call_id":"a","content":{"b":1}}]`,
		`[{"role":"model","parts":[{"functionCall":{"name":"n","args":{}}},{"text":"a","thought":true}]},{"role":"user","parts":[{"functionResponse":{"name":"n","response":1}}]}]`,
		`[{"role":"user","parts":[{"functionCall":{"name":"n"}}]}]`,
	}
	mutate.Fuzz(f, seeds, 1000, func(t *testing.T, text string, _ *rand.Rand) {
		history, err := ImportConsoleAI(text)
		want.Equal(t, err != nil, len(history) == 0)
		checkSendable(t, history)
	})
}
