package agent

import (
	"strings"
	"testing"

	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func TestAConversationOfManyWindowsIsSummarisedInTurns(t *testing.T) {
	server := fakellm.New(t, fakellm.Reply{Text: "the gist"})
	a := newAgent(t, llm.OpenAI, server.URL)
	a.Client.Endpoint.Window = 2000
	a.Masker.Hold("sk-held-secret")
	pasted := message.FromUser("sk-held-secret " + strings.Repeat("sheep ", 3000))
	conversation := &Conversation{Messages: append([]message.Message{pasted}, toolTurns(10)...)}
	_, err := a.Compact(t.Context(), conversation, func(string) {})
	want.NoError(t, err)
	read := ""
	for i, chat := range server.Chats() {
		want.Equal(t, strings.Contains(chat.Body, "the gist"), i > 0)
		want.Equal(t, tokensOf(chat.Body) < 2000, true)
		read += chat.Body
	}
	want.Equal(t, strings.Count(read, "sheep"), 3000)
	want.Contains(t, read, "question0", "question9")
	want.Lacks(t, read, "sk-held-secret")
	want.Equal(t, conversation.Tokens(), tokensOf("the gist"))
}

func TestTurnsAreLeftOutIfTheyCannotBeSummarised(t *testing.T) {
	server := fakellm.New(t, fakellm.Reply{Text: "half a gi", Limited: true}, fakellm.Reply{Text: "ok"})
	a := newAgent(t, llm.OpenAI, server.URL)
	a.Client.Endpoint.Window = 2000
	listener := &heard{}
	_, err := a.Turn(t.Context(), &Conversation{Messages: toolTurns(10)}, message.FromUser("last"), listener)
	want.NoError(t, err)
	want.Contains(t, strings.Join(listener.notices, "\n"), "could not summarise", "are left out")
	want.Lacks(t, server.Chats()[1].Body, "half a gi", "question0")
}
