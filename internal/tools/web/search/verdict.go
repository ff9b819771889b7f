package search

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"nacre/internal/base/lazy"
	"nacre/internal/tools/web/plain"
	"nacre/internal/tools/web/service"
)

var (
	errBlocked = errors.New("blocked")
	errLayout  = errors.New("unrecognised page layout")

	blockPath = lazy.Regexp(`(?i)captcha|blocked|anomaly|challenge|\.within\.website`)
)

// findings is what a parser saw in a reply.
type findings struct {
	hits      []Hit // as listed, before [organic]
	challenge bool  // it is a bot check or a refusal
	empty     bool  // it says that nothing matched
}

// judge tells results, a block, a fault, no results and an unknown layout apart, in that order.
// Results come first because a page repeats the query, which can look like any marker.
func judge(reply service.Reply, found findings) ([]Hit, error) {
	hits, fault := organic(found.hits), reply.Err()
	switch {
	case len(hits) > 0 && fault == nil:
		return hits, nil
	case found.challenge:
		return nil, fmt.Errorf("%w by a bot check", errBlocked)
	case reply.Redirect != nil && isBlockPage(reply.Redirect):
		return nil, fmt.Errorf("%w by a redirect to a bot check", errBlocked)
	case reply.Status == http.StatusForbidden:
		return nil, fmt.Errorf("%w (HTTP 403)", errBlocked)
	case reply.Status == http.StatusTooManyRequests:
		return nil, fmt.Errorf("%w by a rate limit (HTTP 429)", errBlocked)
	case fault != nil:
		return nil, fault
	case found.empty:
		return nil, nil
	case reply.Status == http.StatusAccepted:
		return nil, fmt.Errorf("%w (HTTP 202)", errBlocked)
	}
	return nil, errLayout
}

func isBlockPage(address *url.URL) bool { return blockPath().MatchString(address.Path) }

// organic returns the first hit for each web page, leaving out adverts.
func organic(listed []Hit) []Hit {
	var hits []Hit
	seen := map[string]bool{}
	for _, hit := range listed {
		hit = Hit{strings.TrimSpace(hit.URL), plain.Line(hit.Title), plain.Line(hit.Snippet)}
		address, err := url.Parse(hit.URL)
		if err != nil || !service.IsWeb(address) || isDetour(address) || seen[hit.URL] {
			continue
		}
		seen[hit.URL] = true
		if hit.Title == "" {
			hit.Title = address.Host
		}
		hits = append(hits, hit)
	}
	return hits
}

// isDetour reports whether address is an advert's click counter or an engine's viewing proxy.
func isDetour(address *url.URL) bool {
	for domain, path := range map[string]string{
		"duckduckgo.com":       "/y.js",
		"bing.com":             "/aclick",
		"google.com":           "/aclk",
		"googleadservices.com": "/pagead/",
		"startpage.com":        "/av/proxy",
	} {
		if inDomain(address, domain) && strings.HasPrefix(address.Path, path) {
			return true
		}
	}
	return false
}

func inDomain(address *url.URL, domain string) bool {
	return strings.HasSuffix("."+strings.ToLower(address.Hostname()), "."+domain)
}
