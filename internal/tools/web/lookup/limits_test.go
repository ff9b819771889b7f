package lookup

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"nacre/internal/testkit/want"
)

func TestWiktionaryStandsInForADictionaryThatIsDown(t *testing.T) {
	const tide = `{"de":[{"partOfSpeech":"Noun","definitions":[{"definition":"German"}]}],
	"en":[{"partOfSpeech":"Noun","definitions":[{"definition":"<span></span>"},
	{"definition":"A <a href='/wiki/tide'>tide</a> &amp; more.<ol><li>Nested</li></ol>","parsedExamples":[{"example":"It is <b>low</b>."}]}]}]}`
	services := serve(t, func(r *http.Request) (int, string) {
		switch {
		case strings.HasSuffix(r.URL.Path, "/entries/en/absent"):
			return 404, ""
		case strings.Contains(r.URL.Path, "/entries/"):
			return 522, ""
		case r.URL.Path == "/api/rest_v1/page/definition/neap_tide", strings.HasSuffix(r.URL.Path, "absent"):
			return 200, tide
		}
		return 404, ""
	})
	services.WiktionaryURL = services.WeatherURL
	text, err := services.Define(t.Context(), "Neap tide")
	want.NoError(t, err)
	want.Contains(t, text, "neap tide (noun): A tide & more.\n", "Example: It is low.", "/wiki/neap_tide")
	want.Lacks(t, text, "Nested", "German", "2.")

	_, err = services.Define(t.Context(), "absent")
	want.Equal(t, err.Error(), `definition of "absent": not found`)
	_, err = services.Define(t.Context(), "zzz")
	want.Error(t, err, "HTTP 522", "Wiktionary: not found")
}

func FuzzWithoutMarkup(f *testing.F) {
	f.Add("A <b>bold</b> &amp; <ol><li>x")
	f.Fuzz(func(t *testing.T, fragment string) { want.Lacks(t, withoutMarkup(fragment), "\n") })
}

func TestARateLimitsWaitIsKept(t *testing.T) {
	var requests atomic.Int32
	limited := func(wait string) Services {
		requests.Store(0)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) == 1 {
				w.Header().Set("Retry-After", wait)
				w.WriteHeader(http.StatusTooManyRequests)
			}
			_, _ = w.Write([]byte(`{"query":{"search":[{"title":"Tide"}],"pages":{"1":{"extract":"The sea."}}}}`))
		}))
		t.Cleanup(server.Close)
		return Services{Client: server.Client(), WikipediaURL: server.URL, Waits: &Waits{}}
	}
	began := time.Now()
	article, err := limited("0.05").Wikipedia(t.Context(), "tide", "")
	want.NoError(t, err)
	want.Equal(t, article.Text, "The sea.")
	want.Equal(t, time.Since(began) >= 50*time.Millisecond, true)

	services := limited("600")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for range 2 {
		_, err = services.Wikipedia(ctx, "tide", "")
		want.Error(t, err, "rate limit", "10m0s", "web.contact")
	}
	want.Equal(t, requests.Load(), 1)
}
