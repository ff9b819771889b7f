package search

import (
	"math/rand/v2"
	"net/http"
	"net/url"
	"testing"
	"time"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
	"nacre/internal/tools/web/plain"
	"nacre/internal/tools/web/service"
)

func FuzzPages(f *testing.F) {
	seeds := []string{
		litePage, challengePage, dataPage, resultsJSON,
		`<div class="result"><a class="result__a" href="/l/?uddg=https%3A%2F%2Fa.test%2F"><h2>A</h2></a><a class="result__snippet">b<br>c</a></div><div class="no-results">`,
		`<div class="result"><a class="result-title" href="https://a.test/"><style>p{}</style>A</a><p class="description">b</p></div>`,
	}
	readers := []func(service.Reply) ([]Hit, error){
		readDuckDuckGo, readSearXNG, (&brave{now: time.Now}).read,
		func(reply service.Reply) ([]Hit, error) { return readStartpage(reply, parse(string(reply.Body))) },
	}
	mutate.Fuzz(f, seeds, 500, func(t *testing.T, page string, _ *rand.Rand) {
		for _, read := range want.Each(t, readers) {
			hits, err := read(service.Reply{Status: http.StatusOK, Body: []byte(page)})
			want.Equal(t, err != nil && hits != nil, false)
			seen := map[string]bool{}
			for _, hit := range hits {
				address, err := url.Parse(hit.URL)
				if err != nil || !service.IsWeb(address) || seen[hit.URL] || hit.Title == "" || hit.Snippet != plain.Line(hit.Snippet) {
					t.Errorf("%q is no new result", hit)
				}
				seen[hit.URL] = true
			}
		}
	})
}
