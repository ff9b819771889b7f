package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"nacre/internal/base/network"
)

const (
	// patiencePerAddress is how long one address is tried while others wait.
	patiencePerAddress = 3 * time.Second
	maxHeaderBytes     = 256 << 10
)

// guarded is the only way out for a Fetcher. Each request, redirects included, gets a connection of
// its own to an address that was checked for it, so a name is never resolved a second time.
type guarded struct{ Fetcher }

func (g guarded) RoundTrip(original *http.Request) (*http.Response, error) {
	to, err := targetOf(original.URL)
	if err != nil {
		return nil, err
	}
	request := original.Clone(original.Context())
	request.URL.Host, request.URL.RawQuery = to.String(), escapeQuery(request.URL.RawQuery)
	request.Host = request.URL.Host
	if original.URL.Port() == "" {
		request.Host = request.Host[:strings.LastIndex(request.Host, ":")]
	}
	proxy, err := network.ProxiesFrom(g.Getenv).For(request.URL)
	if err != nil {
		return nil, err
	}

	if roots := network.RootsFrom(g.Getenv); roots != nil {
		if g.roots, err = roots(); err != nil {
			return nil, err
		}
	}
	transport := network.NewTransport(nil, nil)
	transport.DisableKeepAlives, transport.MaxResponseHeaderBytes = true, maxHeaderBytes
	transport.TLSClientConfig = &tls.Config{ServerName: to.host, RootCAs: g.roots}
	if g.Dial != nil {
		transport.DialContext = g.Dial
	}
	if proxy == nil {
		err = g.pinDirect(request.Context(), transport, to)
	} else {
		g.useProxy(transport, proxy)
		err = g.pinProxied(request, proxy, to)
	}
	if err != nil {
		return nil, err
	}
	response, err := transport.RoundTrip(request)
	if _, plain := errors.AsType[tls.RecordHeaderError](err); plain {
		err = http.ErrSchemeMismatch
	}
	if err != nil {
		return nil, network.Diagnose(original.URL, err)
	}
	response.Request = original
	return response, nil
}

// pinDirect makes transport dial nothing but the permitted addresses of to.
func (g guarded) pinDirect(ctx context.Context, transport *http.Transport, to target) error {
	addresses, err := g.permitted(ctx, to)
	if _, failed := errors.AsType[*net.DNSError](err); failed {
		return network.Diagnose(&url.URL{Host: to.host}, err)
	}
	dial := transport.DialContext
	transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
		return dialFirst(ctx, dial, addresses)
	}
	return err
}

type dialer = func(ctx context.Context, network, address string) (net.Conn, error)

func dialFirst(ctx context.Context, dial dialer, addresses []netip.AddrPort) (net.Conn, error) {
	const mostTried = 4
	last := min(len(addresses), mostTried) - 1
	for _, address := range addresses[:last] {
		brief, cancel := context.WithTimeout(ctx, patiencePerAddress)
		conn, err := dial(brief, "tcp", address.String())
		cancel()
		if err == nil {
			return conn, nil
		}
	}
	return dial(ctx, "tcp", addresses[last].String())
}

// useProxy sends everything through proxy, which the user chose and the guard does not judge.
func (g guarded) useProxy(transport *http.Transport, proxy *url.URL) {
	transport.Proxy = http.ProxyURL(proxy)
	// This serves only an https proxy, whose certificate would otherwise be checked against the page's name.
	transport.DialTLSContext = func(ctx context.Context, protocol, address string) (net.Conn, error) {
		conn, err := transport.DialContext(ctx, protocol, address)
		if err != nil {
			return nil, err
		}
		return tls.Client(conn, &tls.Config{ServerName: proxy.Hostname(), RootCAs: g.roots}), nil
	}
}

// pinProxied makes request name a checked address to the proxy, whose own lookup could give another.
// A host that the user allowed needs no check, and goes by name.
func (g guarded) pinProxied(request *http.Request, proxy *url.URL, to target) error {
	if g.allows(to) {
		return nil
	}
	addresses, err := g.permitted(request.Context(), to)
	if _, failed := errors.AsType[*net.DNSError](err); failed {
		return fmt.Errorf("refused: %s cannot be resolved on this machine, "+
			"so its address cannot be checked before using the proxy; "+
			"to leave it to the proxy, the user can add it to web.allow_hosts", to.host)
	}
	if err != nil {
		return err
	}
	address := request.URL
	address.Host = addresses[0].String()
	if address.Scheme == "http" && strings.HasPrefix(proxy.Scheme, "http") {
		// Without Opaque, net/http builds the request line from the Host header.
		address.Opaque = "//" + address.Host + "/" + strings.TrimPrefix(address.EscapedPath(), "/")
	}
	return nil
}
