// Package anthropic speaks Anthropic's Messages protocol.
package anthropic

import (
	"context"
	"net/http"
	"net/url"

	"nacre/internal/llm/wire"
)

// Client is a wire.Protocol.
type Client struct{ conn *wire.Conn }

// New returns a Client for endpoint.
func New(endpoint wire.Endpoint) *Client {
	return &Client{wire.NewConn(endpoint, "X-Api-Key", http.Header{"Anthropic-Version": {"2023-06-01"}})}
}

type capability struct {
	Supported bool `json:"supported"`
}

type modelPage struct {
	Data []struct {
		ID           string `json:"id"`
		Window       int    `json:"max_input_tokens"`
		Capabilities struct {
			Images   capability `json:"image_input"`
			Thinking capability `json:"thinking"`
		} `json:"capabilities"`
	} `json:"data"`
	HasMore bool   `json:"has_more"`
	LastID  string `json:"last_id"`
}

// Models implements wire.Protocol.
func (c *Client) Models(ctx context.Context) ([]wire.Model, error) {
	var models []wire.Model
	query := url.Values{"limit": {"1000"}}
	for range wire.MaxPages {
		page, err := wire.Fetch[modelPage](ctx, c.conn, c.conn.URL("models", query), nil)
		if err != nil {
			return nil, err
		}
		for _, listed := range page.Data {
			models = append(models, wire.Model{
				ID:        listed.ID,
				Chat:      true,
				Window:    listed.Window,
				Tools:     parseModel(listed.ID).family != "",
				Vision:    listed.Capabilities.Images.Supported,
				Reasoning: listed.Capabilities.Thinking.Supported,
			})
		}
		if !page.HasMore || page.LastID == query.Get("after_id") {
			break
		}
		query.Set("after_id", page.LastID)
	}
	return models, nil
}

// Connection implements wire.Protocol.
func (c *Client) Connection() *wire.Conn { return c.conn }
