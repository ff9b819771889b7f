// Package search asks web search engines for results, and falls back from each to the next.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"nacre/internal/base/store"
	"nacre/internal/tools/web/plain"
	"nacre/internal/tools/web/service"
)

const defaultTimeout = 8 * time.Second

// Hit is one organic result. Title and Snippet are plain text on one line; Snippet may be empty.
type Hit struct{ URL, Title, Snippet string }

// Searcher is safe for concurrent use. It must not be changed or copied after its first search.
type Searcher struct {
	Client *http.Client
	// Engines is in order of preference, from "duckduckgo", "startpage", "searxng" and "brave".
	Engines []string

	DuckDuckGoURL, StartpageURL, SearXNGURL, BraveURL string

	BraveKey string
	// Rests tells other processes until when an engine that blocked us is to be left alone.
	Rests store.Memo[map[string]time.Time]
	// Timeout is for each engine, the wait for a turn included; 0 means 8 seconds.
	Timeout time.Duration
	// Now is the clock; nil means [time.Now].
	Now func() time.Time

	once    sync.Once
	engines []*engine
	rests   rests
	last    atomic.Pointer[outcome]
}

// outcome says whether any engine answered a search.
type outcome struct {
	answered bool
	time     time.Time
}

// Answers reports whether an engine answers. Unless a search has just shown that, it makes one for a
// fixed word, which tells the engine nothing of the user's.
func (s *Searcher) Answers(ctx context.Context) bool {
	if last := s.last.Load(); last != nil && s.now().Sub(last.time) < time.Minute {
		return last.answered
	}
	_, err := s.Search(ctx, "news")
	return err == nil
}

// Search returns the first page of results from the first engine that has any: in order, without
// adverts or repeats, and all http or https. No hits and a nil error mean that an engine said it
// found nothing, and no other did better. If none answered, the error gives each one's cause.
func (s *Searcher) Search(ctx context.Context, query string) ([]Hit, error) {
	query = plain.Line(query)
	if query == "" {
		return nil, errors.New("the query is empty")
	}
	s.once.Do(s.setUp)
	if len(s.engines) == 0 {
		return nil, errors.New("no search engine is configured")
	}
	var causes []string
	for _, engine := range s.engines {
		hits, err := s.ask(ctx, engine, query)
		switch {
		case len(hits) > 0:
			s.last.Store(&outcome{answered: true, time: s.now()})
			return hits, nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case err != nil:
			causes = append(causes, fmt.Sprintf("%s: %v", engine.name, err))
		}
	}
	answered := len(causes) < len(s.engines)
	s.last.Store(&outcome{answered: answered, time: s.now()})
	if answered {
		return nil, nil
	}
	return nil, fmt.Errorf("%w: %s", ErrFailed, plain.Line(strings.Join(causes, "; ")))
}

// ErrFailed is the failure of a search that no engine answered.
var ErrFailed = errors.New("the search failed")

func (s *Searcher) setUp() {
	s.rests.memo = s.Rests
	for _, name := range s.Engines {
		s.engines = append(s.engines, s.newEngine(name))
	}
}

func (s *Searcher) now() time.Time {
	if s.Now == nil {
		return time.Now()
	}
	return s.Now()
}

// ask puts query to one engine. Callers take turns, and keep the turn until the reply is in unless
// the engine answered a moment ago. So of several callers only one meets a block, and the rest find
// the engine at rest.
func (s *Searcher) ask(ctx context.Context, e *engine, query string) ([]Hit, error) {
	if e.unusable != nil {
		return nil, e.unusable
	}
	limit := cmp.Or(s.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %v", limit))
	defer cancel()

	select {
	case e.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	endTurn := sync.OnceFunc(func() { <-e.turn })
	defer endTurn()

	if left := s.rests.left(e.restKey(), s.now()); left > 0 {
		return nil, fmt.Errorf("%w earlier, %s", errBlocked, resting(left))
	}
	call, err := e.prepare(ctx, e.address, query)
	if err != nil {
		return nil, s.failed(e, err)
	}
	if !e.serial && s.now().UnixNano() < e.trustedUntil.Load() {
		endTurn()
	}
	reply, err := service.Send(ctx, s.Client, call.request)
	if err != nil {
		return nil, s.failed(e, err)
	}
	hits, err := call.read(reply)
	if err != nil {
		return nil, s.failed(e, err)
	}
	e.trustedUntil.Store(s.now().Add(trustPeriod).UnixNano())
	return hits, nil
}

// failed notes that e gave err, and returns the error to report.
func (s *Searcher) failed(e *engine, err error) error {
	e.trustedUntil.Store(0)
	if !errors.Is(err, errBlocked) {
		return err
	}
	s.rests.begin(e.restKey(), s.now(), e.rest)
	return fmt.Errorf("%w, %s", err, resting(e.rest))
}
