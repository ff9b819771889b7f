package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/tmaxmax/go-sse"
)

// Framing is how a stream separates its events.
type Framing int

// The framings.
const (
	ServerSentEvents Framing = iota
	JSONLines
)

// Done is returned by an event handler that has seen the last event.
var Done = errors.New("the stream is complete") //nolint:staticcheck // a signal, like fs.SkipAll, not an error

const readSize = 64 << 10

// Listener hears about a stream apart from its events.
type Listener interface {
	// Flush is called whenever the events that have arrived are used up, before waiting for more.
	Flush() error
	// Notify may be called from another goroutine.
	Notify(notice string)
}

// Stream posts payload to address and calls handle with each event, decoded. It returns nil if
// handle returns Done or the stream has an end mark of its own. If the stream merely stops, it
// returns ErrCut, which the caller may know better than.
func Stream[Event any](ctx context.Context, conn *Conn, address *url.URL, payload []byte, framing Framing, listener Listener, handle func(Event) error) error {
	response, err := conn.send(ctx, address, payload, listener.Notify)
	if err != nil {
		return err
	}
	defer response.close()

	source := &lineFeeder{buffered: bufio.NewReaderSize(response, readSize), listener: listener}
	events := 0
	err = split(source, framing, func(name string, data []byte) error {
		if string(data) == "[DONE]" {
			return Done
		}
		if name == "error" {
			return StreamError(data)
		}
		event, err := Decode[Event](data)
		if err != nil {
			return fmt.Errorf("the service sent a malformed event: %w", err)
		}
		events++
		return handle(event)
	})

	start := bytes.TrimSpace(source.start)
	switch {
	case errors.Is(err, Done):
		response.drain()
		return nil
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("the service sent an event over the limit of %d MB", maxEvent>>20)
	case source.err != nil && !errors.Is(source.err, io.EOF):
		return source.err
	case events == 0 && !framing.begins(start):
		return unexpectedBody(address, response.contentType, start)
	case err == nil:
		return trailingError(source.end)
	case source.stoppedMidLine() && !errors.As(err, new(*Error)):
		return ErrCut // which is why its last event was malformed
	}
	return err
}

// trailingError returns the error of a stream that ends in a plain JSON body instead of an event,
// as Gemini's can. For any other it returns ErrCut.
func trailingError(end []byte) error {
	if at := bytes.LastIndex(end, []byte("\n{")); at >= 0 {
		if body, err := Decode[errorBody](end[at:]); err == nil {
			return cmp.Or(StreamError(body.Error), ErrCut)
		}
	}
	return ErrCut
}

// begins reports whether a stream in this framing could start with start.
func (f Framing) begins(start []byte) bool {
	if f == JSONLines {
		return len(start) == 0 || start[0] == '{'
	}
	return len(start) == 0 || strings.IndexByte(":deir", start[0]) >= 0 // a comment or a field name
}

func split(source io.Reader, framing Framing, handle func(name string, data []byte) error) error {
	if framing == JSONLines {
		lines := bufio.NewScanner(source)
		lines.Buffer(nil, maxEvent)
		for lines.Scan() {
			if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
				if err := handle("", line); err != nil {
					return err
				}
			}
		}
		return lines.Err()
	}
	// The parser drops a last event that has no blank line after it.
	source = io.MultiReader(source, strings.NewReader("\n\n"))
	for event, err := range sse.Read(source, &sse.ReadConfig{MaxEventSize: maxEvent}) {
		if data := strings.TrimSpace(event.Data); err == nil && data != "" {
			err = handle(event.Type, []byte(data))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// lineFeeder sits between the network and a scanner. It flushes the listener before each wait, so
// a slow stream is shown at once and a fast one in few writes. And it reads on until it has a line
// end, because a scanner searches its whole buffer again after every read, which on a large event
// in small packets would take quadratic time.
type lineFeeder struct {
	buffered *bufio.Reader
	listener Listener
	err      error // what ended the reading
	drained  bool

	// The first and last bytes are kept to explain a stream that goes wrong.
	start, end []byte
}

func (f *lineFeeder) stoppedMidLine() bool { return f.drained && !bytes.HasSuffix(f.end, []byte("\n")) }

func (f *lineFeeder) Read(p []byte) (int, error) {
	const kept = 4 << 10
	n := 0
	for f.err == nil && n < len(p) {
		if f.buffered.Buffered() == 0 {
			if f.err = f.listener.Flush(); f.err != nil {
				break
			}
		}
		var read int
		read, f.err = f.buffered.Read(p[n:])
		n += read
		if bytes.IndexByte(p[n-read:n], '\n') >= 0 {
			break
		}
	}
	if n == 0 {
		f.drained = true
		return 0, f.err
	}
	f.end = append(f.end[:copy(f.end, f.end[max(0, len(f.end)-kept):])], p[max(0, n-kept):n]...)
	f.start = append(f.start, p[:min(n, kept-len(f.start))]...)
	return n, nil
}

// drain reads the end of a finished response, which lets its connection be used again. A server
// that keeps the response open is not waited for.
func (b *body) drain() {
	giveUp := time.AfterFunc(20*time.Millisecond, func() { b.cancel(nil) })
	defer giveUp.Stop()
	_, _ = io.Copy(io.Discard, b.source)
}
