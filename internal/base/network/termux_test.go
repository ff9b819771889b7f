package network

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"nacre/internal/testkit/want"
)

func TestLookupsGoToTheServersInTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "resolv.conf")
	var asked sync.Map
	resolver := net.Resolver{PreferGo: true, Dial: NameServersIn(path, func(_ context.Context, _, address string) (net.Conn, error) {
		asked.Store(address, true)
		return nil, errors.New("not dialled")
	})}
	_, err := resolver.LookupHost(t.Context(), "service.example.")
	want.Error(t, err, "names no nameserver")

	want.NoError(t, os.WriteFile(path, []byte("# nameserver 192.0.2.9\nnameserver 192.0.2.1\r\nnameserver 2001:db8::1\n"), 0o600))
	_, err = resolver.LookupHost(t.Context(), "service.example.")
	want.Error(t, err, "not dialled")
	for address, expected := range want.Cases(t, map[string]bool{"192.0.2.1:53": true, "[2001:db8::1]:53": true, "192.0.2.9:53": false}) {
		_, was := asked.Load(address)
		want.Equal(t, was, expected)
	}
}
