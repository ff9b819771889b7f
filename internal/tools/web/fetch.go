// Package web reads pages whose address a model or another page chose. [Fetcher] keeps such requests
// off private networks and returns the readable text; [Excerpt] picks the part that answers a query.
package web

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/publicsuffix"

	"nacre/internal/base/network"
)

const (
	defaultMaxBytes = 5 << 20
	mostRedirects   = 10
	mostRefreshes   = 2
)

// Fetcher fetches pages from public addresses. The zero value works, and it is safe for concurrent use.
type Fetcher struct {
	AllowHosts []string            // "host" or "host:port", opened despite the guard
	MaxBytes   int64               // after decompression; 0 for 5 MB
	UserAgent  string              // "" for "nacre"
	Getenv     func(string) string // for the proxy variables; nil for none

	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)         // nil for the system's resolver
	Dial    func(ctx context.Context, network, address string) (net.Conn, error) // nil for the real network

	roots *x509.CertPool // nil for the system's
}

// Page is what can be read at an address. All of it is foreign text.
type Page struct {
	URL   string   // after redirects
	Title string   // may be empty
	Text  string   // Markdown without link addresses, images or emphasis; never empty
	Links []string // the absolute http and https links in the readable part

	refresh *url.URL // where a page with nothing to say sends its reader
}

// Fetch returns the page at rawURL. Only ctx limits the time it takes.
func (f Fetcher) Fetch(ctx context.Context, rawURL string) (Page, error) {
	client, err := f.newClient()
	if err != nil {
		return Page{}, err
	}
	for range mostRefreshes + 1 {
		page, err := f.get(ctx, client, rawURL)
		if err != nil && ctx.Err() != nil {
			return Page{}, context.Cause(ctx)
		}
		if err != nil || page.refresh == nil {
			return page, err
		}
		rawURL = page.refresh.String()
	}
	return Page{}, errTooManyRedirects
}

func (f Fetcher) newClient() (*http.Client, error) {
	jar, err := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
	return &http.Client{Transport: guarded{f}, Jar: jar, CheckRedirect: checkRedirect}, err
}

var errTooManyRedirects = errors.New("too many redirects")

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > mostRedirects {
		return errTooManyRedirects
	}
	next.Header.Del("Referer") // the last address may hold a key, which is for its own site alone
	return checkLength(next.URL.String())
}

func (f Fetcher) get(ctx context.Context, client *http.Client, rawURL string) (Page, error) {
	response, err := f.request(ctx, client, rawURL)
	if err != nil {
		return Page{}, err
	}
	defer func() { _ = response.Body.Close() }()
	return f.page(response)
}

// request returns a successful response, whose body the caller must close.
func (f Fetcher) request(ctx context.Context, client *http.Client, rawURL string) (*http.Response, error) {
	address, err := ParseURL(rawURL)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, network.WithoutURL(err)
	}
	request.Header.Set("User-Agent", cmp.Or(f.UserAgent, "nacre"))
	request.Header.Set("Accept", "text/html,application/xhtml+xml,text/*;q=0.9,*/*;q=0.8")
	response, err := client.Do(request)
	if err != nil {
		return nil, network.WithoutURL(err)
	}
	if code := response.StatusCode; code/100 != 2 {
		_ = response.Body.Close()
		status := strings.TrimSpace(fmt.Sprintf("%d %s", code, http.StatusText(code)))
		return nil, fmt.Errorf("%s answered HTTP %s", response.Request.URL.Host, status)
	}
	return response, nil
}

func (f Fetcher) page(response *http.Response) (Page, error) {
	contentType := response.Header.Get("Content-Type")
	if _, err := formatOf(contentType); err != nil {
		return Page{}, err // before downloading it
	}
	data, err := readBody(response, cmp.Or(f.MaxBytes, defaultMaxBytes))
	if err != nil {
		return Page{}, err
	}
	return read(response.Request.URL, contentType, data)
}
