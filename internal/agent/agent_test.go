package agent

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"sync"
	"testing"

	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/secret"
	"nacre/internal/session"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
	"nacre/internal/tools"
)

func newAgent(t *testing.T, protocol, address string, available ...tools.Tool) *Agent {
	base, err := url.Parse(address)
	want.NoError(t, err)
	client := llm.New(llm.Options{Protocol: protocol, Endpoint: llm.Endpoint{Provider: "test", Base: base}})
	masker := secret.NewMasker(filepath.Join(t.TempDir(), "key"), false)
	record := session.Store{Folder: t.TempDir(), Masker: masker, Warn: func(text string) { t.Error(text) }}.New(session.Ask)
	t.Cleanup(record.Close)
	return &Agent{Client: client, Masker: masker, Record: record, Tools: tools.Registry{Tools: available}, ToolRounds: 2}
}

type heard struct{ text string }

func (h *heard) Notice(string) {}

func (h *heard) Part(part message.Part) error {
	h.text += part.Text
	return nil
}

func calling(names ...string) (reply fakellm.Reply) {
	for _, name := range names {
		reply.Calls = append(reply.Calls, fakellm.Call{Name: name, Arguments: "{}"})
	}
	return reply
}

func TestCallsRunSideBySideAndResultsAreMasked(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	meet := tools.Define("meet", "", func(context.Context, *tools.Use, struct{}) (string, error) {
		both.Done()
		both.Wait()
		return "met sk-held-secret", nil
	})
	server := fakellm.New(t, calling("meet", "meet"), fakellm.Reply{Text: "done"})
	a := newAgent(t, llm.OpenAI, server.URL, meet)
	a.Masker.Hold("sk-held-secret")
	answer, err := a.Turn(t.Context(), &Conversation{System: message.Instructions{Text: "be sk-held-secret"}}, message.FromUser("go"), &heard{})
	want.NoError(t, err)
	want.Equal(t, len(answer.ToolUses), 2)
	want.Equal(t, answer.Usage, message.Usage{Input: 14, Output: 6})
	want.Contains(t, server.Chats()[1].Body, "met NACRE_SECRET_", `"tool_call_id":"call_0"`, `"tool_call_id":"call_1"`)
	want.Lacks(t, server.Chats()[1].Body, "sk-held-secret")
}

func TestTheRoundLimit(t *testing.T) {
	server := fakellm.New(t, calling("get_time"))
	_, err := newAgent(t, llm.OpenAI, server.URL, tools.Local(nil)...).Turn(t.Context(), &Conversation{}, message.FromUser("go"), &heard{})
	want.Error(t, err, "still calling tools after 2 rounds")
	chats := server.Chats()
	want.Equal(t, len(chats), 3)
	want.Lacks(t, chats[1].Body, "Answer now")
	want.Contains(t, chats[2].Body, "Answer now")
}

func TestAnInterruptedCallStillGetsAResult(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	slow := tools.Define("slow", "", func(context.Context, *tools.Use, struct{}) (string, error) {
		interrupt()
		<-t.Context().Done()
		return "", nil
	})
	server := fakellm.New(t, calling("slow"), fakellm.Reply{Text: "fine"})
	a, conversation := newAgent(t, llm.Anthropic, server.URL, slow), &Conversation{}
	_, err := a.Turn(ctx, conversation, message.FromUser("go"), &heard{})
	want.Equal(t, errors.Is(err, context.Canceled), true)
	_, err = a.Turn(t.Context(), conversation, message.FromUser("again"), &heard{})
	want.NoError(t, err)
	want.Contains(t, server.Chats()[1].Body, `"tool_use_id":"call_0"`, `"is_error":true`)
}

func TestAnEarlyTurnCountsOnlyIfAttended(t *testing.T) {
	server := fakellm.New(t, fakellm.Reply{Text: "unwanted", Stall: true}, fakellm.Reply{Text: "wanted"})
	a, conversation := newAgent(t, llm.OpenAI, server.URL), &Conversation{}
	early := a.Begin(t.Context(), conversation, message.FromUser("first"))
	server.AwaitChats(t, 1)
	early.Abandon()
	want.Equal(t, len(conversation.Messages), 0)

	var listener heard
	answer, err := a.Begin(t.Context(), conversation, message.FromUser("second")).Attend(&listener)
	want.NoError(t, err)
	want.Equal(t, [2]string{answer.Text, listener.text}, [2]string{"wanted", "wanted"})
	want.Equal(t, len(conversation.Messages), 2)
}

func TestAToolLoopAgainstARealOllama(t *testing.T) {
	address := "http://" + need.Ollama(t)
	for protocol, base := range map[string]string{llm.Ollama: address, llm.OpenAI: address + "/v1", llm.Anthropic: address + "/v1"} {
		a := newAgent(t, protocol, base, tools.Local(nil)...)
		a.Client.Model = "caller"
		answer, err := a.Turn(t.Context(), &Conversation{}, message.FromUser("six times seven"), &heard{})
		want.NoError(t, err)
		want.Equal(t, answer.ToolUses[0].Result.Text, "42")
		want.Equal(t, answer.Text, "The tool has answered.")
	}
}
