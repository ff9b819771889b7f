package llm

import (
	"context"
	"sync"
	"time"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/llm/ollama"
)

// vision is whether the client's model can see, once that has been asked.
type vision struct {
	sync.Mutex
	asked, lacking bool
}

// checkVision returns an error if the model is known to take no images. One of which nothing is known
// is left to its service.
func (c *Client) checkVision(parent context.Context) error {
	c.vision.Lock()
	defer c.vision.Unlock()
	if !c.vision.asked {
		ctx, cancel := context.WithTimeout(parent, 10*time.Second)
		defer cancel()
		c.vision.lacking = c.Listed(ctx).TextOnly || c.ollamaSaysTextOnly(ctx)
		c.vision.asked = ctx.Err() == nil
	}
	if !c.vision.lacking {
		return nil
	}
	return problem.Usage(c.Model+" cannot see images: it has no vision",
		hint.Format(`pick a model that %s marks "vision", with %s`, hint.ListModels{}, hint.ChooseModel{}))
}

// ollamaSaysTextOnly also asks an Ollama that is reached through its imitation of another protocol.
func (c *Client) ollamaSaysTextOnly(ctx context.Context) bool {
	const ollamaPort = "11434"
	if server, native := c.protocol.(*ollama.Client); native {
		return server.LacksVision(ctx, c.Model)
	}
	if !c.Local() && c.Endpoint.Base.Port() != ollamaPort {
		return false
	}
	server := c.asOllama()
	return server.Serves(ctx) && server.LacksVision(ctx, c.Model)
}
