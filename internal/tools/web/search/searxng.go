package search

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/amount"
	"nacre/internal/tools/web/service"
)

type searXNGReply struct {
	Results []struct {
		URL     string `json:"url"`
		Title   string `json:"title"`
		Content string `json:"content"`
	} `json:"results"`
	Unresponsive []jsontext.Value `json:"unresponsive_engines"`
}

func prepareSearXNG(_ context.Context, address *url.URL, query string) (call, error) {
	if path.Base(address.Path) != "search" {
		address = address.JoinPath("search")
	}
	return call{
		request: service.Request{
			URL:    service.WithQuery(address, url.Values{"q": {quoteBangs(query)}, "format": {"json"}}),
			Header: http.Header{"Accept": {"application/json, text/html"}, "Accept-Language": {"en-US,en;q=0.9"}},
			Avoid:  isBlockPage,
		},
		read: readSearXNG,
	}, nil
}

func readSearXNG(reply service.Reply) ([]Hit, error) {
	if reply.Status == http.StatusForbidden { // no rest, so that the remedy works at once
		return nil, errors.New("request refused (HTTP 403): add json to search.formats in the instance's settings.yml")
	}
	data, _ := service.Decode[searXNGReply](reply.Body)
	found := findings{empty: data.Results != nil && len(data.Results) == 0}
	if found.empty && len(data.Unresponsive) > 0 {
		return nil, fmt.Errorf("%s of the instance did not respond", amount.Of(len(data.Unresponsive), "engine"))
	}
	for _, result := range data.Results {
		found.hits = append(found.hits, Hit{result.URL, result.Title, result.Content})
	}
	return judge(reply, found)
}
