// Package fakellm is a scripted model service on loopback, for tests and benchmarks. It answers in
// whichever of the protocols a request's path belongs to.
package fakellm

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Bases maps each protocol, by its name in the config, to the path that its base_url ends in.
func Bases() map[string]string {
	return map[string]string{"openai": "/v1", "responses": "/v1", "anthropic": "/v1", "gemini": "/v1beta", "ollama": ""}
}

// Request is one that the server received.
type Request struct {
	Method string
	URL    string // the path and query
	Header http.Header
	Body   string
}

// Server gives its replies in order, and repeats the last.
type Server struct {
	URL string

	mu      sync.Mutex
	replies []Reply
	routes  map[string]Reply
	chats   []Request
	others  []Request
}

// New starts a Server that lasts as long as the test. It lists one model, "fake".
func New(t testing.TB, replies ...Reply) *Server {
	s := &Server{replies: replies, routes: map[string]Reply{}}
	s.Route("/models", Reply{Raw: `{"data":[{"id":"fake"}]}`})
	s.Route("/api/tags", Reply{Raw: `{"models":[{"name":"fake:latest"}]}`})
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// Script replaces the replies that are still to come.
func (s *Server) Script(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies = append(make([]Reply, len(s.chats)), replies...)
}

// Route sets the reply to requests whose path, or path and query, ends in suffix. The longest
// suffix wins. It is not for chat requests.
func (s *Server) Route(suffix string, reply Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routes[suffix] = reply
}

// Chats returns the chat requests so far.
func (s *Server) Chats() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.chats)
}

// Others returns the requests so far that were not for a chat.
func (s *Server) Others() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.others)
}

// AwaitChats returns once there have been count chat requests.
func (s *Server) AwaitChats(t testing.TB, count int) []Request {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		if chats := s.Chats(); len(chats) >= count {
			return chats
		}
	}
	t.Fatalf("got %d chat requests, want %d", len(s.Chats()), count)
	return nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	protocol := protocolOf(r.URL.Path)
	s.next(protocol, r.URL.Path, Request{r.Method, r.URL.RequestURI(), r.Header, string(body)}).send(w, r, protocol)
}

func (s *Server) next(protocol, path string, request Request) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if protocol != "" && len(s.replies) > 0 {
		s.chats = append(s.chats, request)
		return s.replies[min(len(s.chats), len(s.replies))-1]
	}
	s.others = append(s.others, request)
	reply := Reply{Status: http.StatusNotFound, Raw: "404 page not found"}
	matched := ""
	for suffix, routed := range s.routes {
		if len(suffix) > len(matched) && (strings.HasSuffix(path, suffix) || strings.HasSuffix(request.URL, suffix)) {
			reply, matched = routed, suffix
		}
	}
	return reply
}

func protocolOf(path string) string {
	for suffix, protocol := range map[string]string{
		"/completions": "openai", "/messages": "anthropic", ":streamGenerateContent": "gemini", "/api/chat": "ollama",
		"/responses": "responses",
	} {
		if strings.HasSuffix(path, suffix) {
			return protocol
		}
	}
	return ""
}
