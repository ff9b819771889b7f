package llm

import (
	"os"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// fromSDK returns a file that testdata/sdk makes with, or checks against, the types of OpenAI's own SDK.
func fromSDK(t *testing.T, name string) string {
	data, err := os.ReadFile("testdata/sdk/" + name)
	want.NoError(t, err)
	return string(data)
}

func sdkStream(t *testing.T, name string) fakellm.Reply {
	return fakellm.Reply{Raw: fromSDK(t, name+".sse")}
}

func TestAToolLoopOverResponses(t *testing.T) {
	client := newRig(t, Responses, sdkStream(t, "calls"), sdkStream(t, "answer"))
	client.Model = "gpt-6.2-sol"
	picture := message.Part{Kind: message.ImagePart, Image: &message.Image{MediaType: "image/png", Data: []byte("png")}}
	prompt := Prompt{
		Messages: []message.Message{message.FromUser("what time is it", picture)}, Tools: clockTool,
		Schema: []byte(`{"type":"object"}`), Sampling: Sampling{Effort: "high", MaxTokens: 500},
	}
	reply, err := client.send(prompt)
	want.NoError(t, err)
	want.Equal(t, client.shown, map[message.Kind]string{message.ReasoningPart: "Two zones.\n\nAsk twice.", message.TextPart: "Looking."})
	want.Equal(t, reply.Finish, message.ToolCalls)
	want.Equal(t, reply.Usage, message.Usage{Input: 120, Cached: 100, Output: 40, Reasoning: 30})

	calls := reply.Message.Calls()
	prompt.Messages = append(prompt.Messages, reply.Message, message.FromTools(calls[0].Succeed("noon"), calls[1].Succeed("")))
	answer, err := client.send(prompt)
	want.NoError(t, err)
	want.Equal(t, canonical(t, client.server.Chats()[1].Body), canonical(t, fromSDK(t, "request.json")))
	want.Equal(t, answer.Message.Text(), "One moment.\n\nIt is noon.")
	want.Equal(t, answer.Message.Reasoning(), "Easy.")

	prompt.Messages = append(prompt.Messages, answer.Message, message.FromUser("and now?"))
	later := client.body(prompt)
	want.Contains(t, later, "whole-seal", `"phase":"final_answer"`)
	want.Lacks(t, later, "rs_2", "msg_2", "msg_3") // that reasoning was not stored, and came without its content

	client.server.Script(fakellm.Reply{Status: 400, Text: "The encrypted content for item rs_1 could not be verified."}, hello)
	without := client.body(prompt)
	want.Lacks(t, without, "whole-seal", "msg_1", "fc_1")
	want.Contains(t, without, `"effort":"high"`, `"call_id":"call_1"`, "reasoning.encrypted_content")

	for _, protocol := range want.Each(t, oneOfEach) {
		want.Lacks(t, newRig(t, protocol, hello).body(prompt), "whole-seal", "msg_1", "fc_1", "phase")
	}
}

func TestHowAResponseEnds(t *testing.T) {
	for name, finish := range want.Cases(t, map[string]message.Finish{
		"refusal": message.Refused, "length": message.Length, "filtered": message.Refused,
		"failed": message.Failed, "error": message.Failed,
	}) {
		reply, err := newRig(t, Responses, sdkStream(t, name)).ask()
		want.Equal(t, reply.Finish, finish)
		want.Contains(t, reply.Message.Text(), "I")
		if finish == message.Failed {
			want.Error(t, err, "it broke")
		} else {
			want.NoError(t, err)
		}
	}
}

func TestAResponseCutShort(t *testing.T) { checkCuts(t, Responses, fromSDK(t, "calls.sse"), 23, nil) }

func TestResponsesLeavesOutWhatAModelRefuses(t *testing.T) {
	unverified := `{"error":{"message":"Your organization must be verified to generate reasoning summaries.","param":"reasoning.summary"}}`
	client := newRig(t, Responses, fakellm.Reply{Status: 400, Raw: unverified}, hello)
	want.Contains(t, client.body(Prompt{Sampling: Sampling{Effort: "low", Seed: new(1)}}), `"reasoning":{"effort":"low"}`)
	want.Contains(t, client.said(), "does not take seed", "without reasoning summaries")

	client.Model = "gpt-4.1"
	want.Lacks(t, client.body(Prompt{Sampling: Sampling{Effort: "low"}}), "reasoning")
}

// GPT from 5.4 on refuses tools with reasoning over Chat Completions, under whatever name it is served.
func TestGPTBehindAGatewayKeepsItsTools(t *testing.T) {
	refusal := fakellm.Reply{Status: 400, Raw: `{"error":{"param":"reasoning_effort","message":"Function tools with ` +
		`reasoning_effort are not supported for gpt-6-luna in /v1/chat/completions. Please use /v1/responses instead."}}`}
	noNone := fakellm.Reply{Status: 400, Text: "Unsupported value: 'reasoning_effort' does not support 'none' with this model."}
	missing := fakellm.Reply{Status: 404, Raw: "404 page not found"}
	for _, c := range want.Each(t, []struct {
		service, model string
		refusals       []fakellm.Reply
		path, effort   string
	}{
		{"custom", "my-deployment", []fakellm.Reply{refusal}, "/responses", `"effort":"high"`},
		{"custom", "my-deployment", []fakellm.Reply{refusal, missing}, "/completions", `"reasoning_effort":"none"`},
		{"openai", "gpt-6.1-sol", []fakellm.Reply{noNone}, "/responses", `"effort":"high"`},
	}) {
		client := newRig(t, c.service, append(c.refusals, hello)...)
		client.Model = c.model
		for range 2 {
			want.Contains(t, client.body(Prompt{Tools: clockTool, Sampling: Sampling{Effort: "high"}}), `"clock"`, c.effort)
		}
		chats := client.server.Chats()
		want.Equal(t, len(chats), len(c.refusals)+2)
		want.Equal(t, strings.HasSuffix(chats[len(chats)-1].URL, c.path), true)
		want.Contains(t, client.said(), "trying again over")
	}
}
