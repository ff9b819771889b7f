package llm

import (
	"context"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"nacre/internal/message"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// oneOfEach names a service for each protocol.
var oneOfEach = []string{"openai", "responses", "anthropic", "gemini", "ollama"}

// rig is a client of a built-in service, pointed at a test's server, that never really sleeps.
type rig struct {
	*Client
	t      *testing.T
	server *fakellm.Server
	waits  []time.Duration

	shown   map[message.Kind]string
	mu      sync.Mutex
	notices []string
}

func newRig(t *testing.T, service string, replies ...fakellm.Reply) *rig {
	server := fakellm.New(t, replies...)
	r := rigAt(t, service, server.URL)
	r.server = server
	return r
}

func rigAt(t *testing.T, name, address string, adjust ...func(*Endpoint)) *rig {
	service, builtIn := FindService(name)
	if !builtIn || name == OpenAI {
		service.Protocol = OpenAI
	}
	if name == Responses {
		service.Protocol = Responses
	}
	if service.Protocol != Ollama {
		address += "/ai/v1"
	}
	base, err := url.Parse(address)
	want.NoError(t, err)
	endpoint := Endpoint{Provider: name, Base: base, Key: "test-key"}
	for _, change := range adjust {
		change(&endpoint)
	}
	r := &rig{t: t, Client: New(Options{Endpoint: endpoint, Protocol: service.Protocol, Dialect: service.Dialect, Retries: 3})}
	r.Model = "fake"
	r.sleep = func(_ context.Context, wait time.Duration) error {
		r.waits = append(r.waits, wait)
		return nil
	}
	return r
}

func (r *rig) ask() (message.Reply, error) {
	return r.send(Prompt{Messages: []message.Message{message.FromUser("hi")}})
}

func (r *rig) send(prompt Prompt) (message.Reply, error) {
	r.shown = map[message.Kind]string{}
	return r.Stream(r.t.Context(), prompt, func(part message.Part) error {
		r.shown[part.Kind] += part.Text
		return nil
	}, func(notice string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.notices = append(r.notices, notice)
	})
}

// body sends prompt, which must succeed, and returns the last request that it took.
func (r *rig) body(prompt Prompt) string {
	r.t.Helper()
	if prompt.Messages == nil {
		prompt.Messages = []message.Message{message.FromUser("hi")}
	}
	_, err := r.send(prompt)
	want.NoError(r.t, err)
	chats := r.server.Chats()
	return chats[len(chats)-1].Body
}

func (r *rig) said() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.notices, "\n")
}

var (
	hello     = fakellm.Reply{Text: "hello"}
	clockTool = []message.ToolSpec{{Name: "clock", Description: "Tells the time.", Parameters: []byte(`{"type":"object"}`)}}
)
