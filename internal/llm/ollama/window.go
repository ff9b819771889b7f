package ollama

import (
	"context"
	"math/bits"

	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

// Left to itself, Ollama uses a window of as little as 4,096 tokens and silently drops what does
// not fit. So each request names a window large enough, and asks for an error rather than a cut.
// A change of window reloads the model, so it moves in doublings and never shrinks.
const (
	leastWindow = 8192
	replyRoom   = 4096
)

// window returns the num_ctx for request, at least floor if the model allows, or 0 where the
// service already uses the whole of the model's window.
func (c *Client) window(ctx context.Context, request wire.Request, floor int) (int, error) {
	if c.conn.Window > 0 || c.conn.Base.Hostname() == CloudHost || namedForCloud(request.Model) {
		return c.conn.Window, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	window, known := c.windows[request.Model]
	if !known {
		window = max(leastWindow, c.presentWindow(ctx, request.Model))
	}
	input := message.EstimateTokens(request.System, request.Tools, request.Messages)
	output := max(replyRoom, request.MaxTokens)
	if needed := max(floor, input+output); needed > window {
		window = 1 << bits.Len(uint(needed-1))
		// If the limit cannot be learnt, the server still holds the window to it.
		shown, _ := c.show(ctx, request.Model)
		if limit := shown.largestWindow(); limit > 0 {
			if err := wire.CheckWindow(request, limit); err != nil {
				return 0, err
			}
			window = min(window, limit)
		}
	}
	c.windows[request.Model] = window
	return window, nil
}

// presentWindow returns the window that model is already loaded with, or else the one in its Modelfile, or 0.
// A request's own num_ctx would beat either.
func (c *Client) presentWindow(ctx context.Context, model string) int {
	running, _ := wire.Fetch[modelList](ctx, c.conn, c.conn.URL("api/ps", nil), nil) // only saves a reload
	for _, loaded := range running.Models {
		if loaded.Name == model || loaded.Name == model+":latest" {
			return loaded.LoadedWindow
		}
	}
	shown, _ := c.show(ctx, model)
	return shown.ownWindow()
}
