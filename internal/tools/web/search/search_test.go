package search

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"nacre/internal/base/store"
	"nacre/internal/testkit/want"
)

func hang(_ http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm() // a server notices a client leave only once it has read the body
	<-r.Context().Done()
}

func TestFallback(t *testing.T) {
	for name, first := range map[string]http.HandlerFunc{
		"blocked": replying(202, challengePage),
		"empty":   replying(200, "No results."),
		"unknown": replying(200, "Hello"),
		"broken":  replying(500, ""),
		"hanging": hang,
	} {
		t.Run(name, func(t *testing.T) {
			s := searcher(serve(t, first).url, "duckduckgo", "searxng")
			s.SearXNGURL, s.Timeout = serve(t, replying(200, resultsJSON)).url, 2*time.Second
			wantHits(t, s, oneHit)
		})
	}
}

func TestFailureNamesEachCause(t *testing.T) {
	s := searcher(serve(t, replying(200, challengePage)).url, "duckduckgo", "searxng", "brave", "bing")
	s.BraveKey = ""
	wantFailure(t, s, "duckduckgo: blocked by a bot check, resting for 30 minutes; searxng: unrecognised page layout",
		"brave: there is no API key", "bing: there is no such engine")

	s = searcher(serve(t, hang).url, "duckduckgo")
	s.Timeout = time.Millisecond
	wantFailure(t, s, "duckduckgo: timed out after 1ms")
}

func TestOneEngineFindingNothingIsAnAnswer(t *testing.T) {
	s := searcher(serve(t, replying(200, "No results.")).url, "duckduckgo", "startpage")
	s.StartpageURL = serve(t, replying(403, "")).url
	wantHits(t, s, nil)
}

func TestCancellingStopsTheSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		cancel()
		hang(w, r)
	})
	_, err := searcher(server.url, "duckduckgo", "searxng").Search(ctx, "a query")
	want.Equal(t, errors.Is(err, context.Canceled), true)
	want.Equal(t, server.requests.Load(), 1)
}

func TestOnlyOneCallerMeetsABlock(t *testing.T) {
	for _, engine := range want.Each(t, []string{"duckduckgo", "startpage", "searxng", "brave"}) {
		server := serve(t, replying(429, ""))
		s := searcher(server.url, engine)
		fourAtOnce(func() { wantFailure(t, s, "blocked") })
		want.Equal(t, server.requests.Load(), 1)
	}
}

func TestAnEngineThatAnswersIsAskedInParallel(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(4)
	s := searcher(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") != "first" {
			arrived.Done()
			arrived.Wait()
		}
		replying(200, litePage)(w, r)
	}).url, "duckduckgo")
	_, err := s.Search(t.Context(), "first")
	want.NoError(t, err)
	fourAtOnce(func() { wantHits(t, s, oneHit) })
}

func TestRestsHoldAcrossProcesses(t *testing.T) {
	blocking, path, now := serve(t, replying(202, challengePage)), filepath.Join(t.TempDir(), "rests.json"), time.Now()
	process := func(address string) *Searcher {
		s := searcher(address, "duckduckgo")
		s.Rests.Path, s.Now = path, func() time.Time { return now }
		return s
	}
	wantFailure(t, process(blocking.url), "blocked by a bot check")
	now = now.Add(20 * time.Minute)
	wantFailure(t, process(blocking.url), "blocked earlier, resting for 10 minutes")
	wantHits(t, process(serve(t, replying(200, litePage)).url), oneHit)
	want.Equal(t, blocking.requests.Load(), 1)

	now = now.Add(10 * time.Minute)
	wantFailure(t, process(blocking.url), "blocked by a bot check")
	now = now.AddDate(-1, 0, 0) // the clock was wrong
	wantFailure(t, process(blocking.url), "blocked by a bot check")
}

func TestRestsHoldInMemory(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, memo := range want.Each(t, []store.Memo[map[string]time.Time]{{}, {Path: "rests.json", ReadOnly: true}}) {
		s := searcher(serve(t, replying(403, "")).url, "duckduckgo")
		s.Rests = memo
		wantFailure(t, s, "HTTP 403")
		wantFailure(t, s, "blocked earlier")
	}
	files, err := os.ReadDir(".")
	want.NoError(t, err)
	want.Equal(t, len(files), 0)
}
