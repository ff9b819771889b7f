package fakellm

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Reply is one response. Raw wins over an error Status, which wins over the rest.
type Reply struct {
	Text      string // sent four characters to an event
	Reasoning string
	Calls     []Call
	Limited   bool // it ends at the token limit
	Cut       bool // it stops without any mark of completion
	Stall     bool // it sends no more after the text, until the client leaves
	Mute      bool // it sends nothing, not even a status, until the client leaves
	// More is sent after the text, a string to an event, until it is closed.
	More chan string

	Status int
	Header map[string]string
	Raw    string
}

// Call is a tool call.
type Call struct{ Name, Arguments string }

// Command is a reply that offers source, as a model asked for a command would.
func Command(source string) Reply {
	return Reply{Text: "Here it is.\n\n```bash\n" + source + "\n```\n"}
}

// Events is a reply of the given server-sent events.
func Events(data ...string) Reply { return Reply{Raw: sse(data...)} }

func sse(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func (reply Reply) send(w http.ResponseWriter, r *http.Request, protocol string) {
	if reply.Mute {
		<-r.Context().Done()
		return
	}
	body := reply.Raw
	w.Header().Set("Content-Type", "application/json")
	switch {
	case body == "" && reply.Status != 0:
		body = fmt.Sprintf(`{"error":{"message":%s}}`, quote(cmp.Or(reply.Text, "scripted error")))
	case body == "":
		body = reply.Stream(protocol)
		w.Header().Set("Content-Type", "text/event-stream")
	}
	for name, value := range reply.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	_, _ = io.WriteString(w, body)
	for d := dialects[protocol]; reply.Stall || reply.More != nil; {
		_ = http.NewResponseController(w).Flush()
		select {
		case <-r.Context().Done():
			return
		case text, open := <-reply.More:
			if !open {
				_, _ = fmt.Fprintf(w, d.end, d.stop)
				return
			}
			_, _ = fmt.Fprintf(w, d.text, quote(text))
		}
	}
}

// dialect has a format for each event of a protocol.
type dialect struct {
	text, reasoning string // of a JSON string
	call            string // of an index, a name, the arguments, and the arguments as a JSON string
	end             string // of a finish reason
	stop, limit     string // finish reasons
}

var dialects = map[string]dialect{
	"openai": {
		text:      sse(`{"choices":[{"index":0,"delta":{"content":%s}}]}`),
		reasoning: sse(`{"choices":[{"index":0,"delta":{"reasoning":%s}}]}`),
		call: sse(`{"choices":[{"index":0,"delta":{"tool_calls":[` +
			`{"index":%[1]d,"id":"call_%[1]d","function":{"name":%[2]q,"arguments":%[4]s}}]}}]}`),
		end: sse(`{"choices":[{"index":0,"delta":{},"finish_reason":%q}]}`,
			`{"choices":[],"usage":{"prompt_tokens":7,"completion_tokens":3}}`, "[DONE]"),
		stop: "stop", limit: "length",
	},
	"responses": {
		text:      sse(`{"type":"response.output_text.delta","output_index":1,"delta":%s}`),
		reasoning: sse(`{"type":"response.reasoning_summary_text.delta","output_index":0,"delta":%s}`),
		call: sse(`{"type":"response.output_item.done","item":` +
			`{"type":"function_call","id":"fc_%[1]d","call_id":"call_%[1]d","name":%[2]q,"arguments":%[4]s}}`),
		end:  sse(`{"type":%q,"response":{"usage":{"input_tokens":7,"output_tokens":3}}}`),
		stop: "response.completed", limit: "response.incomplete",
	},
	"anthropic": {
		text:      sse(`{"type":"content_block_delta","index":90,"delta":{"type":"text_delta","text":%s}}`),
		reasoning: sse(`{"type":"content_block_delta","index":91,"delta":{"type":"thinking_delta","thinking":%s}}`),
		call: sse(`{"type":"content_block_start","index":%[1]d,`+
			`"content_block":{"type":"tool_use","id":"call_%[1]d","name":%[2]q,"input":{}}}`,
			`{"type":"content_block_delta","index":%[1]d,"delta":{"type":"input_json_delta","partial_json":%[4]s}}`,
			`{"type":"content_block_stop","index":%[1]d}`),
		end: sse(`{"type":"message_delta","delta":{"stop_reason":%q},"usage":{"input_tokens":7,"output_tokens":3}}`,
			`{"type":"message_stop"}`),
		stop: "end_turn", limit: "max_tokens",
	},
	"gemini": {
		text:      sse(`{"candidates":[{"content":{"parts":[{"text":%s}]}}]}`),
		reasoning: sse(`{"candidates":[{"content":{"parts":[{"text":%s,"thought":true}]}}]}`),
		call: sse(`{"candidates":[{"content":{"parts":[` +
			`{"functionCall":{"id":"call_%[1]d","name":%[2]q,"args":%[3]s}}]}}]}`),
		end: sse(`{"candidates":[{"finishReason":%q}],` +
			`"usageMetadata":{"promptTokenCount":7,"candidatesTokenCount":3}}`),
		stop: "STOP", limit: "MAX_TOKENS",
	},
	"ollama": {
		text:      `{"message":{"content":%s}}` + "\n",
		reasoning: `{"message":{"thinking":%s}}` + "\n",
		call: `{"message":{"tool_calls":[{"id":"call_%[1]d","function":{"name":%[2]q,"arguments":%[3]s}}]}}` +
			"\n",
		end:  `{"done":true,"done_reason":%q,"prompt_eval_count":7,"eval_count":3}` + "\n",
		stop: "stop", limit: "length",
	},
}

// Stream returns the events that stand for reply in a protocol.
func (reply Reply) Stream(protocol string) string {
	d := dialects[protocol]
	var body strings.Builder
	for _, part := range [][2]string{{d.reasoning, reply.Reasoning}, {d.text, reply.Text}} {
		for chunk := range slices.Chunk([]rune(part[1]), 4) {
			fmt.Fprintf(&body, part[0], quote(string(chunk)))
		}
	}
	for i, call := range reply.Calls {
		fmt.Fprintf(&body, d.call, i, call.Name, call.Arguments, quote(call.Arguments))
	}
	switch {
	case reply.Limited:
		fmt.Fprintf(&body, d.end, d.limit)
	case !reply.Cut && !reply.Stall && reply.More == nil:
		fmt.Fprintf(&body, d.end, d.stop)
	}
	return body.String()
}

func quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}
