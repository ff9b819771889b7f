package session

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/secret"
	"nacre/internal/testkit/want"
)

func newStore(t *testing.T) (Store, *string) {
	folder, warnings := t.TempDir(), new("")
	masker := secret.NewMasker(filepath.Join(folder, "key"), false)
	masker.Hold("sk-very-secret")
	return Store{Folder: filepath.Join(folder, "sessions"), Masker: masker, Warn: func(text string) { *warnings += text + "\n" }}, warnings
}

func say(w *Writer, text string) { w.Write(Entry{Type: Message, Message: new(message.FromUser(text))}) }

func texts(c Conversation) (all []string) {
	for _, m := range c.Messages {
		all = append(all, string(m.Role)+": "+m.Text())
	}
	return all
}

func storeWith(t *testing.T, content string) (Store, *string) {
	s, warnings := newStore(t)
	want.NoError(t, s.markLast("old"))
	want.NoError(t, os.WriteFile(s.path("old"), []byte(content), 0o600))
	return s, warnings
}

// The fixture is a released format. It must never be edited to make this pass.
func TestVersion1Opens(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.jsonl")
	want.NoError(t, err)
	conversation, damaged, err := parse(data)
	want.NoError(t, err)
	want.Equal(t, damaged, 0)
	call := message.Call{ID: "c1", Name: "get_time", Arguments: "{}"}
	want.Equal(t, conversation, Conversation{Provider: "claude", Model: "m", Messages: []message.Message{
		message.FromUser("when?", message.Part{Kind: message.ImagePart, Image: &message.Image{MediaType: "image/png", Data: []byte("png")}}),
		{Role: message.Assistant, Origin: message.Origin{Provider: "anthropic", Protocol: "anthropic", Model: "m"}, Parts: []message.Part{
			{Kind: message.ReasoningPart, Text: "hm", Signature: "seal", Field: "reasoning"},
			{Kind: message.ReasoningPart, Opaque: []byte(`{"data":"x"}`)},
			{Kind: message.CallPart, Call: &call},
		}},
		message.FromTools(call.Fail("no clock")),
		{Role: message.Assistant, Parts: []message.Part{message.Text("It is no")}},
	}})
}

func TestATornLineLosesOnlyItself(t *testing.T) {
	s, warnings := storeWith(t, `{"type":"session","version":1}
{"type":"message","message":{"role":"user","parts":[{"kind":"text","text":"one"}]}}
{"type":"from-the-future"}
{"type":"delta","part":"text","text":"half"}
{"type":"delta","part":"te`)
	w, _, err := s.Continue()
	want.NoError(t, err)
	say(w, "two")
	w.Close()
	w, conversation, err := s.Continue()
	want.NoError(t, err)
	w.Close()
	want.Equal(t, texts(conversation), []string{"user: one", "assistant: half", "user: two"})
	want.Contains(t, *warnings, "skipped 1 damaged line")
}

func TestFilesThatCannotBeContinued(t *testing.T) {
	for content, cause := range want.Cases(t, map[string]string{`{"type":"session","version":2}`: "version 2", "": "not a session file"}) {
		s, _ := storeWith(t, content)
		_, _, err := s.Continue()
		want.Error(t, err, cause)
	}
}

func TestAConversationInUseIsCopied(t *testing.T) {
	s, warnings := newStore(t)
	first := s.New(Ask)
	defer first.Close()
	say(first, "one")
	reply(first, "done", message.Stop)
	second, _, err := s.Continue()
	want.NoError(t, err)
	say(first, "mine")
	say(second, "two")
	second.Close()
	task := s.New(Task)
	say(task, "not a conversation")
	task.Close()

	third, conversation, err := s.Continue()
	want.NoError(t, err)
	third.Close()
	want.Equal(t, texts(conversation), []string{"user: one", "assistant: done", "user: two"})
	want.Contains(t, *warnings, "a copy")
}

func TestEverythingWrittenIsMaskedAndALogOutlivesAFailedStore(t *testing.T) {
	s, warnings := newStore(t)
	want.NoError(t, os.WriteFile(s.Folder, nil, 0o600)) // a file where the folder should be
	w, path := s.New(Task), filepath.Join(t.TempDir(), "log")
	defer w.Close()
	stop, err := w.Log(path)
	want.NoError(t, err)
	say(w, "a sk-very-secret")
	w.Write(Entry{Type: Exit, Text: "b sk-very-secret", Command: "c sk-very-secret", Status: new(0)})
	stop()
	say(w, "too late")

	log, _ := os.ReadFile(path)
	want.Contains(t, string(log), `"version":1`, "a NACRE_SECRET_", "b NACRE_SECRET_", "c NACRE_SECRET_", `"status":0`)
	want.Lacks(t, string(log), "sk-very", "too late")
	want.Contains(t, *warnings, "not being saved")
}

func TestALongMessageKeepsItsPlace(t *testing.T) {
	s, _ := newStore(t)
	w, long := s.New(Task), strings.Repeat("word ", 100_000)
	say(w, long)
	say(w, "next")
	say(w, long+"last")
	id := w.ID()
	w.Close()

	stored, err := os.ReadFile(s.path(id))
	want.NoError(t, err)
	want.Equal(t, strings.Count(string(stored), long), 2)
	want.Equal(t, strings.Count(strings.Split(string(stored), `"next"`)[0], long), 1)
}

func TestSignedReasoningIsKeptUnlessItRepeatsASecretThatWasSent(t *testing.T) {
	masker := secret.NewMasker(filepath.Join(t.TempDir(), "key"), false)
	masker.Hold("sk-very-secret")
	signed := func(text string) message.Part {
		return message.Part{Kind: message.ReasoningPart, Text: text, Signature: "seal"}
	}
	reply := message.Message{Role: message.Assistant, Parts: []message.Part{signed("hm"), signed("sk-very-secret")}}
	want.Equal(t, Masked(reply, masker), reply)

	masker.SendsInClear = true
	want.Equal(t, Masked(reply, masker).Parts, []message.Part{signed("hm"), {Kind: message.ReasoningPart, Text: masker.Mask("sk-very-secret")}})
}

func TestSearchFindsAWordAcrossTheDeltasOfAKilledReply(t *testing.T) {
	s, _ := newStore(t)
	w := s.New(Chat)
	say(w, "question")
	for _, piece := range []string{"kuber", "net", "es"} {
		w.Write(Entry{Type: Delta, Part: message.TextPart, Text: piece})
	}
	w.Close()
	want.Equal(t, len(s.Search([]string{"Kubernetes"})), 1)
}

func TestAShellSessionIsListedByItsFirstCommand(t *testing.T) {
	s, _ := newStore(t)
	w := s.New(Shell)
	defer w.Close()
	say(w, "This command failed")
	want.Equal(t, s.List()[0].Title, "This command failed")
	w.Write(Entry{Type: Proposal, Command: "git status"})
	want.Equal(t, s.List()[0].Title, "git status")
}
