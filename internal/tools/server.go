package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nacre/internal/config"
	"nacre/internal/sh/proc"
)

// handshakeVersion is the last version of the protocol in which a session begins with initialize.
const handshakeVersion = "2025-11-25"

// server is one MCP server of the config.
type server struct {
	*Launcher
	name  string
	table config.Server

	isListed bool
	offered  []Tool

	mu         sync.Mutex
	connection *connection // nil unless it is up
	complaints *proc.Capture
}

// connection is a session with a server, and what the server offered at its start.
type connection struct {
	*mcp.ClientSession
	list toolList
}

// connect starts the server, or starts it again if it has ended.
func (s *server) connect(ctx context.Context) (*connection, error) {
	connected, err := s.open(ctx)
	if err != nil {
		return nil, s.explain(ctx, err)
	}
	return connected, nil
}

func (s *server) open(ctx context.Context) (*connection, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.connection != nil {
		return s.connection, nil
	}
	var askedForRoots atomic.Bool
	begin := s.start
	if s.table.URL != "" {
		begin = s.dial
	}
	s.complaints = &proc.Capture{}
	session, err := begin(ctx, s.client(&askedForRoots))
	if err != nil {
		return nil, err
	}
	// Only a session that has seen the list knows which arguments must also go as headers.
	list, err := fetchList(ctx, session)
	if err != nil {
		_ = session.Close() // the first fault is the one to report
		return nil, err
	}
	s.memo().Keep(list)
	if askedForRoots.Load() {
		letRootsSettle(ctx, session)
	}
	connected := &connection{session, list}
	s.connection = connected
	go func() {
		_ = session.Wait() // a call that it cuts off reports the cause
		s.forget(connected)
	}()
	return connected, nil
}

func (s *server) forget(ended *connection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.connection == ended {
		s.connection = nil
	}
}

// start runs the server's program. It tries the handshake first, since a server that wants none refuses it at
// once, while an older one may meet the newer protocol's probe with silence, or by exiting.
func (s *server) start(ctx context.Context, client *mcp.Client) (*mcp.ClientSession, error) {
	variables := config.Variables{}
	if s.table.KeyEnv != "" {
		variables[s.table.KeyEnv] = "${" + s.table.KeyEnv + "}"
	}
	maps.Copy(variables, s.table.Env)
	const newestVersion = ""
	var refusal error
	for _, version := range []string{handshakeVersion, newestVersion} {
		started, err := startChild(s.command(s.programInProject(), variables), s.complaints)
		if err != nil {
			return nil, err
		}
		session, err := client.Connect(ctx, started.transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
		if err == nil || ctx.Err() != nil {
			return session, err
		}
		if !started.spoke.Load() {
			return nil, started.explainSilence(err)
		}
		refusal = cmp.Or(refusal, err)
	}
	return nil, refusal
}

// explain adds what the server last printed that was not a message.
func (s *server) explain(ctx context.Context, err error) error {
	const longest = 300
	s.mu.Lock()
	defer s.mu.Unlock()
	err = cmp.Or(context.Cause(ctx), err)
	if _, query, _ := strings.Cut(string(s.table.URL), "?"); query != "" { // it may hold a key
		err = errors.New(strings.ReplaceAll(err.Error(), "?"+query, ""))
	}
	if said := s.complaints.Excerpt(longest, s.Masker.Outgoing); said != "" {
		return fmt.Errorf("%w; the server said: %s", err, said)
	}
	return err
}

func (s *server) close() {
	s.mu.Lock()
	connected := s.connection
	s.connection = nil
	s.mu.Unlock()
	if connected != nil {
		_ = connected.Close() // nothing more can be done about one that will not stop
	}
}
