// Package gemini speaks the native protocol of Google's Gemini API.
package gemini

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"nacre/internal/llm/wire"
)

// Client is a wire.Protocol.
type Client struct{ conn *wire.Conn }

// New returns a Client for endpoint.
func New(endpoint wire.Endpoint) *Client {
	return &Client{wire.NewConn(endpoint, "X-Goog-Api-Key", nil)}
}

type modelPage struct {
	Models []struct {
		Name     string   `json:"name"`
		Window   int      `json:"inputTokenLimit"`
		Methods  []string `json:"supportedGenerationMethods"`
		Thinking bool     `json:"thinking"`
	} `json:"models"`
	Next string `json:"nextPageToken"`
}

// Models implements wire.Protocol.
func (c *Client) Models(ctx context.Context) ([]wire.Model, error) {
	var models []wire.Model
	query := url.Values{"pageSize": {"1000"}}
	for range wire.MaxPages {
		page, err := wire.Fetch[modelPage](ctx, c.conn, c.conn.URL("models", query), nil)
		if err != nil {
			return nil, err
		}
		for _, listed := range page.Models {
			id := strings.TrimPrefix(listed.Name, "models/")
			models = append(models, wire.Model{
				ID:        id,
				Chat:      slices.Contains(listed.Methods, "generateContent") && wire.NamedForChat(id),
				Window:    listed.Window,
				Reasoning: listed.Thinking,
			})
		}
		if page.Next == "" || page.Next == query.Get("pageToken") {
			break
		}
		query.Set("pageToken", page.Next)
	}
	return models, nil
}

// Connection implements wire.Protocol.
func (c *Client) Connection() *wire.Conn { return c.conn }
