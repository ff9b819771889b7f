package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

// Fallback is a provider that the user has listed for when another fails.
type Fallback struct {
	Name string
	// Connect returns its client, with a model. It is called only when that is needed.
	Connect func(context.Context) (*Client, error)
}

// reliefTime is how long a fallback that has answered is asked first, so that not every request waits for
// the provider to fail again.
const reliefTime = 5 * time.Minute

// relief is what a client knows of its fallbacks. Their places count from 1, after the client's own.
type relief struct {
	sync.Mutex
	clients map[int]*Client
	place   int // of the provider that answered last
	until   time.Time
}

// Sender makes a request with one client, as Client.Stream does.
type Sender func(context.Context, *Client, Prompt, message.Watcher, func(string)) (message.Reply, error)

// WithFallbacks has send make a request with c. If the provider fails before anything has been given to watch,
// its fallbacks are asked in turn, but not theirs. Each step is announced, and the reply's Origin says who answered.
func (c *Client) WithFallbacks(
	ctx context.Context, prompt Prompt, watch message.Watcher, notify func(string), send Sender,
) (message.Reply, error) {
	if len(c.Fallbacks) == 0 {
		return send(ctx, c, prompt, watch, notify)
	}
	shown := false
	watchOnce := func(part message.Part) error {
		shown = true
		return watch(part)
	}
	var reply message.Reply
	var failure error
	for i, place := range c.places() {
		client, err := c.clientAt(ctx, place)
		if err != nil {
			notify(fmt.Sprintf("the fallback %s cannot be used: %v", c.Fallbacks[place-1].Name, err))
			continue
		}
		if failure != nil {
			notify(fmt.Sprintf("%v; falling back to %s", failure, client.describe(ctx)))
		} else if place > 0 && i == 0 && !prompt.followsCalls() {
			notify(fmt.Sprintf("%s failed a moment ago; still using %s", c.Endpoint.Provider, client.describe(ctx)))
		}
		reply, failure = send(ctx, client, prompt, watchOnce, notify)
		if failure == nil {
			c.noteAnswer(place)
		}
		if shown || ctx.Err() != nil || !isOutage(failure) {
			break
		}
	}
	return reply, failure
}

func (p Prompt) followsCalls() bool {
	return len(p.Messages) > 0 && p.Messages[len(p.Messages)-1].Role == message.Tool
}

// isOutage reports whether err is the provider's fault. A request that is at fault, or that a filter has
// stopped, is not taken elsewhere.
func isOutage(err error) bool {
	failure, reported := errors.AsType[*wire.Error](err)
	if reported {
		return !wire.Rejects(err) && (failure.Status != 0 || failure.Transient() || failure.OutOfCredit())
	}
	_, unreachable := errors.AsType[*wire.Unreachable](err)
	return unreachable || errors.Is(err, wire.ErrCut) || problem.Status(err) == problem.StatusTimedOut
}

// places returns the order in which to ask the provider and its fallbacks.
func (c *Client) places() []int {
	c.relief.Lock()
	defer c.relief.Unlock()
	var places []int
	if time.Now().Before(c.relief.until) {
		places = []int{c.relief.place}
	}
	for place := range 1 + len(c.Fallbacks) {
		if !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

func (c *Client) noteAnswer(place int) {
	c.relief.Lock()
	defer c.relief.Unlock()
	if place != c.relief.place || time.Now().After(c.relief.until) {
		c.relief.until = time.Now().Add(reliefTime)
	}
	c.relief.place = place
}

func (c *Client) clientAt(ctx context.Context, place int) (*Client, error) {
	if place == 0 {
		return c, nil
	}
	c.relief.Lock()
	defer c.relief.Unlock()
	if client := c.relief.clients[place]; client != nil {
		return client, nil
	}
	client, err := c.Fallbacks[place-1].Connect(ctx)
	if err != nil {
		return nil, err
	}
	if c.relief.clients == nil {
		c.relief.clients = map[int]*Client{}
	}
	c.relief.clients[place] = client
	return client, nil
}

// Answerer returns the client that gave the last answer: c itself, or one of its fallbacks.
func (c *Client) Answerer() *Client {
	c.relief.Lock()
	defer c.relief.Unlock()
	return cmp.Or(c.relief.clients[c.relief.place], c)
}

// describe says where a request is about to go.
func (c *Client) describe(ctx context.Context) string {
	where := "on this machine"
	if destination := c.Destination(ctx); destination != "" {
		where = "at " + destination
	}
	return fmt.Sprintf("%s (%s, %s)", c.Endpoint.Provider, c.Model, where)
}

// PossibleDestinations is Destination for the provider and all its fallbacks. It is for the consent to
// requests that the user does not make themselves.
func (c *Client) PossibleDestinations(ctx context.Context) string {
	var hosts []string
	for place := range 1 + len(c.Fallbacks) {
		client, err := c.clientAt(ctx, place)
		host := ""
		if err == nil {
			host = client.Destination(ctx)
		} else {
			host = c.Fallbacks[place-1].Name // it may work by the time that it is needed
		}
		if host != "" && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return strings.Join(hosts, " or ")
}
