package ollama

import (
	"context"
	"slices"

	"nacre/internal/llm/wire"
)

// LacksVision reports whether the server says that model cannot see. Ollama does not refuse an image
// for such a model: it drops the image and answers all the same.
func (c *Client) LacksVision(ctx context.Context, model string) bool {
	shown, err := c.show(ctx, model)
	return err == nil && textOnly(shown.Capabilities)
}

// textOnly reports whether capabilities rule out vision. An empty list does not, since older servers give none.
func textOnly(capabilities []string) bool {
	return len(capabilities) > 0 && !slices.Contains(capabilities, "vision")
}

// Serves reports whether the server is an Ollama. Others imitate its description of a model, but use
// other words for what the model can do.
func (c *Client) Serves(ctx context.Context) bool {
	answer, err := wire.Fetch[struct {
		Version string `json:"version"`
	}](ctx, c.conn, c.conn.URL("api/version", nil), nil)
	return err == nil && answer.Version != ""
}
