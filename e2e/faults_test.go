//go:build unix

package e2e

import (
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func busy(status int, retryAfter string) fakellm.Reply {
	reply := fakellm.Reply{Status: status, Text: "busy"}
	if retryAfter != "" {
		reply.Header = map[string]string{"Retry-After": retryAfter}
	}
	return reply
}

func TestABusyProviderIsRetriedAndThenReported(t *testing.T) {
	m := newMachine(t, busy(429, ""), busy(503, "0.1"), says("ok"), busy(500, "0.01"))
	r := m.run("one")
	want.Equal(t, r.stdout, "ok\n")
	want.Equal(t, r.status, 0)
	want.Contains(t, r.stderr, "(HTTP 429); retry 1 of 3", "(HTTP 503); retry 2 of 3 in 100ms")

	r = m.run("-c", "two")
	r.fails(t, 1, "retry 3 of 3", "HTTP 500")
	want.Equal(t, r.stdout, "")
	want.Equal(t, m.requests(), 3+4)

	m.server.Script(busy(429, "3600"), busy(429, "59"), says("At last."))
	m.run("-c", "three").fails(t, 1, "HTTP 429")
	m.chat("-c").press("four\r").expect("retry 1 of 3 in 59s").press(ctrlC).then("Interrupted").say("/retry", "At last.").leave()
	want.Contains(t, m.sent(10), "one", "ok", "two", "three", "four")
}

func TestAStalledProviderTimesOut(t *testing.T) {
	for name, reply := range map[string]fakellm.Reply{"before the status": {Mute: true}, "before the answer": {Stall: true}, "during it": {Text: "so far", Stall: true}} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, reply)
			m.configure("[limits]\nsilence_seconds = 1")
			r := m.run("the question")
			r.fails(t, 124, "timed out", "silence_seconds")
			want.Lacks(t, r.stderr, "retry")
			want.Contains(t, m.run("sessions", "show", "last").stdout, "the question", strings.TrimSpace(r.stdout))
		})
	}
}

func TestADamagedAnswerIsNeverRunAndTheChatGoesOn(t *testing.T) {
	start := fakellm.Reply{Text: "```sh\ntouch made\n```\n", Cut: true}.Stream("openai")
	m := newMachine(t, fakellm.Reply{Raw: start + fakellm.Events(`{"choices":`, "[DONE]").Raw})
	m.run("do", "--yes", "it").fails(t, 1, "malformed event")
	want.Equal(t, m.read("made"), "<none>")
	s := m.chat().say("one", "touch made", "malformed event")
	m.server.Script(says("Whole."))
	s.say("two", "Whole.").leave()
}
