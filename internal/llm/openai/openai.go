// Package openai speaks OpenAI's two protocols, Chat Completions and Responses, to OpenAI and to the many
// services that imitate it.
package openai

import (
	"sync"

	"nacre/internal/llm/wire"
)

// Dialect is how one service differs from plain Chat Completions. The zero value suits a self-hosted
// server such as llama.cpp or vLLM.
type Dialect struct {
	Effort         EffortStyle
	NewCapName     bool // it wants max_completion_tokens rather than max_tokens
	DefaultCap     int  // sent when the user set no cap, because the service's own is too small
	UsageUnasked   bool // it reports usage without stream_options
	CachesClaude   bool // it passes cache_control on to Claude models
	NoSchemas      bool // it can be asked for a JSON object, but not given a schema
	AllReasoning   bool // where tools are used, every reply must go back with its reasoning_content
	Mistral        bool // it has Mistral's name for the seed, and its rules for a history
	SearchesModels bool // its model list is Cloudflare's
}

// EffortStyle is how a service is told how hard to think.
type EffortStyle int

// The styles.
const (
	TemplateSwitch EffortStyle = iota // chat_template_kwargs, and reasoning_effort for a level
	EffortField                       // reasoning_effort alone
	EffortFieldGPT                    // the same, where tools need it to be "none"
	EffortObject                      // reasoning.effort
	EnabledObject                     // reasoning.enabled, and reasoning_effort for a level
	ThinkingObject                    // thinking.type, and reasoning_effort for a level
)

// API says which of the two protocols a client speaks.
type API int

// The choices. Those that only prefer Responses are for an address that may not serve it.
const (
	ChatCompletions API = iota
	Responses
	ResponsesFirst
	ResponsesFirstForGPT // for the models that need it to reason and call tools
)

// Client is a wire.Protocol.
type Client struct {
	conn    *wire.Conn
	api     API
	dialect Dialect
	closed  sync.Map // each modelRoute that has been turned down
}

// New returns a Client for endpoint.
func New(endpoint wire.Endpoint, api API, dialect Dialect) *Client {
	return &Client{conn: wire.NewConn(endpoint, "", nil), api: api, dialect: dialect}
}

// Connection implements wire.Protocol.
func (c *Client) Connection() *wire.Conn { return c.conn }
