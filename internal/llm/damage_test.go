package llm

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// checkCuts sends stream whole, and then cut at every stride-th byte. A cut one must be an error that
// keeps the start of the text, or else have all that the whole one has. With header, a cut can be made
// to look like a dropped connection rather than a short body.
func checkCuts(t *testing.T, service, stream string, stride int, header map[string]string) {
	t.Parallel()
	replies := []fakellm.Reply{{Raw: stream}, {Cut: true, Header: header}}
	for length := 1; length < len(stream); length += stride {
		replies = append(replies, fakellm.Reply{Raw: stream[:length], Header: header})
	}
	client := newRig(t, service, replies...)
	client.Retries = 0
	whole, err := client.ask()
	want.NoError(t, err)
	for _, cut := range want.Each(t, replies[1:]) {
		reply, err := client.ask()
		if err != nil {
			want.Error(t, err, "ended before the answer was complete")
			want.Equal(t, reply.Finish, message.Failed)
			want.Equal(t, strings.HasPrefix(whole.Message.Text(), reply.Message.Text()), true)
		} else {
			want.Equal(t, reply.Message.Text(), whole.Message.Text())
			want.Equal(t, reply.Finish, whole.Finish)
			want.Equal(t, slices.EqualFunc(reply.Message.Calls(), whole.Message.Calls(), func(a, b message.Call) bool {
				return a.Name == b.Name && a.Arguments == b.Arguments
			}), true)
		}
		if t.Failed() {
			t.Fatalf("after %d bytes of %d", len(cut.Raw), len(stream))
		}
	}
}

func TestRecordingsCutShort(t *testing.T) {
	atEveryByte := []string{"openai/text-usage", "cerebras/parallel-tools-one-chunk", "anthropic/parallel-tools-empty-args", "gemini/thoughts-tool-call-no-id", "ollama/text"}
	for _, r := range recordings(t) {
		stride := len(r.body) / 40
		if slices.Contains(atEveryByte, r.name) {
			stride = 1
		}
		if r.Kind == "stream" && r.Expect.Error == "" {
			t.Run(r.name, func(t *testing.T) { checkCuts(t, r.service, r.body, stride, nil) })
		}
	}
}

func TestAConnectionDroppedAtEveryByte(t *testing.T) {
	for _, service := range oneOfEach {
		stream := fakellm.Reply{Reasoning: "hm", Text: "Hé 你好", Calls: []fakellm.Call{{Name: "clock", Arguments: `{"zone":"UTC"}`}}}.Stream(service)
		t.Run(service, func(t *testing.T) {
			checkCuts(t, service, stream, 1, map[string]string{"Content-Length": strconv.Itoa(len(stream))})
		})
	}
}

// An event that cannot be read may have held text, so the answer is not whole. One that is merely
// unknown is how protocols grow.
func TestMalformedEvents(t *testing.T) {
	for event, harmless := range want.Cases(t, map[string]bool{
		`{}`: true, `null`: true, `{"type":"new","other":[1]}`: true,
		`{"choices":[{"delta":{"content":"lo`: false, `[1]`: false, `"text"`: false, `<html>`: false, "\xff\x00\x1b[2J": false, `{}{}`: false,
		`{"choices":7,"delta":7,"candidates":7,"message":7}`: false, strings.Repeat(`{"a":`, 20_000): false,
	}) {
		for _, service := range want.Each(t, oneOfEach) {
			framed := fakellm.Events(event).Raw
			if service == "ollama" {
				framed = event + "\n"
			}
			stream := fakellm.Reply{Text: "so", Cut: true}.Stream(service) + framed + fakellm.Reply{Text: " far"}.Stream(service)
			reply, err := newRig(t, service, fakellm.Reply{Raw: stream}).ask()
			if harmless {
				want.NoError(t, err)
				want.Equal(t, reply.Message.Text(), "so far")
				continue
			}
			want.Error(t, err, "malformed event")
			want.Equal(t, reply.Message.Text(), "so")
			want.Equal(t, reply.Finish, message.Failed)
			if len(err.Error()) > 400 {
				t.Errorf("%s: an error of %d bytes", service, len(err.Error()))
			}
		}
	}
}
