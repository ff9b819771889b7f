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

// Stream posts payload to address and calls handle with each event, decoded, which handle must not
// change. It returns nil if handle returns Done or the stream has an end mark of its own. If the
// stream merely stops, it returns ErrCut, which the caller may know better than.
func Stream[Event any](
	ctx context.Context, conn *Conn, address *url.URL, payload []byte,
	framing Framing, listener Listener, handle func(*Event) error,
) (err error) {
	response, err := conn.send(ctx, address, payload, listener.Notify)
	if err != nil {
		return err
	}
	defer func() {
		if err == nil {
			go response.drain()
		} else {
			response.close()
		}
	}()

	source := &lineFeeder{buffered: bufio.NewReaderSize(response, readSize), listener: listener}
	var decoder eventDecoder[Event]
	events := 0
	err = framing.split(source, func(isError bool, data []byte) error {
		if isError {
			return errorEvent(data)
		}
		if string(data) == "[DONE]" {
			return Done
		}
		event, err := decoder.decode(data)
		if err != nil {
			return fmt.Errorf("the service sent a malformed event: %w", err)
		}
		events++
		return handle(event)
	})

	start := bytes.TrimSpace(source.start)
	switch {
	case errors.Is(err, Done):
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
