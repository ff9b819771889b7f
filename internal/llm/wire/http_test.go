package wire

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"

	"nacre/internal/testkit/want"
)

func TestAConnectionIsOpenedEarlyAndReused(t *testing.T) {
	var connections, requests atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, `"`+r.Proto+`"`)
	}))
	opened := make(chan struct{}, 9)
	server.EnableHTTP2, server.Config.ConnState = true, func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
			opened <- struct{}{}
		}
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	base, err := url.Parse(server.URL)
	want.NoError(t, err)
	conn := NewConn(Endpoint{Base: base}, "", nil)
	transport := conn.client.Transport.(*http.Transport)
	transport.TLSClientConfig = server.Client().Transport.(*http.Transport).TLSClientConfig
	transport.MaxConnsPerHost = 1 // so that a request waits for the handshake, instead of racing it

	conn.Open(t.Context())
	<-opened
	for range 2 {
		protocol, err := Fetch[string](t.Context(), conn, base, nil)
		want.NoError(t, err)
		want.Equal(t, protocol, "HTTP/2.0")
		conn.Open(t.Context())
	}
	want.Equal(t, [2]int32{connections.Load(), requests.Load()}, [2]int32{1, 2})
}
