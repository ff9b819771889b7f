package agent

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/secret"
	"nacre/internal/session"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
	"nacre/internal/tools"
)

func newAgent(t *testing.T, protocol, address string) *Agent {
	base, err := url.Parse(address)
	want.NoError(t, err)
	client := llm.New(llm.Options{Protocol: protocol, Endpoint: llm.Endpoint{Provider: "test", Base: base}})
	masker := secret.NewMasker(filepath.Join(t.TempDir(), "key"), false)
	record := session.Store{Folder: t.TempDir(), Masker: masker, Warn: func(text string) { t.Error(text) }}.New(session.Ask)
	t.Cleanup(record.Close)
	return &Agent{Client: client, Masker: masker, Record: record, ToolRounds: 2}
}

func using(available ...tools.Tool) Options { return Options{Tools: tools.Registry{Tools: available}} }

// doing returns a tool that takes no arguments.
func doing(name string, work func(context.Context, *tools.Use) (string, error)) tools.Tool {
	return tools.Define(name, "", func(ctx context.Context, use *tools.Use, _ struct{}) (tools.Output, error) {
		text, err := work(ctx, use)
		return tools.Text(text), err
	})
}

func answering(name, text string) tools.Tool {
	return doing(name, func(context.Context, *tools.Use) (string, error) { return text, nil })
}

type heard struct {
	text    string
	notices []string
}

func (h *heard) Notice(text string) { h.notices = append(h.notices, text) }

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
	meet := tools.Define("meet", "", func(context.Context, *tools.Use, struct{}) (tools.Output, error) {
		both.Done()
		both.Wait()
		return tools.Text("met sk-held-secret"), nil
	})
	server := fakellm.New(t, calling("meet", "meet"), fakellm.Reply{Text: "done"})
	a := newAgent(t, llm.OpenAI, server.URL)
	a.Masker.Hold("sk-held-secret")
	answer, err := a.TurnWith(t.Context(), &Conversation{System: message.Instructions{Text: "be sk-held-secret"}}, message.FromUser("go"), &heard{}, using(meet))
	want.NoError(t, err)
	want.Equal(t, len(answer.ToolUses), 2)
	want.Equal(t, answer.Usage, message.Usage{Input: 14, Output: 6})
	want.Contains(t, server.Chats()[1].Body, "met NACRE_SECRET_", `"tool_call_id":"call_0"`, `"tool_call_id":"call_1"`)
	want.Lacks(t, server.Chats()[1].Body, "sk-held-secret")
}

func TestTheRoundLimit(t *testing.T) {
	server := fakellm.New(t, calling("get_time"))
	_, err := newAgent(t, llm.OpenAI, server.URL).TurnWith(t.Context(), &Conversation{}, message.FromUser("go"), &heard{}, using(tools.Local(nil)...))
	want.Error(t, err, "still calling tools after 2 rounds")
	chats := server.Chats()
	want.Equal(t, len(chats), 3)
	want.Lacks(t, chats[1].Body, "Answer now")
	want.Contains(t, chats[2].Body, "Answer now")
}

func TestAnInterruptedCallStillGetsAResult(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	slow := tools.Define("slow", "", func(context.Context, *tools.Use, struct{}) (tools.Output, error) {
		interrupt()
		<-t.Context().Done()
		return tools.Output{}, nil
	})
	server := fakellm.New(t, calling("slow"), fakellm.Reply{Text: "fine"})
	a, conversation := newAgent(t, llm.Anthropic, server.URL), &Conversation{}
	_, err := a.TurnWith(ctx, conversation, message.FromUser("go"), &heard{}, using(slow))
	want.Equal(t, errors.Is(err, context.Canceled), true)
	_, err = a.Turn(t.Context(), conversation, message.FromUser("again"), &heard{})
	want.NoError(t, err)
	want.Contains(t, server.Chats()[1].Body, `"tool_use_id":"call_0"`, `"is_error":true`)
}

func TestAnEarlyTurnCountsOnlyIfAttended(t *testing.T) {
	server := fakellm.New(t, fakellm.Reply{Text: "unwanted", Stall: true}, fakellm.Reply{Text: "wanted"})
	a, conversation := newAgent(t, llm.OpenAI, server.URL), &Conversation{}
	early := a.Begin(t.Context(), conversation, message.FromUser("first"), Options{})
	server.AwaitChats(t, 1)
	early.Abandon()
	want.Equal(t, len(conversation.Messages), 0)

	var listener heard
	answer, err := a.Begin(t.Context(), conversation, message.FromUser("second"), Options{}).Attend(&listener)
	want.NoError(t, err)
	want.Equal(t, [2]string{answer.Text, listener.text}, [2]string{"wanted", "wanted"})
	want.Equal(t, len(conversation.Messages), 2)
}

func TestAToolLoopAgainstARealOllama(t *testing.T) {
	address := "http://" + need.Ollama(t)
	for protocol, base := range want.Cases(t, map[string]string{llm.Ollama: address, llm.OpenAI: address + "/v1", llm.Anthropic: address + "/v1"}) {
		a := newAgent(t, protocol, base)
		a.Client.Model = "caller"
		answer, err := a.TurnWith(t.Context(), &Conversation{}, message.FromUser("six times seven"), &heard{}, using(tools.Local(nil)...))
		want.NoError(t, err)
		want.Equal(t, answer.ToolUses[0].Result.Text, "42")
		want.Equal(t, answer.Text, "The tool has answered.")
	}
}

func TestToolsLastForOneTurn(t *testing.T) {
	server := fakellm.New(t, fakellm.Reply{Text: "ok"})
	a, conversation := newAgent(t, llm.OpenAI, server.URL), &Conversation{}
	_, err := a.TurnWith(t.Context(), conversation, message.FromUser("one"), &heard{}, using(answering("look", "")))
	want.NoError(t, err)
	_, err = a.Turn(t.Context(), conversation, message.FromUser("two"), &heard{})
	want.NoError(t, err)
	want.Contains(t, server.Chats()[0].Body, `"name":"look"`)
	want.Lacks(t, server.Chats()[1].Body, `"tools"`)
}

func TestASerialCallRunsAloneAndInItsPlace(t *testing.T) {
	var (
		mu     sync.Mutex
		events []string
	)
	note := func(event string) {
		mu.Lock()
		defer mu.Unlock()
		events = append(events, event)
	}
	noting := func(name string, serial bool) tools.Tool {
		tool := doing(name, func(context.Context, *tools.Use) (string, error) {
			note("+" + name)
			time.Sleep(20 * time.Millisecond) // for a call that should wait to show that it does not
			note("-" + name)
			return "", nil
		})
		tool.Serial = serial
		return tool
	}
	server := fakellm.New(t, calling("read", "edit", "run", "read"), fakellm.Reply{Text: "done"})
	options := using(noting("read", false), noting("edit", true), noting("run", true))
	_, err := newAgent(t, llm.OpenAI, server.URL).TurnWith(t.Context(), &Conversation{}, message.FromUser("go"), &heard{}, options)
	want.NoError(t, err)
	want.Equal(t, strings.Join(events, " "), "+read -read +edit -edit +run -run +read -read")
}

func TestNoSerialCallStartsAfterAnInterruption(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	runs := 0
	step := doing("step", func(context.Context, *tools.Use) (string, error) {
		runs++
		interrupt()
		return "did it", nil
	})
	step.Serial = true
	a := newAgent(t, llm.OpenAI, fakellm.New(t, calling("step", "step")).URL)
	answer, err := a.TurnWith(ctx, &Conversation{}, message.FromUser("go"), &heard{}, using(step))
	want.Equal(t, errors.Is(err, context.Canceled), true)
	want.Equal(t, runs, 1)
	want.Equal(t, answer.ToolUses[0].Result.Text, "did it")
	want.Equal(t, answer.ToolUses[1].Result.Text, "error: not run: interrupted")
}

// slowUser approves anything, after a wait.
type slowUser struct {
	heard
	wait  time.Duration
	asked []string
}

func (u *slowUser) Progress(string) {}

func (u *slowUser) Approve(_ context.Context, call message.Call, concern tools.Concern) error {
	u.asked = append(u.asked, call.Name+": "+concern.Reason)
	time.Sleep(u.wait)
	return nil
}

func TestApprovalMayTakeLongerThanTheTimeout(t *testing.T) {
	options := using(doing("edit", func(ctx context.Context, use *tools.Use) (string, error) {
		return "edited", use.Approve(ctx, "it changes a file")
	}))
	options.Tools.Timeout = 500 * time.Millisecond
	result := func(listener Listener) string {
		a := newAgent(t, llm.OpenAI, fakellm.New(t, calling("edit"), fakellm.Reply{Text: "done"}).URL)
		answer, err := a.TurnWith(t.Context(), &Conversation{}, message.FromUser("go"), listener, options)
		want.NoError(t, err)
		return answer.ToolUses[0].Result.Text
	}
	user := &slowUser{wait: 700 * time.Millisecond}
	want.Equal(t, result(user), "edited")
	want.Equal(t, user.asked, []string{"edit: it changes a file"})
	want.Contains(t, result(&heard{}), "they cannot be asked")
}

// picky sends back any answer but "good".
type picky struct{}

func (picky) Doubts(Work) bool { return true }

func (picky) Review(_ context.Context, _ Work, answer message.Message) *Objection {
	if answer.Text() == "good" {
		return nil
	}
	return &Objection{Order: "do better", Notice: "sent back", FallbackNotice: "fell back"}
}

func TestAReviewerSendsAnAnswerBack(t *testing.T) {
	for name, c := range map[string]struct {
		second  fakellm.Reply
		given   string
		notices []string
		input   int // tokens
	}{
		"a better one comes": {fakellm.Reply{Text: "good"}, "good", []string{"sent back"}, 14},
		"none comes":         {fakellm.Reply{Status: 400, Text: "no"}, "poor", []string{"sent back", "fell back"}, 7},
	} {
		t.Run(name, func(t *testing.T) {
			server := fakellm.New(t, fakellm.Reply{Text: "poor"}, c.second)
			a, conversation, listener := newAgent(t, llm.OpenAI, server.URL), &Conversation{}, &heard{}
			answer, err := a.TurnWith(t.Context(), conversation, message.FromUser("go"), listener, Options{Reviewer: picky{}})
			want.Equal(t, err == nil, c.given == "good")
			want.Contains(t, server.Chats()[1].Body, "poor", "do better")
			want.Equal(t, [2]string{answer.Text, listener.text}, [2]string{c.given, c.given})
			want.Equal(t, listener.notices, c.notices)
			want.Equal(t, len(conversation.Messages), 2)
			want.Equal(t, answer.Usage.Input, c.input)
		})
	}
}

func TestEachTurnsSpendIsReturned(t *testing.T) {
	server := fakellm.New(t, calling("look"), fakellm.Reply{Text: "one"}, fakellm.Reply{Text: "two"}, fakellm.Reply{Status: 400})
	a, conversation := newAgent(t, llm.OpenAI, server.URL), &Conversation{}
	first, _ := a.TurnWith(t.Context(), conversation, message.FromUser("go"), &heard{}, using(answering("look", "seen")))
	aside, _ := a.Turn(t.Context(), conversation.Aside(), message.FromUser("explain"), &heard{})
	_, err := a.Turn(t.Context(), conversation, message.FromUser("refused"), &heard{})
	want.Equal(t, err != nil, true)
	want.Equal(t, [2]int{first.Usage.Input, aside.Usage.Input}, [2]int{14, 7})
	want.Equal(t, a.Spent(), []Spend{first.Spend, aside.Spend})
}

func TestLocalInstructionsAreKnownByTheirFlag(t *testing.T) {
	a := newAgent(t, llm.OpenAI, fakellm.New(t, fakellm.Reply{Text: "ok"}).URL)
	for _, local := range want.Each(t, []bool{false, true}) {
		conversation := &Conversation{System: message.Instructions{Text: "This is the state of the user's machine.", Local: local}}
		answer, err := a.TurnWith(t.Context(), conversation, message.FromUser("go"), &heard{}, using(answering("look", "")))
		want.NoError(t, err)
		want.Equal(t, answer.Ledger.MayCarryData("https://made.example/"), local)
	}
}
