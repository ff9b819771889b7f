package agent

import (
	"strings"
	"testing"
	"unicode/utf8"

	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
	"nacre/internal/tools"
)

// page returns a result of about size bytes, whose first and last words name it.
func page(name string, size int) tools.Tool {
	return answering(name, name+"_start "+strings.Repeat("word ", size/5)+name+"_end")
}

func TestAnsweredResultsAreShortenedBeforeNewOnes(t *testing.T) {
	server := fakellm.New(t, calling("a"), calling("b"), calling("c"), fakellm.Reply{Text: "done"})
	a, conversation, listener := newAgent(t, llm.OpenAI, server.URL), &Conversation{}, &heard{}
	a.Client.Endpoint.Window = 8192
	a.ToolRounds = 3
	options := using(page("a", 8000), page("b", 8000), page("c", 8000))
	_, err := a.TurnWith(t.Context(), conversation, message.FromUser("go"), listener, options)
	want.NoError(t, err)
	want.Contains(t, server.Chats()[2].Body, "a_end", "b_end")
	want.Contains(t, server.Chats()[3].Body, "a_start", "Only the start", "b_end", "c_end", "Answer now")
	want.Lacks(t, server.Chats()[3].Body, "a_end")
	want.Equal(t, listener.notices, []string{"shortened 1 tool result in the request to fit the model's window"})
	want.Contains(t, conversation.Messages[2].Results()[0].Text, "a_end")
}

func TestNewResultsShareTheRoom(t *testing.T) {
	server := fakellm.New(t, calling("a", "small", "b"), fakellm.Reply{Text: "done"})
	a := newAgent(t, llm.OpenAI, server.URL)
	a.Client.Endpoint.Window = 8192
	options := using(page("a", 18000), page("small", 1000), page("b", 18000))
	_, err := a.TurnWith(t.Context(), &Conversation{}, message.FromUser("go"), &heard{}, options)
	want.NoError(t, err)
	body := server.Chats()[1].Body
	want.Contains(t, body, "a_start", "small_end", "b_start")
	want.Lacks(t, body, "a_end", "b_end")
	if len(body) < 17000 || len(body) > 20000 { // three quarters of the window, at three bytes a token
		t.Errorf("the request has %d bytes", len(body))
	}
}

func TestARefusalShortensResultsUntilNothingCanGo(t *testing.T) {
	tooLong := fakellm.Reply{Status: 400, Text: "prompt is too long"}
	server := fakellm.New(t, calling("a"), tooLong, fakellm.Reply{Text: "done"})
	turn := func() error {
		a := newAgent(t, llm.OpenAI, server.URL)
		_, err := a.TurnWith(t.Context(), &Conversation{}, message.FromUser("go"), &heard{}, using(page("a", 18000)))
		return err
	}
	want.NoError(t, turn())
	want.Contains(t, server.Chats()[1].Body, "a_end")
	want.Lacks(t, server.Chats()[2].Body, "a_end")

	server.Script(calling("a"), tooLong)
	want.Error(t, turn(), "too long")
}

func TestAnOpeningEndsInNoHalfOfACharacterOrPlaceholder(t *testing.T) {
	const placeholder = "NACRE_SECRET_0123456789ab"
	text := "é日本 key=" + placeholder + " and more"
	for length := range len(text) {
		kept := opening(text, length)
		halfPlaceholder := strings.Contains(kept, "=N") && !strings.Contains(kept, placeholder)
		if !utf8.ValidString(kept) || halfPlaceholder {
			t.Errorf("%d bytes gave %q", length, kept)
		}
	}
}
