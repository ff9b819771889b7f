package search

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"nacre/internal/base/network"
	"nacre/internal/tools/web/service"
)

// trustPeriod is how long after an answer an engine is sent several queries at once.
const trustPeriod = time.Minute

// engine is one search service and the state of our dealings with it.
type engine struct {
	name     string
	address  *url.URL
	unusable error // a fault in its configuration
	// prepare runs for one caller at a time.
	prepare func(ctx context.Context, address *url.URL, query string) (call, error)
	serial  bool          // never two requests at once
	rest    time.Duration // after a block

	turn         chan struct{} // full while a caller has the turn
	trustedUntil atomic.Int64  // Unix nanoseconds
}

// call is a request and the way to read its reply. No hits and no error mean that nothing matched.
type call struct {
	request service.Request
	read    func(service.Reply) ([]Hit, error)
}

func (s *Searcher) newEngine(name string) *engine {
	e := &engine{name: name, rest: longestRest, turn: make(chan struct{}, 1)}
	switch name {
	case "duckduckgo":
		e.address, e.unusable = service.Address(s.DuckDuckGoURL, "/")
		e.prepare = prepareDuckDuckGo
	case "startpage":
		e.address, e.unusable = service.Address(s.StartpageURL, "/")
		e.prepare = (&startpage{client: s.Client, now: s.now}).prepare
	case "searxng":
		e.address, e.unusable = service.Address(s.SearXNGURL, "/")
		e.prepare = prepareSearXNG
	case "brave":
		e.address, e.unusable = service.Address(s.BraveURL, "/res/v1/web/search")
		e.prepare = (&brave{key: strings.TrimSpace(s.BraveKey), now: s.now, sleep: network.Pause}).prepare
		e.serial, e.rest = true, braveRest
	default:
		e.unusable = errors.New("there is no such engine")
	}
	return e
}

func (e *engine) restKey() string { return e.name + " " + e.address.Redacted() }

// formHeader is what a browser sends with a form on the page at address.
func formHeader(address *url.URL) http.Header {
	origin := address.Scheme + "://" + address.Host
	return http.Header{
		"User-Agent":      {"Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"},
		"Accept":          {"text/html,application/xhtml+xml,*/*;q=0.8"},
		"Accept-Language": {"en-US,en;q=0.9"},
		"Origin":          {origin},
		"Referer":         {origin + address.EscapedPath()},
		"Sec-Fetch-Dest":  {"document"},
		"Sec-Fetch-Mode":  {"navigate"},
		"Sec-Fetch-Site":  {"same-origin"},
		"Sec-Fetch-User":  {"?1"},
	}
}

// quoteBangs keeps a word such as !important from sending the search to another site.
func quoteBangs(query string) string {
	words := strings.Fields(query)
	for i, word := range words {
		if word[0] == '!' {
			words[i] = "'" + word + "'"
		}
	}
	return strings.Join(words, " ")
}

// checkLength refuses a long query, since a shortened one would silently ask something else.
func checkLength(query string, most int) error {
	if utf8.RuneCountInString(query) > most {
		return fmt.Errorf("the query is longer than %d characters", most)
	}
	return nil
}
