// Package wire is what the protocols share: the request they translate, the reply they fill
// in, and the HTTP, framing and errors in between.
package wire

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/network"
	"nacre/internal/config"
	"nacre/internal/message"
)

// Protocol is one way of talking to a service. An implementation serves one Endpoint.
type Protocol interface {
	// Chat makes one attempt at request and pours the response into reply. It returns ErrCut
	// if the stream stopped without an end mark, which reply.Finished excuses.
	Chat(ctx context.Context, request Request, reply *Collector) error
	// Models returns every model that the service lists, from all pages.
	Models(ctx context.Context) ([]Model, error)
	// Connection returns the Conn that Chat and Models use.
	Connection() *Conn
}

// Endpoint is where a provider is and how to be let in.
type Endpoint struct {
	Provider string // the name that the user knows it by
	Base     *url.URL
	ChatURL  *url.URL // replaces the protocol's own chat path when not nil
	Key      string   // empty for a keyless server
	Bearer   bool     // send Key as a bearer token even where the protocol has its own header

	Header    http.Header    // goes over the protocol's own
	ExtraBody jsontext.Value // an object to merge into each chat request, or nil

	Window    int    // the context window in tokens that the user set, or 0
	KeepAlive string // how long Ollama keeps the model loaded, or "" for its default

	Silence time.Duration // the longest wait for the next byte; 0 for no limit
	Proxy   network.Proxies
	Roots   network.Roots
}

// URL returns the address of path under the base, with query added to any that the base has.
func (e Endpoint) URL(path string, query url.Values) *url.URL {
	address := *e.Base
	address.Path = strings.TrimSuffix(address.Path, "/") + "/" + path
	address.RawPath = ""
	if len(query) > 0 {
		address.RawQuery = strings.TrimPrefix(address.RawQuery+"&"+query.Encode(), "&")
	}
	return &address
}

// Request is a conversation for a model to continue.
type Request struct {
	Model    string
	System   string
	Messages []message.Message
	Tools    []message.ToolSpec
	Schema   jsontext.Value // what the answer must match, or nil
	config.Sampling
}

// TextSize returns the number of bytes of text that the model must read.
func (r Request) TextSize() int {
	size := len(r.System) + message.TextSize(r.Messages)
	for _, tool := range r.Tools {
		size += len(tool.Description) + len(tool.Parameters)
	}
	return size
}

// Model is an entry of a service's list. A zero field means that the service did not say.
type Model struct {
	ID        string `json:"id"`
	Chat      bool   `json:"chat"` // false for embedding, speech and image models, and retired ones
	Window    int    `json:"context_window,omitzero"`
	Price     *Price `json:"price,omitzero"`
	Tools     bool   `json:"tools,omitzero"`
	Vision    bool   `json:"vision,omitzero"`
	TextOnly  bool   `json:"text_only,omitzero"` // the service says that it has no vision
	Reasoning bool   `json:"reasoning,omitzero"`
	Cloud     bool   `json:"cloud,omitzero"` // listed by a local server, but run elsewhere
}

// Price is in US dollars for a million tokens.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
}

// MaxPages stops a model list whose pages never end.
const MaxPages = 100

// NamedForChat guesses from an id alone whether a model can chat, for lists that do not say.
func NamedForChat(id string) bool {
	return !containsAny(strings.ToLower(id), "embed", "rerank", "whisper", "transcribe", "tts", "realtime",
		"moderation", "prompt-guard", "dall-e", "-image", "sora-", "bge-", "minilm")
}

func containsAny(text string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}
