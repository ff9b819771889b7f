package fakellm

import (
	"net"
	"testing"

	"nacre/internal/testkit/want"
)

// DeadURL returns an address on loopback that refuses connections for as long as the test lasts. The port
// of a server that is merely closed may go to the next one, so an open connection holds on to it.
func DeadURL(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	want.NoError(t, err)
	caller, err := net.Dial("tcp", listener.Addr().String())
	want.NoError(t, err)
	holder, err := listener.Accept()
	want.NoError(t, err)
	t.Cleanup(func() { _, _ = caller.Close(), holder.Close() })
	want.NoError(t, listener.Close())
	return "http://" + listener.Addr().String()
}
