package wire

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func collecting(shown map[message.Kind]string) *Collector {
	return NewCollector(new(Refusals).Features(Request{}), func(part message.Part) error {
		shown[part.Kind] += part.Text
		return nil
	}, nil)
}

func FuzzFraming(f *testing.F) {
	framed := func(framing Framing, packets ...string) (events []string) {
		var readers []io.Reader
		for _, packet := range packets {
			readers = append(readers, strings.NewReader(packet))
		}
		source := &lineFeeder{buffered: bufio.NewReader(io.MultiReader(readers...)), listener: collecting(nil)}
		err := framing.split(source, func(isError bool, data []byte) error {
			source.hurried = 0 // or it would sleep
			events = append(events, fmt.Sprint(isError, string(data)))
			return nil
		})
		return append(events, fmt.Sprint(err, source.stoppedMidLine()), string(source.start), string(source.end))
	}
	seeds := []string{"\ufeffdata: a\r\n\r\n: b\n\nid: 2\ndata:c\ndata:d\n\nevent: error\ndata: e\n\ndata: f", "{\"a\":1}\r\n\n{}\n{"}
	mutate.Fuzz(f, seeds, 200, func(t *testing.T, stream string, random *rand.Rand) {
		framing := Framing(random.IntN(2))
		want.Equal(t, framed(framing, mutate.Pieces(stream, random)...), framed(framing, stream))
	})
}

func FuzzThinkTags(f *testing.F) {
	collected := func(t *testing.T, pieces ...string) (message.Reply, map[message.Kind]string) {
		shown := map[message.Kind]string{}
		collector := collecting(shown)
		for _, piece := range pieces {
			collector.Text(piece)
			want.NoError(t, collector.Flush())
		}
		reply, err := collector.Close()
		want.NoError(t, err)
		return reply, shown
	}
	seeds := []string{" \n<think>a < b</thi</think>\nc</think>", "a `</think>` b\n```\n</think>\n```\n</think>c", "<thin",
		"<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>b<|return|>",
		"[THINK]a[/THINK] [THINK]b[/THINK]c\n◁think▷d◁/think▷e"}
	mutate.Fuzz(f, seeds, 1000, func(t *testing.T, text string, random *rand.Rand) {
		reply, shown := collected(t, text)
		replyInPieces, shownInPieces := collected(t, mutate.Pieces(text, random)...)
		want.Equal(t, replyInPieces, reply)
		want.Equal(t, shownInPieces, shown)
		if !strings.ContainsAny(text, "<[◁") && !strings.Contains(text, "assistantfinal") {
			want.Equal(t, reply.Message.Text(), text)
		}
	})
}
