package wire

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"nacre/internal/base/hint"
	"nacre/internal/base/network"
	"nacre/internal/base/problem"
)

// Unreachable is a failure to get any response from a service.
type Unreachable struct {
	Cause     string
	Transient bool // another attempt may work
}

func (u *Unreachable) Error() string { return u.Cause }

// checkAddress is the hint for an address at which something other than the provider answers.
func checkAddress() hint.Hint {
	return hint.Text("check the provider's address").And(hint.Format("%s shows where it is set", hint.Diagnose{}))
}

func unreachable(cause string, advice hint.Hint, transient bool) error {
	return problem.WithHint(&Unreachable{Cause: cause, Transient: transient}, advice)
}

// connectionError names what went wrong on the way to address, and what to do about it.
func connectionError(address *url.URL, err error) error {
	if _, refusedRedirect := errors.AsType[*Unreachable](err); refusedRedirect {
		return network.WithoutURL(err)
	}
	failure := network.Diagnose(address, err)
	advice := hint.Text("check your network connection and try again")
	switch failure.Fault {
	case network.BadProxy:
		advice = hint.Text("check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY, or add the host to NO_PROXY")
	case network.Untrusted:
		advice = hint.Text("if your network inspects TLS, add its root certificate to the system's store, " +
			"or name it in SSL_CERT_FILE")
	case network.NotTLS:
		advice = checkAddress()
	case network.NoSuchHost, network.NoLookup:
		advice = hint.Text("check your network connection and the provider's address")
	case network.NotListening:
		advice = hint.Format("start the server, or %s", checkAddress())
	}
	return unreachable(failure.Cause, advice, failure.Fault == network.Broken || failure.Fault == network.NoLookup)
}

// checkRedirect keeps the key and the conversation from following a redirect to anywhere else.
func checkRedirect(next *http.Request, via []*http.Request) error {
	const mostRedirects = 5
	first := via[0].URL
	if next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
		cause := fmt.Sprintf("%s redirects to %s://%s, and nacre does not follow to another address",
			first.Host, next.URL.Scheme, next.URL.Host)
		return unreachable(cause, hint.Text("if you trust that address, make it the provider's base_url"), false)
	}
	if len(via) > mostRedirects {
		return unreachable(first.Host+" redirects in a loop", checkAddress(), false)
	}
	return nil
}

// unexpectedBody explains a successful response that is not what the protocol sends.
func unexpectedBody(address *url.URL, contentType string, data []byte) error {
	if failure := parseError(data); failure.Message != "" {
		return failure
	}
	err := fmt.Errorf("%s%s did not answer in the provider's protocol (it sent %q)",
		address.Host, address.Path, contentType)
	return problem.WithHint(err, checkAddress())
}
