package search

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"nacre/internal/testkit/want"
)

func TestReplies(t *testing.T) {
	for _, c := range []struct {
		name, engine string
		status       int
		body         string
		hits         []Hit
		failure      string
	}{
		{name: "adverts, repeats and other schemes", engine: "duckduckgo", status: 200, body: `
			<div class="result result--ad"><a class="result__a" href="https://shop.test/">Ad</a><a class="result__snippet">Buy</a></div>
			<div class="result"><a class="result__a" href="/l/?uddg=https%3A%2F%2Fa.test%2Fc%2B%2B%2520x&rut=1">A</a></div>
			<div class="result"><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fduckduckgo.com%2Fy.js">Ad</a>
				<a class="result__snippet">Buy</a></div>
			<div class="result"><a class="result__a" href="javascript:go()">Script</a></div>
			<div class="result"><a class="result__a" href="https://a.test/c++%20x">Again</a></div>
			<div class="result"><a class="result__a" href="https://b.test/?uddg=x">B</a><a class="result__snippet">No <b>results</b>,<br>captcha</a></div>`,
			hits: []Hit{{"https://a.test/c++%20x", "A", ""}, {"https://b.test/?uddg=x", "B", "No results, captcha"}}},
		{name: "results before markers", engine: "duckduckgo", status: 202, body: litePage + challengePage, hits: oneHit},
		{name: "empty", engine: "duckduckgo", status: 202, body: `<input value="anomaly-modal captcha"><div class="no-results"></div>`},
		{name: "empty Lite", engine: "duckduckgo", status: 200, body: `<table><tr><td>No more results.</td></tr></table>`},
		{name: "end marker", engine: "duckduckgo", status: 200, body: `<a class="result-link" href="http://www.google.com/search?q=x">EOF</a>`},
		{name: "new layout", engine: "duckduckgo", status: 200, body: `<title>no results</title><p>Hello`, failure: "unrecognised page layout"},
		{name: "bare 202", engine: "duckduckgo", status: 202, failure: "blocked (HTTP 202)"},
		{name: "403", engine: "duckduckgo", status: 403, body: "No results", failure: "blocked (HTTP 403)"},
		{name: "429", engine: "duckduckgo", status: 429, failure: "blocked by a rate limit"},
		{name: "503", engine: "duckduckgo", status: 503, body: "No results", failure: "server fault (HTTP 503)"},

		{name: "data", engine: "startpage", status: 200, body: `<title>React.createElement(UIStartpage.AppSerpWeb, x</title>` + startpageWith(`
			{"display_type":"ads-google-top","results":[{"clickUrl":"https://shop.test/","title":"Ad"}]},
			{"display_type":"images-qi-top","results":{"title":1}},
			{"display_type":"web-google","results":[{"clickUrl":"https://a.test/","title":"<b>A</b>&lt;T&gt; })","description":null}]}`),
			hits: []Hit{{"https://a.test/", "A<T> })", ""}}},
		{name: "markup", engine: "startpage", status: 200, body: `
			<div class="result"><a class="result-title" href="https://www.startpage.com/av/proxy?u=1">Anonymous View</a></div>
			<div class="result"><a class="result-title" href="https://a.test/"><style>p{}</style>A</a></div>
			<p class="description">Install our extension</p>`, hits: oneHit},
		{name: "empty", engine: "startpage", status: 200, body: startpageWith(`{"display_type":"web-google","results":[]}`)},
		{name: "renamed fields", engine: "startpage", status: 200, failure: "unrecognised page layout",
			body: homePage + startpageWith(`{"display_type":"web-google","results":[{"link":"https://a.test/"}]}`)},
		{name: "no form", engine: "startpage", status: 200, body: "<p>Hello", failure: "blocked (the home page has no search form)"},
		{name: "challenge", engine: "startpage", status: 200, body: `<script id="anubis_challenge"></script>`, failure: "blocked by a bot check"},
		{name: "500", engine: "startpage", status: 500, failure: "server fault"},

		{name: "results", engine: "searxng", status: 200, hits: []Hit{{"https://a.test/", "vector<int>", "a b"}},
			body: `{"results":[{"url":"https://a.test/","title":"vector<int>","content":"a\nb"}],"unresponsive_engines":[["x","timeout"]]}`},
		{name: "empty", engine: "searxng", status: 200, body: `{"results":[],"unresponsive_engines":[]}`},
		{name: "unresponsive", engine: "searxng", status: 200, body: `{"results":[],"unresponsive_engines":[["x","timeout"]]}`, failure: "did not respond"},
		{name: "JSON off", engine: "searxng", status: 403, failure: "search.formats"},
		{name: "limiter", engine: "searxng", status: 429, failure: "blocked by a rate limit"},
		{name: "not JSON", engine: "searxng", status: 200, body: "<p>", failure: "unrecognised"},

		{name: "results", engine: "brave", status: 200, hits: []Hit{{"https://a.test/", "vector<int>", "it's here"}},
			body: `{"web":{"results":[{"url":"https://a.test/","title":"vector<int>","description":"it&#x27;s <strong>here</strong>"}]}}`},
		{name: "no web part", engine: "brave", status: 200, body: `{"type":"search","query":{"original":"a"}}`},
		{name: "bad key", engine: "brave", status: 422, body: `{"error":{"code":"SUBSCRIPTION_TOKEN_INVALID","detail":"brave-key"}}`, failure: "key was refused"},
		{name: "401", engine: "brave", status: 401, failure: "key was refused"},
		{name: "429", engine: "brave", status: 429, failure: "resting for 1 minute"},
		{name: "not JSON", engine: "brave", status: 200, body: "brave-key", failure: "unrecognised"},
	} {
		t.Run(c.engine+" "+c.name, func(t *testing.T) {
			s := searcher(serve(t, replying(c.status, c.body)).url, c.engine)
			if c.failure != "" {
				wantFailure(t, s, c.failure)
			} else {
				wantHits(t, s, c.hits)
			}
		})
	}
}

func TestRequests(t *testing.T) {
	for _, c := range []struct{ engine, path, request, field, query string }{
		{"duckduckgo", "/lite/", "POST /lite/", "q", "css '!important' a&b"},
		{"startpage", "", "POST /sp/search", "query", "css !important a&b"},
		{"startpage", "/mirror", "POST /mirror/sp/search", "query", "css !important a&b"},
		{"startpage", "/sp/search", "POST /sp/search", "query", "css !important a&b"},
		{"startpage", "/do/search", "POST /do/search", "q", "css !important a&b"},
		{"searxng", "", "GET /search", "q", "css '!important' a&b"},
		{"searxng", "/searx/search", "GET /searx/search", "q", "css '!important' a&b"},
		{"brave", "", "GET /res/v1/web/search", "q", "css !important a&b"},
	} {
		t.Run(c.engine+c.path, func(t *testing.T) {
			server := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if r.FormValue(c.field) == "" {
					replying(200, homePage)(w, r)
					return
				}
				want.Equal(t, r.Method+" "+r.URL.Path, c.request)
				want.Equal(t, r.FormValue(c.field), c.query)
				want.Equal(t, r.FormValue("sc") == "code", c.engine == "startpage")
				want.Equal(t, r.Header.Get("X-Subscription-Token") == "brave-key", c.engine == "brave")
				want.Lacks(t, r.UserAgent()+r.RequestURI, "Go-http-client", "brave-key")
				replying(200, resultsJSON+litePage+dataPage)(w, r)
			})
			hits, err := searcher(server.url+c.path, c.engine).Search(t.Context(), " css\n!important a&b")
			want.NoError(t, err)
			want.Equal(t, hits, oneHit)
		})
	}
}

func TestStartpageWithoutAHomePage(t *testing.T) {
	for _, path := range want.Each(t, []string{"/sp/search", "/replay"}) {
		mux := http.NewServeMux()
		mux.Handle(path, replying(200, dataPage))
		wantHits(t, searcher(serve(t, mux.ServeHTTP).url+path, "startpage"), oneHit)
	}
}

func TestStartpageCodeIsSharedForAnHour(t *testing.T) {
	var visits atomic.Int32
	mux := http.NewServeMux()
	mux.Handle("POST /sp/search", replying(200, dataPage))
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		visits.Add(1)
		replying(200, homePage)(w, r)
	})
	s, now := searcher(serve(t, mux.ServeHTTP).url, "startpage"), time.Now()
	s.Now = func() time.Time { return now }
	fourAtOnce(func() { wantHits(t, s, oneHit) })
	want.Equal(t, visits.Load(), 1)
	now = now.Add(61 * time.Minute)
	fourAtOnce(func() { wantHits(t, s, oneHit) })
	want.Equal(t, visits.Load(), 2)
}

func TestRedirectsThatAreNotFollowed(t *testing.T) {
	other := serve(t, replying(200, resultsJSON))
	for _, c := range want.Each(t, []struct{ engine, to, failure string }{
		{"startpage", "/sp/captcha?x=1", "blocked by a redirect"},
		{"startpage", other.url + "/sp/cdn/error-pages/blocked.html", "blocked by a redirect"},
		{"duckduckgo", other.url + "/?q=captcha", "was not followed"},
		{"brave", other.url, "was not followed"},
		{"brave", "/moved", "was not followed"},
	}) {
		server := serve(t, http.RedirectHandler(c.to, http.StatusFound).ServeHTTP)
		wantFailure(t, searcher(server.url, c.engine), c.failure)
		want.Equal(t, server.requests.Load(), 1)
	}
	want.Equal(t, other.requests.Load(), 0)
}

func TestQueryLimits(t *testing.T) {
	server := serve(t, replying(200, litePage))
	s := searcher(server.url, "brave", "duckduckgo")
	_, err := s.Search(t.Context(), strings.Repeat("é", 500))
	want.Error(t, err, "brave: the query is longer than 400 characters", "duckduckgo: the query is longer than 499 characters")
	_, err = s.Search(t.Context(), " \n")
	want.Error(t, err, "empty")
	want.Equal(t, server.requests.Load(), 0)
	for _, query := range []string{strings.Repeat("é", 499), strings.Repeat("a ", 51)} {
		_, err = s.Search(t.Context(), query)
		want.NoError(t, err)
	}
	want.Equal(t, server.requests.Load(), 2)
}

func TestBraveGetsOneRequestASecond(t *testing.T) {
	s, now := searcher(serve(t, replying(200, resultsJSON)).url, "brave"), time.Now()
	var waits []time.Duration // unguarded, so that the race detector sees any overlap
	s.once.Do(s.setUp)
	s.engines[0].prepare = (&brave{
		key: "key",
		now: func() time.Time { return now },
		sleep: func(_ context.Context, length time.Duration) error {
			now, waits = now.Add(length), append(waits, length)
			return nil
		},
	}).prepare
	fourAtOnce(func() { wantHits(t, s, oneHit) })
	want.Equal(t, waits, []time.Duration{time.Second, time.Second, time.Second})
}
