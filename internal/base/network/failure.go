package network

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
)

// Fault is the kind of a [Failure].
type Fault int

// The faults that call for different advice.
const (
	Broken       Fault = iota // any other
	BadProxy                  // the proxy is down or refuses
	Untrusted                 // the certificate does not verify
	NotTLS                    // the server speaks plain http
	NoSuchHost                // the name does not exist
	NoLookup                  // the name could not be looked up
	NotListening              // nothing answers at an address on this machine
)

// Failure is the reason why a request got no response.
type Failure struct {
	Fault Fault
	Cause string
}

func (f *Failure) Error() string { return f.Cause }

func failure(fault Fault, format string, args ...any) *Failure {
	return &Failure{fault, fmt.Sprintf(format, args...)}
}

// WithoutURL removes the URL that [http.Client] puts in its errors, which may hold credentials.
func WithoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}

// Diagnose names what went wrong on the way to address, and repeats no more of it than the host.
func Diagnose(address *url.URL, err error) *Failure {
	err = WithoutURL(err)
	known, _ := errors.AsType[*Failure](err)
	operation, _ := errors.AsType[*net.OpError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	certificate, _ := errors.AsType[*tls.CertificateVerificationError](err)
	switch host := address.Host; {
	case known != nil:
		return known
	case operation != nil && operation.Op == "proxyconnect":
		return failure(BadProxy, "cannot connect to the proxy: %v", operation.Err)
	case certificate != nil:
		return failure(Untrusted, "the TLS certificate of %s is not trusted: %v", host, certificate.Err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return failure(NotTLS, "%s speaks http, not https", host)
	case lookup != nil:
		fault := NoLookup
		if lookup.IsNotFound {
			fault = NoSuchHost
		}
		return failure(fault, "cannot find the host %s: %s", lookup.Name, lookup.Err)
	case operation != nil && operation.Op == "dial" && IsLocal(address):
		return failure(NotListening, "cannot connect to %s: %v", host, operation.Err)
	case operation != nil:
		err = operation.Err
	}
	return failure(Broken, "the connection to %s failed: %v", address.Host, err)
}

func checkTunnel(_ context.Context, proxy *url.URL, _ *http.Request, response *http.Response) error {
	if response.StatusCode == http.StatusOK {
		return nil
	}
	return failure(BadProxy, "the proxy %s refused the connection: %s", proxy.Host, response.Status)
}
