package llm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/base/store"
	"nacre/internal/llm/ollama"
	"nacre/internal/llm/wire"
)

// listLifetime is how long a cached model list is trusted.
const listLifetime = 24 * time.Hour

type cachedList struct {
	Fetched time.Time `json:"fetched"`
	Models  []Model   `json:"models"`
}

// Models fetches the provider's list, and caches it.
func (c *Client) Models(ctx context.Context) ([]Model, error) {
	models, err := c.protocol.Models(ctx)
	if err != nil {
		return nil, c.advise(err)
	}
	if c.CacheFolder != "" && c.Protocol != Ollama { // Ollama's list changes with every pull
		c.listCache().Keep(cachedList{time.Now(), models})
	}
	return models, nil
}

// DescribedModels is Models with the details that take further requests to learn.
func (c *Client) DescribedModels(ctx context.Context) ([]Model, error) {
	models, err := c.Models(ctx)
	if server, ok := c.protocol.(*ollama.Client); ok {
		server.Describe(ctx, models)
	}
	return models, err
}

// CachedModels returns a recent list without any request, or nil.
func (c *Client) CachedModels() []Model {
	if c.CacheFolder == "" {
		return nil
	}
	if list, found := c.listCache().Load(); found && time.Since(list.Fetched) < listLifetime {
		return list.Models
	}
	return nil
}

// HostedModels is CachedModels for a hosted service, and nil for a local server, whose models and
// windows change when it is restarted.
func (c *Client) HostedModels() []Model {
	if c.Local() {
		return nil
	}
	return c.CachedModels()
}

// listing is the provider's entry for the client's model, once that has been looked for.
type listing struct {
	sync.Mutex
	sought bool
	model  Model
}

// Listed returns what the provider's list says of the client's model, which may be nothing. Only
// the first call can make a request, and it does not wait long.
func (c *Client) Listed(parent context.Context) Model {
	c.listing.Lock()
	defer c.listing.Unlock()
	if c.listing.sought {
		return c.listing.model
	}
	ctx, cancel := context.WithTimeout(parent, 3*time.Second)
	defer cancel()
	models := c.HostedModels()
	if models == nil {
		models, _ = c.Models(ctx)
	}
	model, _ := FindModel(models, c.Model)
	found := []Model{model}
	if server, ok := c.protocol.(*ollama.Client); ok && model.ID != "" {
		server.Describe(ctx, found)
	}
	c.listing.sought = parent.Err() == nil
	c.listing.model = found[0]
	return found[0]
}

// Window returns the size of the model's context window in tokens, or 0 if that is not known.
func (c *Client) Window(ctx context.Context) int {
	if c.Endpoint.Window > 0 {
		return c.Endpoint.Window
	}
	return c.Listed(ctx).Window
}

func (c *Client) listCache() store.Memo[cachedList] {
	name := sha256.Sum256([]byte(c.Protocol + " " + c.Endpoint.Base.String()))
	path := filepath.Join(c.CacheFolder, fmt.Sprintf("%x.json", name[:8]))
	return store.Memo[cachedList]{Path: path, Version: 1, ReadOnly: c.ReadOnly}
}

// FindModel returns the entry for id, which for Ollama may leave out the tag ":latest".
func FindModel(models []Model, id string) (Model, bool) {
	if at := slices.IndexFunc(models, func(m Model) bool { return m.ID == id || m.ID == id+":latest" }); at >= 0 {
		return models[at], true
	}
	return Model{}, false
}

// checkWindow spares an upload that cannot succeed. The list is consulted only for a large request.
func (c *Client) checkWindow(ctx context.Context, request wire.Request) error {
	const fitsAnyModel = 2048
	window := c.Endpoint.Window
	if window == 0 && request.LeastTokens() > fitsAnyModel {
		window = c.Window(ctx)
	}
	return wire.CheckWindow(request, window)
}

// CanPull reports whether the provider is an Ollama of the user's own, which can download models.
func (c *Client) CanPull() bool { return c.Protocol == Ollama && c.Endpoint.Key == "" }

// Pull has an Ollama server download model.
func (c *Client) Pull(ctx context.Context, model string, report func(PullProgress)) error {
	server, ok := c.protocol.(*ollama.Client)
	if !ok {
		return errors.New("only Ollama can download a model")
	}
	if err := server.Pull(ctx, model, report); err != nil {
		if _, reported := errors.AsType[*wire.Error](err); reported {
			err = problem.WithHint(err,
				"check the name at https://ollama.com/library, the network and the free disk space, then try again")
		}
		return c.advise(fmt.Errorf("pulling %s: %w", model, err))
	}
	return nil
}
