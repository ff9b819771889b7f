package llm

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"nacre/internal/base/problem"
	"nacre/internal/llm/wire"
	"nacre/internal/message"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// secondTurn returns a history in which client's model has called a tool, with the reply that it gives next.
func secondTurn(t *testing.T, client *rig) []message.Message {
	reply, err := client.ask()
	want.NoError(t, err)
	return []message.Message{message.FromUser("hi"), reply.Message, message.FromTools(reply.Message.Calls()[0].Succeed("noon"))}
}

const clockCall = `"tool_calls":[{"id":"call_0","function":{"name":"clock","arguments":"{}"}}]`

func TestDeepSeekGetsAllItsReasoningBack(t *testing.T) {
	demand := fakellm.Reply{Status: 400, Text: "The `reasoning_content` in the thinking mode must be passed back to the API."}
	for service, replies := range want.Cases(t, map[string][]fakellm.Reply{"deepseek": {hello}, "custom": {demand, hello}}) {
		client := newRig(t, service, deltas(`"reasoning_content":"first thought"`, clockCall))
		unreasoned := message.Message{Role: message.Assistant, Parts: []message.Part{message.Text("Noon.")}}
		history := append(secondTurn(t, client), unreasoned, message.FromUser("and now?"))
		client.server.Script(replies...)
		body := client.body(Prompt{Messages: history, Tools: clockTool})
		want.Contains(t, body, `"reasoning_content":"first thought"`, `"content":"Noon.","reasoning_content":""`, `"tools"`)
		if service == "custom" {
			want.Lacks(t, client.server.Chats()[1].Body, "reasoning_content")
		}
	}
	body := newRig(t, "deepseek", hello).body(Prompt{Schema: []byte(closedSchema), Sampling: Sampling{Effort: "off"}})
	want.Contains(t, body, `"thinking":{"type":"disabled"}`, `"response_format":{"type":"json_object"}`)
}

func TestMistralGetsOnlyWhatItKnows(t *testing.T) {
	client := newRig(t, "mistral", deltas(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]}]`, clockCall), hello)
	history := secondTurn(t, client)
	body := client.body(Prompt{Messages: history, Sampling: Sampling{Seed: new(1), MaxTokens: 9, Effort: "off"}})
	want.Contains(t, body, `"random_seed":1`, `"max_tokens":9`, `"reasoning_effort":"none"`,
		`"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]}]`)
	want.Lacks(t, body, "stream_options", `"seed"`)
	ids := regexp.MustCompile(`id":"([a-z0-9]{9})"`).FindAllStringSubmatch(body, -1)
	want.Equal(t, len(ids) == 2 && ids[0][1] == ids[1][1], true)
	want.Contains(t, client.body(Prompt{Messages: append(history, message.FromUser("stop"))}), `[Interrupted.]"},{"role":"user"`)
}

func TestASignatureGoesBackUnderItsOwnName(t *testing.T) {
	for _, name := range want.Each(t, []string{"google", "vertex"}) {
		extra := `"extra_content":{"` + name + `":{"thought_signature":"seal"}}`
		client := newRig(t, "custom", deltas(`"tool_calls":[{"id":"a","function":{"name":"clock"},`+extra+`}]`), hello)
		want.Contains(t, client.body(Prompt{Messages: secondTurn(t, client)}), extra)
	}
}

func TestACallThatIsLeftAsText(t *testing.T) {
	const call, read = `{"name": "clock", "arguments": {"zone": "1"}}`, `clock{"zone": "1"}`
	tools := []message.ToolSpec{{Name: "clock", Parameters: []byte(`{"type":"object","properties":{"zone":{"type":"string"}}}`)}}
	const same, unreadable = "(as it is)", "(an error)"
	for content, c := range want.Cases(t, map[string]struct{ text, calls string }{
		"<tool_call>\n" + call + "\n</tool_call>":                                                                                 {"", read},
		"Look. <tool_call>" + call + "</tool_call>\n<tool_call>" + call:                                                           {"Look. ", read + read},
		"<think>hm</think><tool_call>" + call + "</tool_call>Then more.":                                                          {"Then more.", read},
		"[TOOL_CALLS][" + call + "]":                                                                                              {"", read},
		`[TOOL_CALLS]clock[ARGS]{"zone": "1"}`:                                                                                    {"", read},
		`<function=clock>{"zone": "1"}</function>`:                                                                                {"", read},
		`<|python_tag|>{"name": "clock", "parameters": {"zone": "1"}}`:                                                            {"", read},
		"<tool_call>clock\n<arg_key>zone</arg_key><arg_value>1</arg_value></tool_call>":                                           {"", `clock{"zone":"1"}`},
		"<tool_call>\n<function=clock>\n<parameter=zone>\n1\n</parameter>\n<parameter=n>2</parameter>\n</function>\n</tool_call>": {"", `clock{"zone":"1","n":2}`},
		call: {"", read},

		`<tool_call>{"name": "clock", "argu`:                       {unreadable, ""},
		"<tool_call>" + call + `</tool_call><tool_call>{"name"`:    {unreadable, ""},
		"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>clock<｜tool▁sep｜>": {unreadable, ""},

		"```\n<tool_call>" + call + "</tool_call>\n```":          {same, ""},
		"Write `<tool_call>` first.":                             {same, ""},
		"The <tool_call> tag opens one.":                         {same, ""},
		"It sends <tool_call>" + call + "</tool_call> and waits": {same, ""},
		`{"name": "Ada", "arguments": {}}`:                       {same, ""},
		`{"name": "clock"}`:                                      {same, ""},
		"a < b, [x] and <tool":                                   {same, ""},
	}) {
		client := newRig(t, "custom", fakellm.Reply{Text: content})
		reply, err := client.send(Prompt{Messages: []message.Message{message.FromUser("hi")}, Tools: tools})
		var calls string
		for _, call := range reply.Message.Calls() {
			calls += call.Name + call.Arguments
		}
		want.Equal(t, calls, c.calls)
		if c.text == unreadable {
			want.Error(t, err, "left the call as text")
			want.Contains(t, problem.Hint(err).String(), "--jinja")
			want.Equal(t, reply.Finish, message.Failed)
			want.Equal(t, client.shown[message.TextPart], "")
			continue
		}
		want.NoError(t, err)
		want.Equal(t, client.shown[message.TextPart], strings.Replace(c.text, same, content, 1))

		reply, _ = client.ask() // with no tools to call, it is all text
		want.Equal(t, len(reply.Message.Calls()), 0)
	}
}

func TestARefusalKeepsItsReason(t *testing.T) {
	for _, c := range want.Each(t, []struct{ service, event, reason string }{
		{"gemini", `{"candidates":[{"finishReason":"SAFETY","finishMessage":"It may do harm."}]}`, "SAFETY: It may do harm."},
		{"gemini", `{"candidates":[{"finishReason":"RECITATION"}]}`, "RECITATION"},
		{"anthropic", `{"type":"message_delta","delta":{"stop_reason":"refusal","stop_details":{"category":"cyber","explanation":"No."}}}`, "cyber: No."},
	}) {
		reply, err := newRig(t, c.service, fakellm.Events(c.event)).ask()
		want.NoError(t, err)
		want.Equal(t, reply.Finish, message.Refused)
		want.Equal(t, reply.Reason, c.reason)
	}
}

func TestAMalformedCallIsAskedForAgain(t *testing.T) {
	malformed := fakellm.Events(`{"candidates":[{"content":{"parts":[{"text":"hm","thought":true}]}}]}`,
		`{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}`)
	reply, err := newRig(t, "gemini", malformed, hello).ask()
	want.NoError(t, err)
	want.Equal(t, reply.Message.Text(), "hello")
}

func TestOllamaKeepsTheWindowOfAModelfile(t *testing.T) {
	client := newRig(t, "ollama", hello)
	client.server.Route("/api/show", fakellm.Reply{Raw: `{"parameters":"stop   \"num_ctx 1\"\nnum_ctx     32768"}`})
	want.Contains(t, client.body(ofWords(1)), `"num_ctx":32768`)
}

func TestWhatCannotFitAListedWindowIsNotUploaded(t *testing.T) {
	client := newRig(t, "custom", hello)
	client.server.Route("/models", fakellm.Reply{Raw: `{"data":[{"id":"fake","meta":{"n_ctx":4096}}]}`})
	_, err := client.send(ofWords(600_000))
	want.Error(t, err, "4096-token context window")
	want.Equal(t, len(client.server.Chats()), 0)
}

func noise(t *testing.T, width, height int) message.Part {
	pixels := image.NewGray(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(pixels.Pix)
	var data bytes.Buffer
	want.NoError(t, (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&data, pixels))
	return message.Part{Kind: message.ImagePart, Image: &message.Image{MediaType: "image/png", Data: data.Bytes()}}
}

// sentImages returns the images in a request to Anthropic.
func sentImages(t *testing.T, body string) (images []image.Config) {
	request, err := wire.Decode[struct {
		Messages []struct {
			Content []struct {
				Source *struct {
					Data []byte `json:"data"`
				} `json:"source"`
			} `json:"content"`
		} `json:"messages"`
	}]([]byte(body))
	want.NoError(t, err)
	for _, m := range request.Messages {
		for _, block := range m.Content {
			if block.Source != nil {
				size, _, err := image.DecodeConfig(bytes.NewReader(block.Source.Data))
				want.NoError(t, err)
				images = append(images, size)
			}
		}
	}
	return images
}

func TestTheImagesOfAConversationFitOneRequest(t *testing.T) {
	t.Parallel()
	turns := func(count int, first, others message.Part) (history []message.Message) {
		for i := range count {
			said := message.Message{Role: message.Assistant, Parts: []message.Part{message.Text("I see.")}}
			history = append(history, message.FromUser(fmt.Sprint(i), first), said)
			first = others
		}
		return history[:len(history)-1]
	}
	wide, tiny := noise(t, 2100, 940), noise(t, 4, 4)
	client := newRig(t, "anthropic", hello)
	want.Equal(t, sentImages(t, client.body(Prompt{Messages: turns(20, wide, tiny)}))[0].Width, 2100)
	crowd := sentImages(t, client.body(Prompt{Messages: turns(21, wide, tiny)}))
	want.Equal(t, [2]int{len(crowd), crowd[0].Width}, [2]int{21, 2000})
	want.Equal(t, len(sentImages(t, client.body(Prompt{Messages: turns(103, wide, tiny)}))), 100)
	want.Contains(t, client.said(), "shrank 1 image", "the oldest 3 are left out")

	heavy := client.body(Prompt{Messages: turns(13, wide, wide)}) // 34 MB in base64
	want.Equal(t, len(heavy) < 32_000_000, true)
	want.Equal(t, len(sentImages(t, heavy)), 13)

	all := message.FromUser("these")
	for range 101 {
		all.Parts = append(all.Parts, tiny)
	}
	reply, err := client.send(Prompt{Messages: []message.Message{all}})
	want.Error(t, err, "101 images", "at most 100")
	want.Equal(t, reply.Finish, message.Rejected) // so that it does not spoil later requests
}

func TestAnExtraBodyIsMergedIn(t *testing.T) {
	for _, protocol := range want.Each(t, oneOfEach) {
		server := fakellm.New(t, hello)
		client := rigAt(t, protocol, server.URL, func(e *Endpoint) {
			e.ExtraBody = []byte(`{"min_p":0.05,"options":{"num_gpu":1},"stream_options":null}`)
		})
		client.server = server
		body := client.body(Prompt{})
		want.Contains(t, body, `"min_p":0.05`, `"num_gpu":1`, `"hi"`)
		want.Lacks(t, body, "stream_options")
		want.Equal(t, strings.Contains(body, `"options":{"num_ctx":8192,"num_gpu":1}`), protocol == "ollama")
	}
}
