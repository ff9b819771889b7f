package web

import (
	"net/url"
	"strings"
)

// linkSet gathers the distinct links of a page, in order.
type linkSet struct {
	base *url.URL
	seen map[string]bool
	list []string
}

func newLinkSet(base *url.URL) *linkSet { return &linkSet{base: base, seen: map[string]bool{}} }

// add ignores a reference within the page, and one that does not lead to http or https.
func (s *linkSet) add(reference string) {
	const mostLinks = 2000
	reference, _, _ = strings.Cut(strings.TrimSpace(reference), "#")
	if reference == "" || len(s.list) == mostLinks {
		return
	}
	link, err := s.base.Parse(reference)
	if err != nil || (link.Scheme != "http" && link.Scheme != "https") {
		return
	}
	if text := link.String(); !s.seen[text] {
		s.seen[text] = true
		s.list = append(s.list, text)
	}
}
