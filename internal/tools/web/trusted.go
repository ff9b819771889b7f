package web

import (
	"fmt"
	"net/http"

	"nacre/internal/base/network"
	"nacre/internal/tools/web/service"
)

// Trusted returns a client for addresses that the user configured. It has no guard, so it follows no
// redirect to another host or port: the user did not choose that one, and it must not see a key.
// getenv gives the proxy variables, and may be nil.
func Trusted(getenv func(string) string) *http.Client {
	return &http.Client{
		Transport: network.NewTransport(network.ProxiesFrom(getenv), network.RootsFrom(getenv)),
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if from := via[len(via)-1].URL; !service.Same(from, next.URL) {
				return fmt.Errorf("%s redirects to %s://%s, and nacre does not follow to another address",
					from.Host, next.URL.Scheme, next.URL.Host)
			}
			return checkRedirect(next, via)
		},
	}
}
