package agent

import (
	"fmt"
	"strings"
	"testing"

	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// toolTurns returns turns of four messages and about 300 tokens.
func toolTurns(count int) (history []message.Message) {
	for i := range count {
		call := message.Call{ID: fmt.Sprint("c", i), Name: "look", Arguments: "{}"}
		history = append(history, message.FromUser(fmt.Sprint("question", i)),
			message.Message{Role: message.Assistant, Parts: []message.Part{{Kind: message.CallPart, Call: &call}}},
			message.FromTools(call.Succeed(strings.Repeat("word ", 175))),
			message.Message{Role: message.Assistant, Parts: []message.Part{message.Text("answer")}})
	}
	return history
}

// fitted returns what a request in the conversation's last turn would hold.
func fitted(t *testing.T, a *Agent, conversation *Conversation, listener Listener) []message.Message {
	starts := message.TurnStarts(conversation.Messages)
	return (&turn{agent: a, conversation: conversation, listener: listener, start: starts[len(starts)-1]}).fit(t.Context())
}

func TestFittingKeepsWholeTurnsAndSeldomMovesTheStart(t *testing.T) {
	a := newAgent(t, llm.OpenAI, fakellm.New(t).URL)
	a.Client.Endpoint.Window = 8000
	conversation, listener := &Conversation{}, &heard{}
	for turns := 1; turns <= 60; turns++ {
		conversation.Messages = toolTurns(turns)
		kept := fitted(t, a, conversation, listener)
		size := message.EstimateTokens("", nil, kept)
		if len(kept)%4 != 0 || kept[0].Role != message.User || size > 6050 || (turns > 20 && size < 4000) {
			t.Fatalf("of %d turns, it kept %d messages of %d tokens", turns, len(kept), size)
		}
	}
	want.Equal(t, len(listener.notices) > 0 && len(listener.notices) < 10, true)

	a.MostMessages = 7
	want.Equal(t, len(fitted(t, a, conversation, &heard{})), 4)
	a.MostMessages = 1
	want.Equal(t, len(fitted(t, a, conversation, &heard{})), 4)
}

func TestTheWindowComesFromTheListOrElseFromARefusal(t *testing.T) {
	server := fakellm.New(t, fakellm.Reply{Status: 400, Text: "prompt is too long"}, fakellm.Reply{Text: "the gist"})
	a, conversation := newAgent(t, llm.OpenAI, server.URL), &Conversation{Messages: toolTurns(10)}
	_, err := a.Turn(t.Context(), conversation, message.FromUser("last"), &heard{})
	want.NoError(t, err)
	want.Contains(t, server.Chats()[0].Body, "question0")
	last := server.Chats()[len(server.Chats())-1].Body
	want.Contains(t, last, "the gist", "question9", "last")
	want.Lacks(t, last, "question0")
	want.Equal(t, len(conversation.Messages), 42)

	server.Route("/models", fakellm.Reply{Raw: `{"data":[{"id":"small","context_length":1000}]}`})
	a = newAgent(t, llm.OpenAI, server.URL)
	a.Client.Model = "small"
	want.Equal(t, len(fitted(t, a, &Conversation{Messages: toolTurns(10)}, &heard{})) <= 10, true)
}
