package tools

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nacre/internal/tools/web"
	"nacre/internal/tools/web/service"
)

// dial connects over streamable HTTP, or else over the older transport of server-sent events.
func (s *server) dial(ctx context.Context, client *mcp.Client) (*mcp.ClientSession, error) {
	httpClient, err := s.httpClient()
	if err != nil {
		return nil, err
	}
	ctx, status := notingStatus(ctx)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: string(s.table.URL), HTTPClient: httpClient,
		DisableStandaloneSSE: len(s.roots()) == 0, // a request for them is all that nacre would take from that stream
	}, nil)
	if err == nil {
		return session, nil
	}
	switch refusal := status.Load(); refusal {
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("it refused to let nacre in (HTTP %d); mcp.%s.key_env or headers must give it a token",
			refusal, s.name)
	case http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed:
		session, olderErr := s.dialEvents(ctx, client, httpClient)
		if olderErr != nil {
			return nil, fmt.Errorf("no MCP server answers at mcp.%s.url (HTTP %d): %w; and over SSE: %w",
				s.name, refusal, err, olderErr)
		}
		return session, nil
	}
	return nil, err
}

func (s *server) dialEvents(
	ctx context.Context, client *mcp.Client, httpClient *http.Client,
) (*mcp.ClientSession, error) {
	// The stream ends with the context that opens it, so ctx may end it only while it is being opened.
	lasting, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, abort)()
	transport := &mcp.SSEClientTransport{Endpoint: string(s.table.URL), HTTPClient: httpClient}
	return client.Connect(lasting, transport, &mcp.ClientSessionOptions{ProtocolVersion: handshakeVersion})
}

func (s *server) httpClient() (*http.Client, error) {
	header, err := s.table.Headers.Fill(s.Config.Env)
	if err != nil {
		return nil, err
	}
	if s.table.KeyEnv != "" {
		key := s.Config.Env.Get(s.table.KeyEnv)
		if key == "" {
			return nil, fmt.Errorf("%s, which should hold its key, is not set", s.table.KeyEnv)
		}
		http.Header(header).Set("Authorization", "Bearer "+key)
	}
	client := web.Trusted(s.Config.Env.Get)
	client.Transport = serverTransport{next: client.Transport, address: s.address(), header: header}
	return client, nil
}

func (s *server) address() *url.URL {
	address, err := url.Parse(string(s.table.URL))
	if err != nil {
		return &url.URL{} // the transport reports it
	}
	return address
}

// serverTransport adds the table's headers to each request. It goes to no other host than the table's, although
// a server on the older transport can name any for its messages.
type serverTransport struct {
	next    http.RoundTripper
	address *url.URL
	header  http.Header
}

func (t serverTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !service.Same(t.address, request.URL) {
		return nil, fmt.Errorf("the server wants messages sent to %s, which is not its own address", request.URL.Host)
	}
	request = request.Clone(request.Context())
	maps.Copy(request.Header, t.header)
	response, err := t.next.RoundTrip(request)
	status, isNoted := request.Context().Value(statusKey{}).(*atomic.Int32)
	if err == nil && isNoted && request.Method == http.MethodPost {
		status.Store(int32(response.StatusCode))
	}
	return response, err
}

type statusKey struct{}

// notingStatus returns a context, and the status of the last POST made with it, which the SDK's errors leave out.
func notingStatus(ctx context.Context) (context.Context, *atomic.Int32) {
	status := &atomic.Int32{}
	return context.WithValue(ctx, statusKey{}, status), status
}
