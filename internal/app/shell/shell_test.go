package shell

import (
	"strings"
	"testing"

	"nacre/internal/gate"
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

func TestNacresOwnFailureIsKnownAfterAssignments(t *testing.T) {
	for command, isNacres := range want.Cases(t, map[string]bool{
		"nacre do it":                  true,
		"NO_COLOR=1 nacre do it":       true,
		`A='b c' D="e f" nacre do it`:  true,
		"NO_COLOR=1 nacre run make":    false,
		"NO_COLOR=1 make nacre":        false,
		"TOOL=/usr/bin/nacre make all": false,
		"A=1":                          false,
	}) {
		want.Equal(t, isNacresAnswer(gate.Outcome{Command: command, Status: 1}), isNacres)
	}
}
