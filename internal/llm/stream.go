package llm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/problem"
	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

// Prompt is what the model is given.
type Prompt struct {
	System   string
	Messages []message.Message
	Tools    []message.ToolSpec
	// NeedsTools is set if the request is no use without them. A refusal of them is then ErrNoTools.
	NeedsTools bool
	// Schema is a JSON Schema for the answer, or nil. Few services enforce all of it, so the caller must check.
	Schema jsontext.Value
	// Sampling goes over the client's own.
	Sampling Sampling
}

// ErrNoTools ends a request that needs tools, for a model that has refused them.
var ErrNoTools = errors.New("the model takes no tools")

// instructions returns the system prompt. It spells out any schema, for the services that ignore or refuse one.
func (p Prompt) instructions() string {
	if p.Schema == nil {
		return p.System
	}
	order := "Answer with JSON alone, without a code fence or any other text. It must match this JSON Schema:\n"
	return message.Instructions{Text: order + string(wire.Encode(p.Schema))}.After(p.System).Text
}

// Stream asks the model to continue prompt, giving text and reasoning to watch as they arrive.
// With an error, the reply holds whatever came before it. notify may be called from any goroutine.
//
// Until something has been given to watch, a passing fault is retried, and so is a request without
// the optional feature that the service refused. Each retry is announced.
func (c *Client) Stream(
	ctx context.Context, prompt Prompt, watch message.Watcher, notify func(string),
) (message.Reply, error) {
	request := wire.Request{
		Model:    c.Model,
		System:   prompt.instructions(),
		Messages: portable(message.Mend(prompt.Messages), c.Origin()),
		Tools:    prompt.Tools,
		Schema:   prompt.Schema,
		Sampling: prompt.Sampling.Over(c.Sampling),
	}
	rejected := message.Reply{Message: message.Message{Role: message.Assistant}, Finish: message.Rejected}
	if err := c.checkWindow(ctx, request); err != nil {
		return rejected, err
	}
	history := request.Messages
	retries := 0
	for {
		if prompt.NeedsTools && !c.TakesTools() {
			return rejected, ErrNoTools
		}
		collector := wire.NewCollector(c.refusals.Features(request), watch, notify)
		var err error
		if request.Messages, err = c.fitImages(ctx, history, collector.Features, notify); err != nil {
			return rejected, err
		}
		err = c.protocol.Chat(ctx, request, collector)
		if errors.Is(err, wire.ErrCut) && collector.Finished {
			err = nil
		}
		if err != nil && mayRetry(collector, err) && ctx.Err() == nil {
			if feature, blamed := c.blame(collector, err); blamed {
				collector.Refuse(feature)
				notify(fmt.Sprintf("trying again without %s, which was refused: %v", feature, err))
				continue
			}
			if wait, worthIt := retryDelay(err, retries); worthIt && retries < c.Retries {
				retries++
				roughly := wait.Round(100 * time.Millisecond)
				notify(fmt.Sprintf("%s: %v; retry %d of %d in %v",
					c.Endpoint.Provider, err, retries, c.Retries, roughly))
				if err = c.sleep(ctx, wait); err == nil {
					continue
				}
			}
		}
		return c.conclude(ctx, request, collector, err)
	}
}

// mayRetry reports whether too little has been shown for another attempt to confuse. A botched tool call usually
// comes after some reasoning, and usually works the second time.
func mayRetry(collector *wire.Collector, err error) bool {
	failure, reported := errors.AsType[*wire.Error](err)
	return !collector.Shown() || (reported && failure.BotchedCall() && !collector.Answered())
}

// blame returns the optional feature that err is a refusal of.
func (c *Client) blame(collector *wire.Collector, err error) (wire.Feature, bool) {
	failure, reported := errors.AsType[*wire.Error](err)
	if !reported {
		return "", false
	}
	return collector.Blame(failure, c.Model)
}

// conclude returns the reply to the last attempt, which ended with err, and says how it finished.
func (c *Client) conclude(
	ctx context.Context, request wire.Request, collector *wire.Collector, err error,
) (message.Reply, error) {
	reply, closeErr := collector.Close()
	reply.Message.Origin = c.Origin()
	switch {
	case err != nil && ctx.Err() != nil:
		reply.Finish = message.Interrupted
		return reply, context.Cause(ctx)
	case err != nil:
		reply.Finish = message.Failed
		if !collector.Shown() && wire.Rejects(err) {
			reply.Finish = message.Rejected
		}
		return reply, c.explain(ctx, err)
	case errors.Is(closeErr, wire.ErrCallAsText):
		return reply, c.advise(closeErr)
	}
	if c.Protocol != Ollama && wire.WasCut(request, reply.Usage.Input) {
		reply.Finish = message.Failed
		err := fmt.Errorf("%s read only %d tokens of a %d-byte request, so the answer is to a part of it",
			c.Endpoint.Provider, reply.Usage.Input, request.TextSize())
		return reply, problem.WithHint(err,
			`give the server a larger context window; for Ollama, set protocol = "ollama" and nacre will`)
	}
	return reply, closeErr
}

// portable removes from history what origin would refuse. Signatures and reasoning go back only to the model
// that made them. Most protocols get reasoning only within the current tool loop, where it is required: older
// reasoning is bound to a prompt that may since have changed. OpenAI's two decide for themselves.
func portable(history []message.Message, origin message.Origin) []message.Message {
	history = slices.Clone(history)
	keepsReasoning := true
	for i, m := range slices.Backward(history) {
		if m.Role == message.User && !IsOpenAIs(origin.Protocol) {
			keepsReasoning = false
		}
		if m.Role != message.Assistant || (keepsReasoning && m.Origin == origin) {
			continue
		}
		history[i].Parts = nil
		for _, part := range m.Parts {
			if m.Origin != origin {
				part.Signature = ""
				part.Field = ""
			}
			if part.Kind != message.ReasoningPart {
				history[i].Parts = append(history[i].Parts, part)
			}
		}
	}
	return history
}

// longestWait is the longest Retry-After that is waited out rather than reported.
const longestWait = time.Minute

// retryDelay says how long to wait after err, and whether trying again is worth it.
func retryDelay(err error, retries int) (time.Duration, bool) {
	backoff := 500 * time.Millisecond << min(retries, 4)
	backoff -= rand.N(backoff / 4)
	if failure, ok := errors.AsType[*wire.Error](err); ok {
		if failure.RetryAfter > 0 {
			backoff = failure.RetryAfter
		}
		return backoff, failure.Transient() && backoff <= longestWait
	}
	if failure, ok := errors.AsType[*wire.Unreachable](err); ok {
		return backoff, failure.Transient
	}
	return backoff, errors.Is(err, wire.ErrCut)
}
