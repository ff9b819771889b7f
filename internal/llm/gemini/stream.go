package gemini

import (
	"context"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

type event struct {
	Candidates []struct {
		Content content `json:"content"`
		Finish  string  `json:"finishReason"`
	} `json:"candidates"`
	Feedback struct {
		BlockReason string `json:"blockReason"`
	} `json:"promptFeedback"`
	Usage *struct {
		Prompt   int `json:"promptTokenCount"`
		Answer   int `json:"candidatesTokenCount"`
		Thoughts int `json:"thoughtsTokenCount"`
		Cached   int `json:"cachedContentTokenCount"`
	} `json:"usageMetadata"`
	Error jsontext.Value `json:"error"`
}

// Chat implements wire.Protocol.
func (c *Client) Chat(ctx context.Context, request wire.Request, reply *wire.Collector) error {
	path := "models/" + strings.TrimPrefix(request.Model, "models/") + ":streamGenerateContent"
	address := c.conn.URL(path, url.Values{"alt": {"sse"}})
	payload := wire.EncodeBody(encode(request, reply.Features), request)
	return wire.Stream(ctx, c.conn, address, payload, wire.ServerSentEvents, reply,
		func(e *event) error { return handle(e, reply) })
}

func handle(e *event, reply *wire.Collector) error {
	if u := e.Usage; u != nil {
		reply.Usage = message.Usage{
			Input:     u.Prompt,
			Output:    u.Answer + u.Thoughts,
			Cached:    u.Cached,
			Reasoning: u.Thoughts,
		}
	}
	if reason := e.Feedback.BlockReason; reason != "" {
		return &wire.Error{Message: "the service blocked the prompt: " + reason}
	}
	if len(e.Candidates) == 0 {
		return wire.StreamError(e.Error)
	}
	for _, p := range e.Candidates[0].Content.Parts {
		addPart(p, reply)
	}
	switch reason := e.Candidates[0].Finish; reason {
	case "", "FINISH_REASON_UNSPECIFIED":
	case "STOP":
		reply.Finish, reply.Finished = message.Stop, true
	case "MAX_TOKENS":
		reply.Finish, reply.Finished = message.Length, true
	default:
		return &wire.Error{Message: "the service stopped the answer: " + reason}
	}
	return wire.StreamError(e.Error)
}

func addPart(p part, reply *wire.Collector) {
	switch {
	case p.Call != nil:
		reply.Call(message.Call{ID: p.Call.ID, Name: p.Call.Name, Arguments: string(p.Call.Args)}, p.Signature)
	case p.Thought:
		reply.Reasoning(p.Text, "")
	default:
		reply.Text(p.Text)
		if p.Signature != "" {
			reply.Sign(message.TextPart, p.Signature)
		}
	}
}
