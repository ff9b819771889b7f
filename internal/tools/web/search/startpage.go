package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/html"

	"nacre/internal/base/lazy"
	"nacre/internal/tools/web/plain"
	"nacre/internal/tools/web/service"
)

const visitLifetime = time.Hour

var startpageSearchPath = lazy.Regexp(`(/sp|/do)?/search/?$`)

// startpage searches as the form on Startpage's home page does.
type startpage struct {
	client *http.Client
	now    func() time.Time
	last   atomic.Pointer[visit]
}

// visit is what the home page told us.
type visit struct {
	home, search *url.URL
	code         string // the form's sc field; empty if it had none
	expires      time.Time
}

func (s *startpage) prepare(ctx context.Context, address *url.URL, query string) (call, error) {
	v := s.last.Load()
	if v == nil || s.now().After(v.expires) {
		var err error
		if v, err = s.visitHome(ctx, address); err != nil {
			return call{}, err
		}
		s.last.Store(v)
	}
	return call{
		request: service.Request{URL: v.search, Form: v.form(query), Header: formHeader(v.home), Avoid: isBlockPage},
		read: func(reply service.Reply) ([]Hit, error) {
			hits, err := readStartpage(reply, parse(string(reply.Body)))
			if err != nil {
				s.last.CompareAndSwap(v, nil) // the code may be what it refused
			}
			if v.code == "" && errors.Is(err, errLayout) {
				err = fmt.Errorf("%w (the home page has no search form)", errBlocked)
			}
			return hits, err
		},
	}, nil
}

// visitHome takes address as that of either the home page or the search. Short of a block, a home
// page without a code is no failure: the search may work without one.
func (s *startpage) visitHome(ctx context.Context, address *url.URL) (*visit, error) {
	v := &visit{home: address, search: address.JoinPath("sp/search"), expires: s.now().Add(visitLifetime)}
	if startpageSearchPath().MatchString(address.Path) {
		home := *address
		home.Path = startpageSearchPath().ReplaceAllString(address.Path, "/")
		v.home, v.search = &home, address
	}
	header := formHeader(v.home)
	header.Del("Origin")
	reply, err := service.Send(ctx, s.client, service.Request{URL: v.home, Header: header, Avoid: isBlockPage})
	if err != nil {
		return nil, err
	}
	page := parse(string(reply.Body))
	v.code = searchCode(page)
	hits, err := readStartpage(reply, page)
	if errors.Is(err, errBlocked) {
		return nil, err
	}
	if len(hits) > 0 { // so this was no home page
		v.search = address
	}
	return v, nil
}

func searchCode(page *html.Node) string {
	isForm := func(n *html.Node) bool { return n.Data == "form" && plain.Attribute(n, "id") == "search" }
	isField := func(n *html.Node) bool { return n.Data == "input" && plain.Attribute(n, "name") == "sc" }
	if field := find(cmp.Or(find(page, isForm), page), isField); field != nil {
		return plain.Attribute(field, "value")
	}
	return ""
}

func (v *visit) form(query string) url.Values {
	form := url.Values{
		"query": {query}, "cat": {"web"}, "t": {"device"}, "language": {"english"}, "lui": {"english"},
		"qsr": {"all"}, "qadf": {"moderate"}, "abd": {"1"}, "abe": {"1"},
	}
	if v.code != "" {
		form.Set("sc", v.code)
	}
	if strings.Contains(v.search.Path, "/do/search") { // the older endpoint has fields of its own
		form.Set("q", query)
		form.Set("cmd", "process_search")
		form.Set("engine0", "v1all")
	}
	return form
}
