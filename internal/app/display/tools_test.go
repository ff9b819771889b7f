package display

import (
	"io"
	"os"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/term"
	"nacre/internal/testkit/want"
)

func TestToolLinesFitANarrowTerminal(t *testing.T) {
	out := term.NewStreams(nil, io.Discard, io.Discard, os.Getenv).Out
	long := strings.Repeat("word 語 ", 100)
	want.Equal(t, term.Width(callLine(out, message.Call{Name: "web_research", Arguments: long})...) <= 80, true)
	want.Equal(t, term.Width(resultLine(out, message.Result{Text: long})...) <= 80, true)
	for line := range strings.Lines(resultLine(out, message.Result{Text: long, Failed: true})[1].String()) {
		want.Equal(t, term.Width(term.Plain.Line(line)) <= 80, true)
	}
	password := strings.Repeat("x", 1024)
	want.Equal(t, resultLine(out, message.Result{Text: password})[1].String(), password)
}

func TestArgumentsAreShownWhole(t *testing.T) {
	var shown strings.Builder
	out := term.NewStreams(nil, &shown, io.Discard, os.Getenv).Out
	showMembers(out, "", []byte(`{"z":1.50,"pad":" x","":"","edits":[{"old":"a\n  path: b","flags":[]}],"k\ney":"\u202e"}`))
	want.Equal(t, shown.String(), `  z: 1.50
  pad: " x"
  : ""
  edits[0].old:
  │ a
  │   path: b
  edits[0].flags: []
  k\ney: \u202e
`)
}
