package chat

import (
	"testing"

	"nacre/internal/testkit/want"
)

func TestHintsNameTheChatsCommands(t *testing.T) {
	want.Equal(t, inChat("name one with -m, or pass -p; `nacre sessions` lists them"), "name one with /model, or pass /provider; /load lists them")
	const untouched = "run `mkdir -p x`, or try qwen-m and -mini"
	want.Equal(t, inChat(untouched), untouched)
	for _, command := range counterparts {
		_, exists := findCommand(command[1:])
		want.Equal(t, exists, true)
	}
}
