package attach

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/message"
)

// PipedName is what standard input is called as an attachment.
const PipedName = "piped input"

// Piped reads in to its end, however slowly that comes. It returns no part if in was empty. A text
// part holds the input as it is, unless that is large; Labelled marks it as an attachment.
func (r Reader) Piped(ctx context.Context, in io.Reader) ([]message.Part, error) {
	const orNone = "pass --no-stdin if there is none"
	piped := source{name: "the " + PipedName, stream: in, limit: r.totalLimit(), held: MostHeld, rest: restOf(in)}
	read, err := r.await(ctx, piped, "waiting for piped input; "+orNone)
	if err != nil && ctx.Err() == nil && problem.Hint(err).IsZero() {
		err = problem.WithHint(fmt.Errorf("reading piped input: %w", err), orNone)
	}
	if err != nil {
		return nil, err
	}
	parts, err := r.parts(ctx, piped, read)
	if err != nil || parts[0].Image != nil {
		return parts, err
	}
	parts[0].Input.Name = PipedName
	if read.large == nil && strings.TrimSpace(parts[0].Text) == "" {
		return nil, nil
	}
	return parts, nil
}

// await takes a source whose reading cannot be interrupted. If nothing comes at first, it gives the notice.
func (r Reader) await(ctx context.Context, s source, waiting string) (taken, error) {
	var (
		read     taken
		watched  = &watchedReader{source: s.stream}
		finished = make(chan error, 1)
	)
	defer watched.abandoned.Store(true)
	s.stream = watched
	go func() {
		var err error
		read, err = r.take(s)
		finished <- err
	}()
	for idle := time.After(time.Second); ; {
		select {
		case <-idle:
			if watched.spoke.Load() {
				r.Notify("still reading " + strings.TrimPrefix(s.name, "the "))
			} else {
				r.Notify(waiting)
			}
		case <-ctx.Done():
			return taken{}, context.Cause(ctx)
		case err := <-finished:
			return read, err
		}
	}
}

type watchedReader struct {
	source           io.Reader
	spoke, abandoned atomic.Bool
}

func (w *watchedReader) Read(p []byte) (int, error) {
	if w.abandoned.Load() {
		return 0, io.ErrClosedPipe
	}
	n, err := w.source.Read(p)
	w.spoke.Store(true)
	return n, err
}
