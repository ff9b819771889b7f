package wire

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Framing is how a stream separates its events.
type Framing int

// The framings.
const (
	ServerSentEvents Framing = iota
	JSONLines
)

// begins reports whether a stream in this framing could start with start.
func (f Framing) begins(start []byte) bool {
	if f == JSONLines {
		return len(start) == 0 || start[0] == '{'
	}
	return len(start) == 0 || strings.IndexByte(":deir", start[0]) >= 0 // a comment or a field name
}

// split calls handle with each event of source, the last even if no blank line follows it. data is
// valid only during the call: copying every event costs more than all else in a long answer.
func (f Framing) split(source io.Reader, handle func(isError bool, data []byte) error) error {
	lines := bufio.NewScanner(source)
	lines.Buffer(make([]byte, readSize), maxEvent)
	var (
		data    []byte
		isError bool
	)
	for more, first := true, true; more; first = false {
		more = lines.Scan()
		line := lines.Bytes()
		if first {
			line = bytes.TrimPrefix(line, []byte("\ufeff"))
		}
		switch {
		case lines.Err() != nil && !more:
			return lines.Err()
		case len(data) > maxEvent:
			return bufio.ErrTooLong
		case bytes.HasPrefix(line, []byte("error:")): // a field of llama.cpp's own
			return handle(true, bytes.TrimSpace(line[len("error:"):]))
		case f == ServerSentEvents && bytes.HasPrefix(line, []byte(`{"error":`)) && jsontext.Value(line).IsValid():
			return handle(true, line)
		case f == JSONLines || len(line) == 0:
			if event := bytes.TrimSpace(append(data, line...)); len(event) > 0 || isError {
				if err := handle(isError, event); err != nil {
					return err
				}
			}
			data = data[:0]
			isError = false
		case bytes.HasPrefix(line, []byte("data:")):
			data = append(append(data, line[len("data:"):]...), '\n')
		case bytes.HasPrefix(line, []byte("event:")):
			isError = string(bytes.TrimSpace(line[len("event:"):])) == "error"
		}
	}
	return nil
}
