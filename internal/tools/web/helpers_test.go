package web

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"testing"

	"nacre/internal/testkit/want"
)

// publicIP is reserved for documentation. The tests never really dial it.
const publicIP = "203.0.113.7"

// internet stands in for the network: names come from a table, and whatever is dialled, the connection
// goes to one server on loopback.
type internet struct {
	Fetcher
	server *httptest.Server
	names  map[string][]string

	mutex           sync.Mutex
	looked, dialled []string
}

func newInternet(t *testing.T, server *httptest.Server) *internet {
	t.Cleanup(server.Close)
	n := &internet{server: server, names: map[string][]string{"example.com": {publicIP}, "other.test": {"203.0.113.8"}}}
	if server.TLS != nil {
		n.roots = server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	}
	n.Resolve = func(_ context.Context, host string) (found []netip.Addr, err error) {
		n.note(&n.looked, host)
		for _, ip := range n.names[host] {
			found = append(found, netip.MustParseAddr(ip))
		}
		if found == nil {
			return nil, errors.New("no such host")
		}
		return found, nil
	}
	n.Dial = func(_ context.Context, _, address string) (net.Conn, error) {
		n.note(&n.dialled, address)
		return net.Dial("tcp", server.Listener.Addr().String())
	}
	return n
}

func (n *internet) note(list *[]string, entry string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	*list = append(*list, entry)
}

func (n *internet) dials() []string {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return slices.Clone(n.dialled)
}

func serving(t *testing.T, handler http.HandlerFunc) *internet {
	return newInternet(t, httptest.NewServer(handler))
}

// echo answers with the request's host and path, or redirects to the parameter "to".
func echo(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		w.Header().Set("Location", to)
		w.WriteHeader(http.StatusFound)
		return
	}
	_, _ = io.WriteString(w, r.Host+" "+r.RequestURI)
}

func redirectTo(address string) string { return "http://example.com/?to=" + url.QueryEscape(address) }

// fetchBody fetches body through the real dialler. An empty contentType sends none.
func fetchBody(t *testing.T, contentType, body string) (Page, error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = slices.DeleteFunc([]string{contentType}, func(s string) bool { return s == "" })
		_, _ = io.WriteString(w, body)
	}))
	defer server.Close()
	return Fetcher{AllowHosts: []string{server.Listener.Addr().String()}}.Fetch(t.Context(), server.URL)
}

func readPage(t *testing.T, source string) Page {
	t.Helper()
	page, err := read(&url.URL{Scheme: "https", Host: "example.com", Path: "/docs/page"}, "text/html", []byte(source))
	want.NoError(t, err)
	return page
}

// onlyDial really dials, but fails the test rather than go anywhere except one server of its own.
func onlyDial(t *testing.T, own string) func(context.Context, string, string) (net.Conn, error) {
	return func(_ context.Context, network, address string) (net.Conn, error) {
		if address != own {
			t.Errorf("dialled %s", address)
			return nil, errors.New("not the test's server")
		}
		return net.Dial(network, address)
	}
}
