package llm

import (
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"nacre/internal/llm/wire"
	"nacre/internal/message"
	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func FuzzOpenAI(f *testing.F) {
	fuzzEvents(f, "openai", `{"choices":[{"delta":{"reasoning":"a"}}]}
{"choices":[{"delta":{"reasoning":""}}]}
{"choices":[{"delta":{"content":"b"}}],"obfuscation":"x"}
{"choices":[{"delta":{"content":"c\n"}}],"obfuscation":"yz"}
{"choices":[{"delta":{"content":6},"finish_reason":"length"}],"usage":{"prompt_tokens":7}}`,
		`{"choices":[{"delta":{"reasoning_content":"a","reasoning":"b","content":"c"}}]}
{"choices":[{"delta":{"reasoning_content":"","reasoning":"b","content":"c"}}]}
{"choices":[{"delta":{"content":[{"text":"a"},{"thinking":[{"text":"b"}]}],"reasoning_details":[{"type":"t","text":"c","signature":"s"}]}}]}
{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"i","function":{"name":"n","arguments":"{"}}]}}]}
{"choices":[{"delta":{"tool_calls":[{"function":{"arguments":"}"}}]}}]}
[DONE]`, `{"error":{"message":"m","code":400}}`)
}

func FuzzAnthropic(f *testing.F) {
	fuzzEvents(f, "anthropic", `{"type":"content_block_start","index":0,"content_block":{"type":"thinking"}}
{"type":"content_block_delta","index":0,"delta":{"thinking":"a"}  }
{"type":"content_block_delta","index":0,"delta":{"thinking":"b"} }
{"type":"content_block_delta","index":0,"delta":{"signature":"s"}}
{"type":"content_block_stop","index":0}
{"type":"message_delta","delta":{"stop_reason":"max_tokens"},"usage":{"output_tokens":3}}`,
		`{"type":"content_block_delta","index":1,"delta":{"text":"a"}}
{"type":"content_block_delta","index":1,"delta":{"text":"\u00e9"}}
{"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"i","name":"n","input":{}}}
{"type":"content_block_delta","index":2,"delta":{"partial_json":"{}"}}
{"type":"content_block_stop","index":2}
{"type":"message_stop"}`, `{"type":"error","error":{"message":"m"}}`)
}

func FuzzGemini(f *testing.F) {
	fuzzEvents(f, "gemini", `{"candidates":[{"content":{"parts":[{"text":"a","thought":true},{"text":"b","thoughtSignature":"s"}]}}]}
{"candidates":[{"content":{"parts":[{"functionCall":{"name":"n","args":{"a":1}}}]}}]}
{"candidates":[{"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":7}}`, `{"promptFeedback":{"blockReason":"r"}}`)
}

func FuzzOllama(f *testing.F) {
	fuzzEvents(f, "ollama", `{"created_at":"1","message":{"content":"","thinking":"a"}}
{"created_at":"2","message":{"content":"","thinking":"b"}}
{"created_at":"3","message":{"content":"c"}}
{"created_at":"4","message":{"content":"d"}}
{"message":{"content":"e","tool_calls":[{"function":{"name":"n","arguments":{"created_at":"5"}}}]}}
{"message":{"content":"e","tool_calls":[{"function":{"name":"n","arguments":{"created_at":"6"}}}]}}
{"done":true,"done_reason":"stop","eval_count":3}`, `{"error":"m"}`)
}

// fuzzEvents takes one event a line. Spacing each differently keeps any from being decoded as a
// repeat of another, and must change nothing.
func fuzzEvents(f *testing.F, service string, seeds ...string) {
	var stream atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := "{}"
		if !strings.HasSuffix(r.URL.Path, "/show") && r.Method == http.MethodPost {
			body = stream.Load().(string)
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = io.WriteString(w, body)
	}))
	f.Cleanup(server.Close)
	var r *rig
	decoded := func(t *testing.T, events string, spacing int) (message.Reply, bool) {
		var body strings.Builder
		for i, event := range strings.Split(events, "\n") {
			if rest, isObject := strings.CutPrefix(strings.TrimSpace(event), "{"); isObject {
				event = "{" + strings.Repeat(" ", i*spacing) + rest
			}
			if service != "ollama" {
				body.WriteString("data: ")
			}
			body.WriteString(event + "\n\n")
		}
		stream.Store(body.String())
		if r == nil {
			r = rigAt(t, service, server.URL)
		}
		r.t = t
		reply, err := r.ask()
		ids := map[string]bool{"": true}
		for _, part := range want.Each(t, reply.Message.Parts) {
			if call := part.Call; call != nil {
				want.Equal(t, ids[call.ID], false)
				if ids[call.ID] = true; wire.InventedID(call.ID) {
					call.ID = ""
				}
			}
		}
		if !strings.Contains(r.shown[message.TextPart], "think>") && err == nil {
			want.Equal(t, reply.Message.Text(), r.shown[message.TextPart])
		}
		return reply, err == nil
	}
	mutate.Fuzz(f, seeds, 200, func(t *testing.T, events string, _ *rand.Rand) {
		fast, fastEnded := decoded(t, events, 0)
		plain, plainEnded := decoded(t, events, 1)
		want.Equal(t, fast, plain)
		want.Equal(t, fastEnded, plainEnded)
	})
}
