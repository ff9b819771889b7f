// Package ollama speaks Ollama's native protocol, the only one of its three in which the context
// window can be set.
package ollama

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/worker"
	"nacre/internal/llm/wire"
)

// Client is a wire.Protocol.
type Client struct {
	conn *wire.Conn

	mu      sync.Mutex
	windows map[string]int // the window last used for each model
}

// New returns a Client for endpoint.
func New(endpoint wire.Endpoint) *Client {
	return &Client{conn: wire.NewConn(endpoint, "", nil), windows: map[string]int{}}
}

type modelList struct {
	Models []struct {
		Name         string   `json:"name"`
		RemoteHost   string   `json:"remote_host"`
		Capabilities []string `json:"capabilities"`
		LoadedWindow int      `json:"context_length"`
		Details      struct {
			Window int `json:"context_length"`
		} `json:"details"`
	} `json:"models"`
}

// Models implements wire.Protocol.
func (c *Client) Models(ctx context.Context) ([]wire.Model, error) {
	list, err := wire.Fetch[modelList](ctx, c.conn, c.conn.URL("api/tags", nil), nil)
	models := make([]wire.Model, len(list.Models))
	for i, listed := range list.Models {
		models[i] = wire.Model{ID: listed.Name, Cloud: listed.RemoteHost != ""}
		describe(&models[i], listed.Capabilities, listed.Details.Window)
	}
	return models, err
}

// Describe fills in what older servers leave out of their list, at one request a model.
func (c *Client) Describe(ctx context.Context, models []wire.Model) {
	var running worker.Group
	slots := make(chan struct{}, 8)
	for i := range models {
		if models[i].Window != 0 {
			continue
		}
		running.Go(func() {
			slots <- struct{}{}
			defer func() { <-slots }()
			if shown, err := c.show(ctx, models[i].ID); err == nil {
				describe(&models[i], shown.Capabilities, shown.largestWindow())
			}
		})
	}
	running.Wait()
}

func describe(model *wire.Model, capabilities []string, window int) {
	model.Window = window
	model.Chat = slices.Contains(capabilities, "completion") || (len(capabilities) == 0 && wire.NamedForChat(model.ID))
	model.Tools = slices.Contains(capabilities, "tools")
	model.Vision = slices.Contains(capabilities, "vision")
	model.TextOnly = textOnly(capabilities)
	model.Reasoning = slices.Contains(capabilities, "thinking")
}

type modelName struct {
	Model string `json:"model"`
}

// details is what a server says of one model.
type details struct {
	Capabilities []string                  `json:"capabilities"`
	Info         map[string]jsontext.Value `json:"model_info"`
	Parameters   string                    `json:"parameters"` // the Modelfile's, a name and a value to a line
	RemoteHost   string                    `json:"remote_host"`
}

func (c *Client) show(ctx context.Context, model string) (details, error) {
	return wire.Fetch[details](ctx, c.conn, c.conn.URL("api/show", nil), wire.Encode(modelName{model}))
}

// largestWindow returns the largest that the model supports, or 0.
func (d details) largestWindow() (window int) {
	for name, value := range d.Info {
		if _, field, _ := strings.Cut(name, "."); field == "context_length" {
			window, _ = wire.Decode[int](value)
		}
	}
	return window
}

// ownWindow returns the one that the model's Modelfile asks for, or 0.
func (d details) ownWindow() (window int) {
	for line := range strings.Lines(d.Parameters) {
		if words := strings.Fields(line); len(words) == 2 && words[0] == "num_ctx" {
			number, _ := strconv.ParseFloat(words[1], 64) // a large one is written with an exponent
			window = int(number)
		}
	}
	return window
}

// Progress is one report from a download. Total is 0 for a step that has no size.
type Progress struct {
	Status    string `json:"status"`
	Completed int64  `json:"completed"`
	Total     int64  `json:"total"`
}

// Pull has the server download model, and calls report as it goes.
func (c *Client) Pull(ctx context.Context, model string, report func(Progress)) error {
	type line struct {
		Progress
		Error jsontext.Value `json:"error"`
	}
	payload := wire.Encode(modelName{model})
	return wire.Stream(ctx, c.conn, c.conn.URL("api/pull", nil), payload, wire.JSONLines, quiet{}, func(l *line) error {
		if l.Status == "success" {
			return wire.Done
		}
		report(Progress{cmp.Or(l.Status, "working"), l.Completed, l.Total})
		return wire.StreamError(l.Error)
	})
}

type quiet struct{}

func (quiet) Flush() error  { return nil }
func (quiet) Notify(string) {}

// Connection implements wire.Protocol.
func (c *Client) Connection() *wire.Conn { return c.conn }
