// Package network holds what every HTTP client of nacre has in common: the choice of a proxy, the
// transport's settings, and plain words for a failed connection.
package network

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// Proxies finds the proxy for an address, or nil to go direct. A nil Proxies has none.
type Proxies func(*url.URL) (*url.URL, error)

// ProxiesFrom reads HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY, in either case. getenv may be nil.
func ProxiesFrom(getenv func(string) string) Proxies {
	if getenv == nil {
		return nil
	}
	get := func(name string) string { return cmp.Or(getenv(name), getenv(strings.ToLower(name))) }
	config := httpproxy.Config{
		HTTPProxy:  cmp.Or(get("HTTP_PROXY"), get("ALL_PROXY")),
		HTTPSProxy: cmp.Or(get("HTTPS_PROXY"), get("ALL_PROXY")),
		NoProxy:    get("NO_PROXY"),
	}
	return config.ProxyFunc()
}

// For returns the proxy for address. This machine is always reached directly.
func (p Proxies) For(address *url.URL) (*url.URL, error) {
	if p == nil || IsLocal(address) {
		return nil, nil
	}
	return p(address)
}

// IsLocal reports whether address is on this machine.
func IsLocal(address *url.URL) bool {
	host := strings.ToLower(address.Hostname())
	ip := net.ParseIP(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// NewTransport returns a transport whose errors [Diagnose] can explain.
func NewTransport(proxies Proxies, roots Roots) *http.Transport {
	transport := &http.Transport{
		TLSClientConfig:        &tls.Config{},
		OnProxyConnectResponse: checkTunnel,
		DialContext:            (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
		TLSHandshakeTimeout:    15 * time.Second,
		IdleConnTimeout:        90 * time.Second,
		ForceAttemptHTTP2:      true,
	}
	trust := sync.OnceValue(func() (err error) {
		transport.TLSClientConfig.RootCAs, err = roots()
		return err
	})
	// This hook runs before each connection is made, and so can put off reading the certificates until one needs them.
	transport.Proxy = func(request *http.Request) (*url.URL, error) {
		proxy, err := proxies.For(request.URL)
		usesTLS := request.URL.Scheme == "https" || (proxy != nil && proxy.Scheme == "https")
		if err == nil && usesTLS && roots != nil {
			err = trust()
		}
		return proxy, err
	}
	return transport
}

// Pause waits before another request, or until ctx ends.
func Pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// RetryAfter returns how long a response asks its client to wait, or 0.
func RetryAfter(header http.Header) time.Duration {
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return wait
	}
	value := header.Get("Retry-After")
	if wait, err := time.ParseDuration(value + "s"); err == nil {
		return wait
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}
