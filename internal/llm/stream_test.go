package llm

import (
	"fmt"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func TestEveryServiceStreamsEverything(t *testing.T) {
	for _, service := range Services() {
		t.Run(service.Name, func(t *testing.T) {
			client := newRig(t, service.Name, fakellm.Reply{
				Reasoning: "Let me look.", Text: "Héllo 你好", Calls: []fakellm.Call{{Name: "clock", Arguments: `{"zone":"UTC"}`}},
			})
			reply, err := client.ask()
			want.NoError(t, err)
			want.Equal(t, client.shown, map[message.Kind]string{message.TextPart: "Héllo 你好", message.ReasoningPart: "Let me look."})
			want.Equal(t, reply.Message.Calls(), []message.Call{{ID: "call_0", Name: "clock", Arguments: `{"zone":"UTC"}`}})
			want.Equal(t, reply.Usage, message.Usage{Input: 7, Output: 3})
			want.Equal(t, reply.Finish, message.ToolCalls)
		})
	}
}

func TestEndings(t *testing.T) {
	for _, service := range oneOfEach {
		t.Run(service, func(t *testing.T) {
			client := newRig(t, service, fakellm.Reply{Text: "half", Limited: true}, fakellm.Reply{Text: "part", Cut: true})
			reply, err := client.ask()
			want.NoError(t, err)
			want.Equal(t, reply.Finish, message.Length)

			reply, err = client.ask()
			want.Error(t, err, "ended before the answer was complete")
			want.Equal(t, reply.Message.Text(), "part")
			want.Equal(t, len(client.server.Chats()), 2) // what has been shown is not asked for again
		})
	}
}

func TestErrorsInsideAStream(t *testing.T) {
	for service, raw := range map[string]string{
		"openai":    fakellm.Events(delta(`"content":"so"`), `{"error":{"message":"it broke"}}`, "[DONE]").Raw,
		"anthropic": fakellm.Events(`{"type":"content_block_delta","delta":{"text":"so"}}`).Raw + "event: error\ndata: " + `{"type":"error","error":{"type":"overloaded_error","message":"it broke"}}` + "\n\n",
		"gemini":    fakellm.Events(`{"candidates":[{"content":{"parts":[{"text":"so"}]}}]}`).Raw + `{"error":{"code":503,"message":"it broke"}}` + "\n",
		"ollama":    `{"message":{"content":"so"}}` + "\n" + `{"error":"it broke"}` + "\n",
	} {
		t.Run(service, func(t *testing.T) {
			client := newRig(t, service, fakellm.Reply{Raw: raw})
			client.Retries = 0
			reply, err := client.ask()
			want.Error(t, err, "it broke")
			want.Equal(t, reply.Message.Text(), "so")
			want.Equal(t, reply.Finish, message.Failed)
		})
	}
}

func TestGeminiRefusals(t *testing.T) {
	for event, cause := range want.Cases(t, map[string]string{
		`{"promptFeedback":{"blockReason":"PROHIBITED_CONTENT"}}`:     "blocked the prompt: PROHIBITED_CONTENT",
		`{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}`: "MALFORMED_FUNCTION_CALL",
	}) {
		_, err := newRig(t, "gemini", fakellm.Events(event)).ask()
		want.Error(t, err, cause)
	}
}

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func deltas(fields ...string) fakellm.Reply {
	var events []string
	for _, f := range fields {
		events = append(events, delta(f))
	}
	return fakellm.Events(append(events, "[DONE]")...)
}

func TestShapesOfContent(t *testing.T) {
	large := strings.Repeat("x", 2<<20)
	for name, c := range map[string]struct {
		reply           fakellm.Reply
		text, reasoning string
	}{
		"a number":         {reply: deltas(`"content":"Pi is "`, `"content":3`, `"content":".1"`, `"content":40`), text: "Pi is 3.140"},
		"typed parts":      {deltas(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":"yes"}]`), "yes", "hm"},
		"both names":       {deltas(`"reasoning":"hm","reasoning_content":"hm"`, `"content":"yes"`), "yes", "hm"},
		"details alone":    {deltas(`"reasoning_details":[{"type":"reasoning.summary","summary":"hm"}]`, `"content":"yes"`), "yes", "hm"},
		"a lone surrogate": {reply: deltas(`"content":"a\ud83d"`), text: "a\ufffd"},
		"a 2 MB event":     {reply: deltas(`"content":"` + large + `"`), text: large},
		"CRLF, comments and no last blank line": {
			reply: fakellm.Reply{Raw: ": ping\r\n\r\ndata:" + delta(`"content":"yes"`) + "\r\n\r\ndata: [DONE]"}, text: "yes",
		},
	} {
		t.Run(name, func(t *testing.T) {
			reply, err := newRig(t, "custom", c.reply).ask()
			want.NoError(t, err)
			if reply.Message.Text() != c.text || reply.Message.Reasoning() != c.reasoning {
				t.Errorf("got %.40q after %q", reply.Message.Text(), reply.Message.Reasoning())
			}
		})
	}
}

func TestThinkTags(t *testing.T) {
	for _, c := range []struct{ content, reasoning, text string }{
		{"<think>draft</think>answer", "draft", "answer"},
		{"\n <think>a < b </thin</think>\nanswer", "a < b </thin", "\nanswer"},
		{"<think>never closed</th", "never closed</th", ""},
		{"draft\n```sh\nrm x\n```\n</think>\nanswer", "draft\n```sh\nrm x\n```\n", "\nanswer"},
		{"let's see.</think>Answer", "let's see.", "Answer"},
		{"```sh\nrm x\n```\nUse ``` for it.\n</think>No", "```sh\nrm x\n```\nUse ``` for it.\n", "No"},
		{"No.</think>/bin/ls", "No.", "/bin/ls"},
		{"```sh\nrm x\n```</think>No.", "```sh\nrm x\n```", "No."},
		{"[THINK]draft[/THINK]No.", "draft", "No."},
		{"draft\n[/THINK]No.", "draft\n", "No."},
		{"<seed:think>a</seed:think><seed:think>b</seed:think>No.", "ab", "No."},
		{"<thought>draft</thought>No.", "draft", "No."},
		{"◁think▷draft◁/think▷No.", "draft", "No."},
		{"<|channel>thought\ndraft<channel|>No.", "\ndraft", "No."},
		{"<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>No.<|return|>", "a", "No."},
		{"<|start|>assistant<|channel|>analysis<|message|>draft<|end|>No.", "draft", "No."},
		{"<|channel|>analysis\ndraft<|channel|>final\nNo.", "\ndraft", "\nNo."},
		{"<|channel|>final<|message|>No.", "", "No."},
		{"draft<|end|><|start|>assistant<|channel|>final<|message|>No.", "draft<|end|><|start|>assistant", "No."},
		{"analysisdraft.assistantfinalNo.", "analysisdraft.", "No."},
		{"<|START_THINKING|>draft<|END_THINKING|><|START_RESPONSE|>No.<|END_RESPONSE|>", "draft", "No."},
		{"draft<|END_THINKING|><|START_TEXT|>No.<|END_TEXT|>", "draft", "No."},
		{"Here is my thought process: draft Here is my response: No.", " draft ", " No."},
		{"Well.\n[THINK]\n```sh\nrm x\n```\n[/THINK]\nNo.", "\n```sh\nrm x\n```\n", "Well.\n\nNo."},
		{"Well.\n<think>never closed", "never closed", "Well.\n"},
		{"<r>\n<reasoning>kept</reasoning>\n</r>", "", "<r>\n<reasoning>kept</reasoning>\n</r>"},
		{"Thanks. Here is my response: yes<|end|>", "", "Thanks. Here is my response: yes<|end|>"},
		{"~~~\n[THINK]\n[/THINK]\n~~~", "", "~~~\n[THINK]\n[/THINK]\n~~~"},
		{"<thing> is no tag", "", "<thing> is no tag"},
		{"<th", "", "<th"},
		{"Models end with `</think>` there", "", "Models end with `</think>` there"},
		{"The </think> tag closes it", "", "The </think> tag closes it"},
		{"sed 's|</think>||' log", "", "sed 's|</think>||' log"},
		{"```xml\n</think>\n```", "", "```xml\n</think>\n```"},
		{"Write <think>\nthis\n</think>\nso", "", "Write <think>\nthis\n</think>\nso"},
	} {
		var replies []fakellm.Reply
		for cut := range c.content {
			replies = append(replies, deltas(fmt.Sprintf(`"content":%q`, c.content[:cut]), fmt.Sprintf(`"content":%q`, c.content[cut:])))
		}
		client := newRig(t, "custom", replies...)
		for range replies {
			reply, err := client.ask()
			want.NoError(t, err)
			if reply.Message.Reasoning() != c.reasoning || reply.Message.Text() != c.text {
				t.Fatalf("%q gave %q after %q", c.content, reply.Message.Text(), reply.Message.Reasoning())
			}
		}
	}
}

func TestAnErrorInsideAStreamFailsTheAnswer(t *testing.T) {
	const body = `{"code":500,"message":"no slot is free"}`
	for service, ending := range map[string]string{
		"custom": "data: [DONE]\n\n", "anthropic": `data: {"type":"message_stop"}` + "\n\n",
		"gemini": `data: {"candidates":[{"finishReason":"STOP"}]}` + "\n\n", "ollama": `{"done":true}` + "\n",
	} {
		failures := []string{"error: " + body, "error:no slot is free", `{"error":` + body + "}"}
		if service != "ollama" {
			failures = append(failures, "event: error\ndata: no slot is free", `data: {"error":`+body+"}")
		}
		if service == "custom" {
			failures = append(failures, `data: {"object":"error","message":"no slot is free"}`,
				`data: {"choices":[{"delta":{},"error":`+body+"}]}", `data: {"errors":[`+body+"]}")
		}
		start := fakellm.Reply{Text: "rm -r /tmp", Cut: true}.Stream(strings.Replace(service, "custom", "openai", 1))
		for _, failure := range failures {
			t.Run(service+" "+failure, func(t *testing.T) {
				r := newRig(t, service, fakellm.Reply{Raw: start + failure + "\n\n" + ending})
				r.Retries = 0
				reply, err := r.ask()
				want.Error(t, err, "no slot is free")
				want.Equal(t, reply.Finish, message.Failed)
			})
		}
	}
}

func TestParallelCallsStaySeparate(t *testing.T) {
	call := func(identity, name, arguments string) string {
		return fmt.Sprintf(`"tool_calls":[{%s"function":{"name":%q,"arguments":%q}}]`, identity, name, arguments)
	}
	for name, fragments := range map[string][]string{
		"no index":              {call(`"id":"a",`, "f", `{"n":`), call(``, "", `1}`), call(`"id":"b",`, "f", `{"n":2}`)},
		"always index 0":        {call(`"index":0,"id":"a",`, "f", `{"n":1}`), call(`"index":0,"id":"b",`, "f", `{"n":`), call(`"index":0,`, "", `2}`)},
		"index 0 and no id":     {call(`"index":0,`, "f", `{"n":1}`), call(`"index":0,`, "f", `{"n":2}`)},
		"neither":               {call(``, "f", ``), call(``, "", `{"n":1}`), call(``, "f", `{"n":2}`)},
		"one id for both":       {call(`"index":0,"id":"a",`, "f", `{"n":1}`), call(`"index":1,"id":"a",`, "f", `{"n":2}`)},
		"interleaved":           {call(`"index":0,"id":"a",`, "f", `{"n":`), call(`"index":1,"id":"b",`, "f", `{"n":`), call(`"index":0,`, "", `1}`), call(`"index":1,`, "", `2}`)},
		"name on each fragment": {call(`"id":"a",`, "f", `{"n":`), call(`"id":"a",`, "f", `1}`), call(`"id":"a",`, "f", ``), call(`"id":"b",`, "f", `{"n":2}`)},
	} {
		t.Run(name, func(t *testing.T) {
			reply, err := newRig(t, "custom", deltas(fragments...)).ask()
			want.NoError(t, err)
			var got []string
			ids := map[string]bool{"": true}
			for _, c := range reply.Message.Calls() {
				got, ids[c.ID] = append(got, c.Name+c.Arguments), true
			}
			want.Equal(t, got, []string{`f{"n":1}`, `f{"n":2}`})
			want.Equal(t, len(ids), 3)
		})
	}
}

func TestResponsesThatAreNotStreams(t *testing.T) {
	for cause, reply := range want.Cases(t, map[string]fakellm.Reply{
		`did not answer in the provider's protocol (it sent "text/html")`: {Raw: "<html>Sign in to the Wi-Fi</html>", Header: map[string]string{"Content-Type": "text/html"}},
		"quota gone":      {Raw: `{"error":{"message":"quota gone"}}`},
		"malformed event": fakellm.Events(delta(`"content":"a"`), `{"choices":`, "[DONE]"),
		"limit of 32 MB":  {Raw: "data: " + strings.Repeat("x", 33<<20)},
	}) {
		_, err := newRig(t, "custom", reply).ask()
		want.Error(t, err, cause)
	}
}
