package shell

import (
	"strings"
	"testing"

	"nacre/internal/sh/live"
	"nacre/internal/term"
	"nacre/internal/testkit/want"
)

func TestAPanicInADialogueIsOnlyReported(t *testing.T) {
	var screen strings.Builder
	a := &assistant{} // with no session to use
	a.Streams = term.NewStreams(nil, &screen, &screen, func(string) string { return "" })
	a.handle(t.Context(), live.Turn{Command: "HELP()", Verb: true})
	want.Contains(t, screen.String(), "a fault in nacre")
}
