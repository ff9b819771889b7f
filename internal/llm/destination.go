package llm

import (
	"cmp"
	"context"
	"strings"

	"nacre/internal/llm/ollama"
)

// Destination names where requests end up, or is empty if they stay on this machine. An Ollama
// server is asked each time, since `ollama cp` can give any name to a model that it passes on.
func (c *Client) Destination(ctx context.Context) string {
	var relayedTo string
	if server := c.possibleRelay(); server != nil {
		relayedTo = server.RemoteHost(ctx, c.Model)
	}
	if c.Local() {
		return relayedTo
	}
	return cmp.Or(relayedTo, c.Endpoint.Base.Hostname())
}

// possibleRelay returns a client for the provider's server if that could be an Ollama of the user's, or nil.
func (c *Client) possibleRelay() *ollama.Client {
	if c.Endpoint.Base.Hostname() == ollama.CloudHost {
		return nil
	}
	if server, isOllama := c.protocol.(*ollama.Client); isOllama {
		return server
	}
	if !strings.HasSuffix(c.Endpoint.Base.Path, "/v1") || !c.Local() {
		return nil
	}
	return c.asOllama()
}

// asOllama returns a native client for the provider's server, in case that is an Ollama. Ollama also
// speaks OpenAI's and Anthropic's protocols, under /v1.
func (c *Client) asOllama() *ollama.Client {
	root := *c.Endpoint.Base
	root.Path = strings.TrimSuffix(strings.TrimSuffix(root.Path, "/"), "/v1")
	endpoint := c.Endpoint
	endpoint.Base = &root
	return ollama.New(endpoint)
}
