package search

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/html"

	"nacre/internal/tools/web/service"
)

const (
	braveMaxQuery = 400
	braveMaxWords = 50
	braveInterval = time.Second
	// braveRest is short because two processes that search in the same second are enough for a 429.
	braveRest = time.Minute
)

// brave uses the Brave Search API. Its engine is serial, which guards last.
type brave struct {
	key   string
	now   func() time.Time
	sleep func(context.Context, time.Duration) error
	last  time.Time // the latest moment at which a request may have arrived
}

type braveReply struct {
	Type string `json:"type"`
	Web  *struct {
		Results []struct {
			URL         string `json:"url"`
			Title       string `json:"title"`
			Description string `json:"description"`
		} `json:"results"`
	} `json:"web"`
	Query *struct{} `json:"query"`
	Error struct {
		Code string `json:"code"`
	} `json:"error"`
}

func (b *brave) prepare(ctx context.Context, address *url.URL, query string) (call, error) {
	if b.key == "" {
		return call{}, errors.New("there is no API key")
	}
	if err := checkLength(query, braveMaxQuery); err != nil {
		return call{}, err
	}
	if len(strings.Fields(query)) > braveMaxWords {
		return call{}, fmt.Errorf("the query is longer than %d words", braveMaxWords)
	}
	if wait := b.last.Add(braveInterval).Sub(b.now()); wait > 0 {
		if err := b.sleep(ctx, wait); err != nil {
			return call{}, err
		}
	}
	b.last = b.now()
	return call{
		request: service.Request{
			URL: service.WithQuery(address, url.Values{
				"q": {query}, "count": {"20"}, "text_decorations": {"false"},
			}),
			Header: http.Header{"Accept": {"application/json"}, "X-Subscription-Token": {b.key}},
			Avoid:  func(*url.URL) bool { return true }, // the key would go along
		},
		read: b.read,
	}, nil
}

// read quotes nothing from a failed reply, which might repeat the key.
func (b *brave) read(reply service.Reply) ([]Hit, error) {
	b.last = b.now()
	data, _ := service.Decode[braveReply](reply.Body)
	switch {
	case reply.Status == http.StatusUnauthorized || data.Error.Code == "SUBSCRIPTION_TOKEN_INVALID":
		return nil, errors.New("the API key was refused")
	case reply.Redirect != nil:
		return nil, errors.New("a redirect was not followed")
	case data.Web == nil:
		return judge(reply, findings{empty: data.Type == "search" || data.Query != nil})
	}
	found := findings{empty: len(data.Web.Results) == 0}
	for _, result := range data.Web.Results {
		found.hits = append(found.hits, Hit{result.URL, braveText(result.Title), braveText(result.Description)})
	}
	return judge(reply, found)
}

// braveText is not an HTML parser, which would swallow the <int> of vector<int>.
func braveText(text string) string {
	return html.UnescapeString(strings.NewReplacer("<strong>", "", "</strong>", "").Replace(text))
}
