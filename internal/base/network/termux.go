package network

import (
	"context"
	"fmt"
	"net"
	"os"
	"strings"
	"sync/atomic"
)

// Dial is the form of [net.Dialer.DialContext].
type Dial = func(ctx context.Context, network, address string) (net.Conn, error)

// NameServersIn returns a Dial for a [net.Resolver] that goes to each server in the file at path by
// turns. Android has no /etc/resolv.conf, and Termux keeps its own elsewhere.
func NameServersIn(path string, dial Dial) Dial {
	var turn atomic.Uint32
	return func(ctx context.Context, network, _ string) (net.Conn, error) {
		text, _ := os.ReadFile(path)
		var servers []string
		for line := range strings.Lines(string(text)) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "nameserver" {
				servers = append(servers, net.JoinHostPort(words[1], "53"))
			}
		}
		if servers == nil {
			return nil, fmt.Errorf("%s names no nameserver; `pkg install resolv-conf` provides it", path)
		}
		return dial(ctx, network, servers[int(turn.Add(1)-1)%len(servers)])
	}
}
