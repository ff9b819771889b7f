package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nacre/internal/config"
	"nacre/internal/sh/proc"
	"nacre/internal/tools/web"
)

// server is the connection to one MCP server.
type server struct {
	*Launcher
	name  string
	table config.Server

	mu         sync.Mutex
	session    *mcp.ClientSession // nil unless it is up
	complaints *proc.Capture
}

// connect starts the server, or starts it again if it has ended.
func (s *server) connect(ctx context.Context) (*mcp.ClientSession, error) {
	session, err := s.openSession(ctx)
	if err != nil {
		return nil, s.explain(ctx, err)
	}
	return session, nil
}

func (s *server) openSession(ctx context.Context) (*mcp.ClientSession, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil {
		return s.session, nil
	}
	s.complaints = &proc.Capture{}
	transport, err := s.transport()
	if err != nil {
		return nil, err
	}
	nacre := &mcp.Implementation{Name: "nacre", Version: s.Version}
	client := mcp.NewClient(nacre, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	session, err := client.Connect(ctx, transport, nil)
	if err != nil {
		return nil, err
	}
	s.session = session
	go func() {
		_ = session.Wait() // a call that it cuts off reports the cause
		s.mu.Lock()
		defer s.mu.Unlock()
		s.session = nil
	}()
	return session, nil
}

func (s *server) transport() (mcp.Transport, error) {
	if s.table.URL == "" {
		variables := config.Variables{}
		if s.table.KeyEnv != "" {
			variables[s.table.KeyEnv] = "${" + s.table.KeyEnv + "}"
		}
		maps.Copy(variables, s.table.Env)
		return startChild(s.command(s.table.Program, variables), s.complaints)
	}
	client := web.Trusted(s.Config.Env.Get)
	if s.table.KeyEnv != "" {
		key := s.Config.Env.Get(s.table.KeyEnv)
		if key == "" {
			return nil, fmt.Errorf("%s, which should hold its key, is not set", s.table.KeyEnv)
		}
		client.Transport = bearer{client.Transport, key}
	}
	return &mcp.StreamableClientTransport{
		Endpoint: string(s.table.URL), HTTPClient: client, DisableStandaloneSSE: true, MaxRetries: -1,
	}, nil
}

// bearer adds a key to each request of a client that follows no redirect to another host.
type bearer struct {
	next http.RoundTripper
	key  string
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+b.key)
	return b.next.RoundTrip(request)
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
	session := s.session
	s.mu.Unlock()
	if session != nil {
		_ = session.Close() // nothing more can be done about one that will not stop
	}
}
