package search

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"nacre/internal/tools/web/plain"
	"nacre/internal/tools/web/service"
)

const duckDuckGoMaxQuery = 499

func prepareDuckDuckGo(_ context.Context, address *url.URL, query string) (call, error) {
	query = quoteBangs(query)
	return call{
		request: service.Request{
			URL:    address,
			Form:   url.Values{"q": {query}, "b": {""}, "kl": {"wt-wt"}},
			Header: formHeader(address),
			Avoid:  isBlockPage,
		},
		read: readDuckDuckGo,
	}, checkLength(query, duckDuckGoMaxQuery)
}

// readDuckDuckGo reads both the Lite and the HTML layout.
func readDuckDuckGo(reply service.Reply) ([]Hit, error) {
	page := parse(string(reply.Body))
	listed := layout{
		links:    []string{"result-link", "result__a"},
		snippets: []string{"result-snippet", "result__snippet"},
		adverts:  []string{"result-sponsored", "result--ad"},
	}.hits(page)
	for i := range listed {
		listed[i].URL = unwrapDuckDuckGo(listed[i].URL)
	}
	ended := slices.ContainsFunc(listed, isEndOfResults)
	return judge(reply, findings{
		hits:      slices.DeleteFunc(listed, isEndOfResults),
		challenge: find(page, isDuckDuckGoChallenge) != nil,
		empty:     ended || saysNothingFound(page),
	})
}

// unwrapDuckDuckGo returns the address that a link through DuckDuckGo's redirector stands for.
func unwrapDuckDuckGo(link string) string {
	address, err := url.Parse(strings.TrimSpace(link))
	if err != nil || (address.Host != "" && !inDomain(address, "duckduckgo.com")) {
		return link
	}
	return cmp.Or(address.Query().Get("uddg"), link)
}

// isEndOfResults spots the mock result, a link to Google, that can close a short list.
func isEndOfResults(hit Hit) bool {
	return hit.Title == "EOF" && strings.Contains(hit.URL, "google.com/search")
}

func isDuckDuckGoChallenge(node *html.Node) bool {
	return plain.Attribute(node, "id") == "challenge-form" ||
		strings.Contains(plain.Attribute(node, "action"), "/anomaly.js") ||
		strings.Contains(plain.Attribute(node, "class"), "anomaly-modal")
}
