// Package llm talks to language models. Each protocol is a subpackage; this package adds what they
// all need: the table of services, retries, model lists, and errors that say what to do.
package llm

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"nacre/internal/base/network"
	"nacre/internal/config"
	"nacre/internal/llm/anthropic"
	"nacre/internal/llm/gemini"
	"nacre/internal/llm/ollama"
	"nacre/internal/llm/openai"
	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

type (
	// Endpoint is where a provider is and how to be let in.
	Endpoint = wire.Endpoint
	// Sampling is the user's choices about generation.
	Sampling = config.Sampling
	// Effort is how hard a model is asked to think.
	Effort = config.Effort
	// Model is an entry of a provider's list.
	Model = wire.Model
	// Price is what a model charges.
	Price = wire.Price
	// Error is a failure that the service itself reported.
	Error = wire.Error
	// PullProgress is one report from a download.
	PullProgress = ollama.Progress
)

// Options describes a Client.
type Options struct {
	Endpoint Endpoint
	Protocol string
	Dialect  openai.Dialect
	// API lets a client of the protocol OpenAI prefer Responses.
	API       openai.API
	Sampling  Sampling
	Retries   int
	Fallbacks []Fallback
	// KeySource says where the key came from, for the hint when it is rejected.
	KeySource string
	// CacheFolder holds model lists. If it is empty, none are kept.
	CacheFolder string
	// ReadOnly keeps new lists out of that folder.
	ReadOnly bool
}

// Client talks to one provider. It is safe for concurrent use once Model is set.
type Client struct {
	Options
	Model string

	protocol  wire.Protocol
	refusals  wire.Refusals
	fitted    sync.Map // from each *message.Image to the parts that are sent for it, and each shrinking to its image
	leftOut   sync.Map // each *message.Image whose absence the user has been told of
	listing   listing
	vision    vision
	relief    relief
	preparing atomic.Bool
	sleep     func(context.Context, time.Duration) error
}

// New returns a Client. It makes no connection until one is needed.
func New(options Options) *Client {
	client := &Client{Options: options, sleep: network.Pause}
	switch options.Protocol {
	case Anthropic:
		client.protocol = anthropic.New(options.Endpoint)
	case Gemini:
		client.protocol = gemini.New(options.Endpoint)
	case Ollama:
		client.protocol = ollama.New(options.Endpoint)
	case Responses:
		client.protocol = openai.New(options.Endpoint, openai.Responses, options.Dialect)
	default:
		client.protocol = openai.New(options.Endpoint, options.API, options.Dialect)
	}
	return client
}

// For returns a client for another of the provider's models, which shares this one's connections.
func (c *Client) For(model string) *Client {
	return &Client{Options: c.Options, Model: model, protocol: c.protocol, sleep: c.sleep}
}

// Origin identifies the client's model.
func (c *Client) Origin() message.Origin {
	return message.Origin{Provider: c.Endpoint.Provider, Protocol: c.Protocol, Model: c.Model}
}

// Local reports whether the provider's address is on this machine.
func (c *Client) Local() bool { return network.IsLocal(c.Endpoint.Base) }

// Prepare does in the background what a request would otherwise wait for: it learns the model's window,
// and opens a connection. It costs next to nothing if that has been done.
func (c *Client) Prepare(ctx context.Context) {
	if c.preparing.CompareAndSwap(false, true) {
		go func() {
			defer c.preparing.Store(false)
			c.Listed(ctx)
			c.protocol.Connection().Open(ctx)
		}()
	}
}

// TakesTools is false once the model has refused them.
func (c *Client) TakesTools() bool { return !c.refusals.Features(wire.Request{}).Refused(wire.Tools) }

// MayTakeTools is TakesTools, and also false for a model that Ollama says has none. Other lists leave that open.
func (c *Client) MayTakeTools(ctx context.Context) bool {
	if c.Protocol != Ollama || !c.TakesTools() {
		return c.TakesTools()
	}
	listed := c.Listed(ctx)
	isDescribed := listed.TextOnly || listed.Vision
	return listed.Tools || !isDescribed
}

// ThinksUnannounced reports whether text from this model may turn out, once the reply is complete,
// to have been reasoning.
func (c *Client) ThinksUnannounced() bool { return wire.ThinksUnannounced(c.Model) }

// EndsReasoning reports whether text holds the marker with which some model family ends its reasoning.
func EndsReasoning(text string) bool { return wire.EndsReasoning(text) }
