package display

import (
	"testing"

	"nacre/internal/message"
	"nacre/internal/testkit/want"
)

func TestATranscriptPutsEachResultUnderItsCall(t *testing.T) {
	first, second := message.Call{ID: "1", Name: "first", Arguments: "{}"}, message.Call{ID: "2", Name: "second", Arguments: "{}"}
	d, shown := redirected()
	d.Transcript(d.Streams.Out, []message.Message{
		message.FromUser("go"),
		{Role: message.Assistant, Parts: []message.Part{{Kind: message.CallPart, Call: &first}, {Kind: message.CallPart, Call: &second}}},
		message.FromTools(second.Succeed("two"), first.Succeed("one")),
		{Role: message.Assistant, Parts: []message.Part{message.Text("Done.")}},
		message.FromUser("more"),
		{Role: message.Assistant},
	})
	want.Equal(t, shown.String(), "you › go\n\n◆ model\n• first {}\n  → one\n• second {}\n  → two\n\nDone.\n\nyou › more\n\n◆ model\n(no answer)\n")
}
