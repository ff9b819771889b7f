package attach

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/message"
)

// Piped reads in to its end, however slowly that comes. It returns no part if in was empty. A text
// part holds the input as it is; Labelled marks it as an attachment.
func (r Reader) Piped(ctx context.Context, in io.Reader) ([]message.Part, error) {
	var (
		data     []byte
		watched  = &watchedReader{source: in}
		finished = make(chan error, 1)
	)
	go func() {
		var err error
		data, err = readUpTo(watched, int64(r.Limits.PipedBytes)+1)
		finished <- err
	}()
	for idle := time.After(time.Second); ; {
		select {
		case <-idle:
			if watched.spoke.Load() {
				r.Notify("still reading piped input")
			} else {
				r.Notify("waiting for piped input; pass --no-stdin if there is none")
			}
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case err := <-finished:
			if err != nil {
				err = fmt.Errorf("reading piped input: %w", err)
				return nil, problem.WithHint(err, "pass --no-stdin if there is none")
			}
			return r.pipedParts(ctx, data)
		}
	}
}

// readUpTo gives a large input its room at once. Only the part that is filled takes up memory, whereas
// a buffer that grows leaves copies behind.
func readUpTo(in io.Reader, most int64) ([]byte, error) {
	const small, ample = 256 << 10, 32 << 20
	start, err := io.ReadAll(io.LimitReader(in, min(most, small)))
	if err != nil || len(start) < small {
		return start, err
	}
	whole := bytes.NewBuffer(append(make([]byte, 0, min(most, ample)+bytes.MinRead), start...))
	_, err = whole.ReadFrom(io.LimitReader(in, most-small))
	return whole.Bytes(), err
}

func (r Reader) pipedParts(ctx context.Context, data []byte) ([]message.Part, error) {
	const name = "the piped input"
	piped := r.totalLimit()
	if err := piped.check(name, len(data)); err != nil {
		return nil, err
	}
	parts, err := r.decode(ctx, name, data, piped)
	if err != nil || (parts[0].Image == nil && strings.TrimSpace(parts[0].Text) == "") {
		return nil, err
	}
	return parts, nil
}

type watchedReader struct {
	source io.Reader
	spoke  atomic.Bool
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.source.Read(p)
	w.spoke.Store(true)
	return n, err
}
