package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"nacre/internal/problem"
)

// Unreachable is a failure to get any response from a service.
type Unreachable struct {
	Cause     string
	Transient bool // another attempt may work
}

func (u *Unreachable) Error() string { return u.Cause }

const (
	addressHint = "check the provider's address; `nacre doctor` shows where it is set"
	proxyHint   = "check HTTPS_PROXY and HTTP_PROXY, or add the host to NO_PROXY"
)

func unreachable(cause, hint string, transient bool) error {
	return problem.WithHint(&Unreachable{Cause: cause, Transient: transient}, hint)
}

// connectionError names what went wrong on the way to address, without repeating the whole URL,
// which may hold credentials.
func connectionError(address *url.URL, err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	operation, _ := errors.AsType[*net.OpError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	certificate, _ := errors.AsType[*tls.CertificateVerificationError](err)
	switch host := address.Host; {
	case problem.Hint(err) != "":
		return err
	case operation != nil && operation.Op == "proxyconnect":
		return unreachable(fmt.Sprintf("cannot connect to the proxy: %v", operation.Err), proxyHint, false)
	case certificate != nil:
		return unreachable(fmt.Sprintf("the TLS certificate of %s is not trusted: %v", host, certificate.Err),
			"if your network inspects TLS, add its root certificate to the system's store, or name it in SSL_CERT_FILE", false)
	case errors.Is(err, http.ErrSchemeMismatch):
		return unreachable(host+" speaks http, not https", addressHint, false)
	case lookup != nil:
		return unreachable(fmt.Sprintf("cannot find the host %s: %s", lookup.Name, lookup.Err),
			"check your network connection and the provider's address", !lookup.IsNotFound)
	case operation != nil && operation.Op == "dial" && IsLocal(address):
		return unreachable(fmt.Sprintf("cannot connect to %s: %v", host, operation.Err), "start the server, or "+addressHint, false)
	case operation != nil:
		err = operation.Err
	}
	return unreachable(fmt.Sprintf("the connection to %s failed: %v", address.Host, err), "check your network connection and try again", true)
}

func checkTunnel(_ context.Context, proxy *url.URL, _ *http.Request, response *http.Response) error {
	if response.StatusCode == http.StatusOK {
		return nil
	}
	return unreachable(fmt.Sprintf("the proxy %s refused the connection: %s", proxy.Host, response.Status), proxyHint, false)
}

// checkRedirect keeps the key and the conversation from following a redirect to anywhere else.
func checkRedirect(next *http.Request, via []*http.Request) error {
	const mostRedirects = 5
	first := via[0].URL
	if next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
		return unreachable(fmt.Sprintf("%s redirects to %s://%s, and nacre does not follow to another address", first.Host, next.URL.Scheme, next.URL.Host),
			"if you trust that address, make it the provider's base_url", false)
	}
	if len(via) > mostRedirects {
		return unreachable(first.Host+" redirects in a loop", addressHint, false)
	}
	return nil
}

// unexpectedBody explains a successful response that is not what the protocol sends.
func unexpectedBody(address *url.URL, contentType string, data []byte) error {
	if failure := parseError(data); failure.Message != "" {
		return failure
	}
	return problem.WithHint(fmt.Errorf("%s%s did not answer in the provider's protocol (it sent %q)", address.Host, address.Path, contentType), addressHint)
}
