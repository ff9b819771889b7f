// Package openai speaks Chat Completions, to OpenAI and to the many services that imitate it.
package openai

import "nacre/internal/llm/wire"

// Dialect is how one service differs from the plain protocol. The zero value suits a self-hosted
// server such as llama.cpp or vLLM.
type Dialect struct {
	Effort         EffortStyle
	NewCapName     bool // it wants max_completion_tokens rather than max_tokens
	DefaultCap     int  // sent when the user set no cap, because the service's own is too small
	UsageUnasked   bool // it reports usage without stream_options
	CachesClaude   bool // it passes cache_control on to Claude models
	NoSchemas      bool // it can be asked for a JSON object, but not given a schema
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
)

// Client is a wire.Protocol.
type Client struct {
	conn    *wire.Conn
	dialect Dialect
}

// New returns a Client for endpoint.
func New(endpoint wire.Endpoint, dialect Dialect) *Client {
	return &Client{conn: wire.NewConn(endpoint, "", nil), dialect: dialect}
}

// Connection implements wire.Protocol.
func (c *Client) Connection() *wire.Conn { return c.conn }
