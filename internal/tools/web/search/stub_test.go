package search

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"nacre/internal/testkit/want"
)

const (
	litePage      = `<a class="result-link" href="https://a.test/">A</a>`
	challengePage = `<form id="challenge-form"></form>`
	homePage      = `<form id="search"><input name="sc" value="code"></form>`
	resultsJSON   = `{"results":[{"url":"https://a.test/","title":"A"}],"web":{"results":[{"url":"https://a.test/","title":"A"}]}}`
)

var (
	oneHit   = []Hit{{URL: "https://a.test/", Title: "A"}}
	dataPage = startpageWith(`{"display_type":"web-google","results":[{"clickUrl":"https://a.test/","title":"A"}]}`)
)

func startpageWith(blocks string) string {
	return `<script>React.createElement(UIStartpage.AppSerpWeb, {"render":{"presenter":{"regions":{"mainline":[` + blocks + `]}}}})</script>`
}

// stub is a loopback server that counts its requests.
type stub struct {
	url      string
	requests atomic.Int32
}

func serve(t *testing.T, handler http.HandlerFunc) *stub {
	s := &stub{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func replying(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// searcher finds every engine at address.
func searcher(address string, engines ...string) *Searcher {
	return &Searcher{
		Client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, Engines: engines, BraveKey: "brave-key\n",
		DuckDuckGoURL: address, StartpageURL: address, SearXNGURL: address, BraveURL: address,
	}
}

func wantHits(t *testing.T, s *Searcher, hits []Hit) {
	t.Helper()
	got, err := s.Search(t.Context(), "a query")
	want.Equal(t, err, nil)
	want.Equal(t, got, hits)
}

func wantFailure(t *testing.T, s *Searcher, parts ...string) {
	t.Helper()
	_, err := s.Search(t.Context(), "a query")
	want.Error(t, err, parts...)
	want.Lacks(t, err.Error(), "no results", "\n", "brave-key")
}

func fourAtOnce(do func()) {
	var group sync.WaitGroup
	for range 4 {
		group.Go(do)
	}
	group.Wait()
}
