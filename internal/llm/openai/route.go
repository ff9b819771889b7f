package openai

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"nacre/internal/llm/wire"
)

// route is one way to put a request. GPT models from 5.4 on cannot both reason and call tools over Chat
// Completions, and a deployment or a gateway can give them any name, so the route may have to be found by trial.
type route string

// A route's value names it to the user.
const (
	overChat         route = "over Chat Completions"
	overResponses    route = "over the Responses protocol"
	withoutReasoning route = "over Chat Completions with reasoning off"
)

type modelRoute struct {
	model string
	route
}

// Chat implements wire.Protocol.
func (c *Client) Chat(ctx context.Context, request wire.Request, reply *wire.Collector) error {
	routes := c.routes(request, len(request.Tools) > 0 && !reply.Refused(wire.Tools))
	for {
		var err error
		if routes[0] == overResponses {
			err = c.respond(ctx, request, reply)
		} else {
			err = c.complete(ctx, request, routes[0], reply)
		}
		if len(routes) == 1 || reply.Shown() || !routes[0].isClosedBy(err, request, reply) {
			return err
		}
		c.closed.Store(modelRoute{request.Model, routes[0]}, true)
		reply.Notify(fmt.Sprintf("trying again %s: %v", routes[1], err))
		routes = routes[1:]
	}
}

// routes returns those worth trying, the best first. There is at least one, since the last is never closed.
func (c *Client) routes(request wire.Request, withTools bool) []route {
	isRecentGPT := toolsExcludeReasoning(request.Model)
	prefersResponses := c.api == ResponsesFirst || (c.api == ResponsesFirstForGPT && isRecentGPT)
	needsNone := c.dialect.Effort == EffortFieldGPT && isRecentGPT
	var routes []route
	switch {
	case c.api == Responses:
		return []route{overResponses}
	case !withTools && prefersResponses:
		routes = []route{overResponses, overChat}
	case !withTools:
		return []route{overChat}
	case prefersResponses && needsNone:
		routes = []route{overResponses, withoutReasoning}
	case prefersResponses:
		routes = []route{overResponses, overChat, withoutReasoning}
	case needsNone:
		routes = []route{withoutReasoning, overResponses, overChat}
	default:
		routes = []route{overChat, overResponses, withoutReasoning}
	}
	last := routes[len(routes)-1]
	return slices.DeleteFunc(routes, func(r route) bool {
		_, closed := c.closed.Load(modelRoute{request.Model, r})
		hasNoAddress := r == overResponses && c.conn.ChatURL != nil
		return r != last && (closed || hasNoAddress)
	})
}

// isClosedBy reports whether err rules out this route, rather than something that the request holds.
func (r route) isClosedBy(err error, request wire.Request, reply *wire.Collector) bool {
	failure, reported := errors.AsType[*wire.Error](err)
	switch {
	case !reported || failure.TooLong():
		return false
	case r == overChat:
		return failure.ToolsExcludeReasoning()
	case r == withoutReasoning:
		feature, _ := reply.Blame(failure, request.Model)
		return feature == wire.Thinking
	}
	_, isAboutAFeature := reply.Blame(failure, request.Model)
	isMissing := slices.Contains([]int{
		http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed,
		http.StatusUnprocessableEntity, http.StatusInternalServerError, http.StatusNotImplemented,
	}, failure.Status)
	return isMissing && !isAboutAFeature
}

// gptVersion returns 504 for gpt-5.4, and 0 for a model that is not named as a GPT.
func gptVersion(model string) int {
	var major, minor int
	_, _ = fmt.Sscanf(model, "gpt-%d.%d", &major, &minor) // either number may be absent
	return major*100 + minor
}

func toolsExcludeReasoning(model string) bool { return gptVersion(model) >= 504 }

// neverReasons reports whether model is one of OpenAI's that refuse any mention of reasoning.
func neverReasons(model string) bool {
	version := gptVersion(model)
	return (version > 0 && version < 500) || strings.HasPrefix(model, "chatgpt-")
}
