package network

import (
	"crypto/x509"
	"os"
	"sync"
)

// Roots returns the certificates to trust. A nil Roots trusts the system's.
type Roots func() (*x509.CertPool, error)

// RootsFrom adds those in the file that SSL_CERT_FILE names, which is read when it is first needed. Go itself
// reads the variable only from the process's own environment. getenv may be nil.
func RootsFrom(getenv func(string) string) Roots {
	const variable = "SSL_CERT_FILE"
	if getenv == nil || getenv(variable) == "" || getenv(variable) == os.Getenv(variable) {
		return nil
	}
	return sync.OnceValues(func() (*x509.CertPool, error) {
		certificates, err := os.ReadFile(getenv(variable))
		if err != nil {
			return nil, failure(Untrusted, "cannot read %s: %v", variable, err)
		}
		pool, err := x509.SystemCertPool()
		if err != nil {
			pool = x509.NewCertPool()
		}
		if !pool.AppendCertsFromPEM(certificates) {
			return nil, failure(Untrusted, "%s names %s, which has no PEM certificate", variable, getenv(variable))
		}
		return pool, nil
	})
}
