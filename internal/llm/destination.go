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
	// Ollama also speaks OpenAI's and Anthropic's protocols, under /v1.
	root, underV1 := strings.CutSuffix(c.Endpoint.Base.Path, "/v1")
	if !underV1 || !c.Local() {
		return nil
	}
	endpoint := c.Endpoint
	endpoint.Base = new(*endpoint.Base)
	endpoint.Base.Path = root
	return ollama.New(endpoint)
}
