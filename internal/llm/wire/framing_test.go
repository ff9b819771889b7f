package wire

import (
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"nacre/internal/testkit/want"
)

func TestServerSentEventsAByteAtATime(t *testing.T) {
	const stream = "\ufeffdata: one\r\n\r\n: comment\n\nid: 2\ndata:two\ndata:lines\n\nevent: error\ndata: bad\n\nevent: ping\n\ndata: unended"
	var events []string
	want.NoError(t, ServerSentEvents.split(iotest.OneByteReader(strings.NewReader(stream)), func(isError bool, data []byte) error {
		events = append(events, fmt.Sprint(isError, " ", string(data)))
		return nil
	}))
	want.Equal(t, events, []string{"false one", "false two\nlines", "true bad", "false unended"})
}
