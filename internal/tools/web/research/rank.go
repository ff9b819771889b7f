package research

import (
	"cmp"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"nacre/internal/tools/web/search"
)

// rank merges the results of several searches by reciprocal rank, and keeps each site's best page.
func rank(lists [][]search.Hit) []search.Hit {
	const damping = 10
	var hits []search.Hit
	scores := map[string]float64{}
	for _, list := range lists {
		for place, hit := range list {
			if scores[hit.URL] == 0 {
				hits = append(hits, hit)
			}
			scores[hit.URL] += standing(hit.URL) / float64(damping+place)
		}
	}
	slices.SortStableFunc(hits, func(a, b search.Hit) int { return cmp.Compare(scores[b.URL], scores[a.URL]) })
	taken := map[string]bool{}
	return slices.DeleteFunc(hits, func(hit search.Hit) bool {
		name := site(hit.URL)
		repeated := taken[name]
		taken[name] = true
		return repeated
	})
}

// site returns the registrable domain of an address, or for one that has none, its host and port.
func site(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	host := strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if _, notIP := netip.ParseAddr(host); err != nil || notIP == nil {
		return parsed.Host
	}
	return domain
}

// standing is over 1 for documentation, developer, government and academic sites, and under 1 for
// what seldom has text that can be read.
func standing(address string) float64 {
	parsed, err := url.Parse(strings.ToLower(address))
	if err != nil {
		return 1
	}
	const (
		socialSites = "youtube.com facebook.com instagram.com tiktok.com x.com twitter.com " +
			"pinterest.com linkedin.com"
		referenceSites = "github.com stackoverflow.com wikipedia.org arxiv.org ietf.org rfc-editor.org w3.org " +
			"kernel.org europa.eu nature.com acm.org ieee.org"
	)
	among := func(list string, words ...string) bool {
		isWanted := func(listed string) bool { return slices.Contains(words, listed) }
		return slices.ContainsFunc(strings.Fields(list), isWanted)
	}
	suffix, _ := publicsuffix.PublicSuffix(parsed.Hostname())
	subdomain, _, _ := strings.Cut(parsed.Hostname(), ".")
	switch {
	case among(socialSites, site(address)),
		among(".pdf .zip .ppt .pptx .doc .docx", path.Ext(parsed.Path)):
		return 0.2
	case among("gov edu ac mil int gouv gob go gc readthedocs", strings.Split(suffix, ".")...),
		among("docs doc developer developers dev learn pkg man api", subdomain),
		among(referenceSites, site(address)):
		return 2
	case among("docs doc documentation manual reference", strings.Split(parsed.Path, "/")...):
		return 1.5
	}
	return 1
}
