package web

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func variables(pairs map[string]string) func(string) string {
	return func(name string) string { return pairs[name] }
}

func TestAProxyIsGivenTheCheckedAddress(t *testing.T) {
	// net/http's server replaces the Host header with the request line's, so this proxy reads bytes.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	want.NoError(t, err)
	defer func() { _ = listener.Close() }()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			head := make([]byte, 4096)
			count, _ := conn.Read(head)
			_, _ = fmt.Fprintf(conn, "HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\n%s", head[:count])
			_ = conn.Close()
		}
	}()
	n := serving(t, echo)
	n.Dial, n.Getenv = onlyDial(t, listener.Addr().String()), variables(map[string]string{"http_proxy": "http://me:pw@" + listener.Addr().String()})
	page, err := n.Fetch(t.Context(), "http://example.com/a%2Fb?c=d")
	want.NoError(t, err)
	want.Contains(t, page.Text, "GET http://"+publicIP+":80/a%2Fb?c=d HTTP/1.1\n", "Host: example.com\n", "Proxy-Authorization: Basic bWU6cHc=")
	want.Equal(t, page.URL, "http://example.com/a%2Fb?c=d")
}

func TestATunnelGoesToTheCheckedAddress(t *testing.T) {
	for name, start := range map[string]func(http.Handler) *httptest.Server{"http": httptest.NewServer, "https": httptest.NewTLSServer} {
		t.Run(name+" proxy", func(t *testing.T) {
			n := newInternet(t, httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = fmt.Fprintf(w, "%s %s %q", r.Host, r.TLS.ServerName, r.Header.Get("Proxy-Authorization"))
			})))
			asked := make(chan string, 1)
			proxy := start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				asked <- r.Method + " " + r.RequestURI + " " + r.Header.Get("Proxy-Authorization")
				if r.TLS != nil {
					want.Equal(t, r.TLS.ServerName, "")
				}
				tunnel(t, w, n.server.Listener.Addr().String())
			}))
			defer proxy.Close()
			n.Dial = onlyDial(t, proxy.Listener.Addr().String())
			n.Getenv = variables(map[string]string{"HTTPS_PROXY": strings.Replace(proxy.URL, "//", "//me:pw@", 1)})
			page, err := n.Fetch(t.Context(), "example.com/")
			want.NoError(t, err)
			want.Equal(t, <-asked, "CONNECT "+publicIP+":443 Basic bWU6cHc=")
			want.Equal(t, page.Text, `example.com example.com ""`)
		})
	}
}

func tunnel(t *testing.T, w http.ResponseWriter, address string) {
	far, err := net.Dial("tcp", address)
	if err != nil {
		t.Error(err)
		return
	}
	defer func() { _ = far.Close() }()
	near, _, _ := http.NewResponseController(w).Hijack()
	defer func() { _ = near.Close() }()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(far, near) }()
	_, _ = io.Copy(near, far)
}

func TestAProxyDoesNotLoseTheCheck(t *testing.T) {
	n := serving(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		echo(w, r)
	})
	n.names["inside.test"] = []string{"10.0.0.5"}
	n.Getenv = variables(map[string]string{"HTTP_PROXY": "10.0.0.1:3128", "HTTPS_PROXY": "me:secret@10.0.0.1:3128", "NO_PROXY": "other.test"})
	for address, reason := range want.Cases(t, map[string]string{
		"http://inside.test/":             "private",
		"https://10.0.0.1:3128/":          "private",
		redirectTo("http://inside.test/"): "private",
		"http://unknown.test/":            "cannot be resolved on this machine",
		"https://example.com/":            "the proxy 10.0.0.1:3128 refused the connection: 403",
	}) {
		_, err := n.Fetch(t.Context(), address)
		want.Error(t, err, reason)
		want.Lacks(t, err.Error(), "secret")
	}
	want.Equal(t, n.dials(), []string{"10.0.0.1:3128", "10.0.0.1:3128"})

	n.AllowHosts = []string{"unknown.test"}
	page, err := n.Fetch(t.Context(), "http://unknown.test/")
	want.NoError(t, err)
	want.Equal(t, page.Text, "unknown.test http://unknown.test/")

	_, err = n.Fetch(t.Context(), "http://other.test/")
	want.NoError(t, err)
	want.Equal(t, n.dials()[3], "203.0.113.8:80")
}
