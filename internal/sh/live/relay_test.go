package live

import (
	"os"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestTheRelayOutlivesAPanic(t *testing.T) {
	master, shell, err := os.Pipe()
	want.NoError(t, err)
	defer func() { _ = master.Close() }()
	_, err = shell.WriteString("one\x1b]6973;T;E;1ls\a two\x1b]6973;T;W;2;7;/\a three")
	want.NoError(t, err)
	want.NoError(t, shell.Close())

	s := &Session{Token: "T", master: master, follower: nil, turns: make(chan Turn, 1), drained: make(chan struct{})} // each use of it panics
	var screen strings.Builder
	s.relay(t.Context(), &screen)
	want.Equal(t, screen.String(), "one two three")
	_, err = s.await(t.Context())
	want.NoError(t, err)
	want.Equal(t, s.waiting, "7")
}

func TestTheTerminalIsToldWhenTheShellMoves(t *testing.T) {
	s := &Session{terminalDir: "/start"}
	var screen strings.Builder
	for _, dir := range []string{"/start", "/a b\a", "/a b\a"} {
		s.announceDir(&screen, dir)
	}
	hostname, _ := os.Hostname()
	want.Equal(t, screen.String(), "\x1b]7;file://"+hostname+"/a%20b%07\a")
}

func TestAnInterruptedScriptLeavesTheNextLineTheUsers(t *testing.T) {
	var f follower
	f.expectScript()
	f.typed([]byte{ctrlC}, false)
	want.Equal(t, string(f.shown([]byte("prompt"))), "prompt")
	f.marked(mark{markEntered, "1 private"})
	turn, _ := f.marked(mark{markWaiting, "1;1;/"})
	want.Equal(t, [3]any{turn.scripted, turn.Command, turn.Output == nil}, [3]any{false, "", true})
}
