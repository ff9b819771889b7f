package session

import (
	"testing"

	"nacre/internal/message"
	"nacre/internal/testkit/want"
)

func replyEntry(text string, finish message.Finish) Entry {
	said := message.Message{Role: message.Assistant, Parts: []message.Part{message.Text(text)}}
	return Entry{Type: Message, Message: &said, Finish: finish}
}

func reply(w *Writer, text string, finish message.Finish) { w.Write(replyEntry(text, finish)) }

func TestACopyLeavesOutTheTurnInProgress(t *testing.T) {
	draft := replyEntry("a guess", message.Stop)
	draft.Aside = true
	for name, progress := range map[string][]Entry{
		"nothing has arrived":    nil,
		"the reply is streaming": {{Type: Delta, Part: message.TextPart, Text: "half"}},
		"a tool is running":      {replyEntry("let me look", message.ToolCalls)},
		"a draft was sent back":  {draft},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := newStore(t)
			first := s.New(Ask)
			defer first.Close()
			say(first, "earlier")
			reply(first, "done", message.Stop)
			say(first, "pending")
			for _, entry := range progress {
				first.Write(entry)
			}
			for _, unsaved := range want.Each(t, []bool{true, false}) {
				s.Unsaved = unsaved
				second, conversation, err := s.Open(first.ID())
				want.NoError(t, err)
				want.Equal(t, texts(conversation), []string{"user: earlier", "assistant: done"})
				say(second, "mine")
				second.Close()
			}
			third, copied, err := s.Continue()
			want.NoError(t, err)
			third.Close()
			want.Equal(t, texts(copied), []string{"user: earlier", "assistant: done", "user: mine"})
		})
	}
}
