package gemini

import (
	"cmp"
	"context"
	"fmt"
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
		Message string  `json:"finishMessage"`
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
	payload := wire.EncodeBody(c.conn, encode(request, reply.Features), request)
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
		return &wire.Error{Message: "the service blocked the prompt: " + reason, Codes: []string{wire.CodeBlocked}}
	}
	if len(e.Candidates) == 0 {
		return wire.StreamError(e.Error)
	}
	for _, p := range e.Candidates[0].Content.Parts {
		addPart(p, reply)
	}
	return cmp.Or(finish(e.Candidates[0].Finish, e.Candidates[0].Message, reply), wire.StreamError(e.Error))
}

func finish(reason, explanation string, reply *wire.Collector) error {
	switch reason {
	case "", "FINISH_REASON_UNSPECIFIED":
	case "STOP":
		reply.Finish, reply.Finished = message.Stop, true
	case "MAX_TOKENS", "CONTINUATION":
		reply.Finish, reply.Finished = message.Length, true
	case "SAFETY", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII", "RECITATION", "IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT":
		reply.Decline(reason, explanation)
	case "MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL":
		cause := "the model wrote a tool call that the service could not use: " + reason
		return &wire.Error{Message: cause, Codes: []string{wire.CodeBotchedCall}}
	default:
		cause := fmt.Sprintf("the service stopped the answer: %s %.300s", reason, explanation)
		return &wire.Error{Message: strings.TrimSpace(cause)}
	}
	return nil
}

func addPart(p part, reply *wire.Collector) {
	switch {
	case p.Call != nil:
		call := message.Call{ID: p.Call.ID, Name: p.Call.Name, Arguments: string(p.Call.Args)}
		reply.SignedCall(call, p.Signature, "")
	case p.Thought:
		reply.Reasoning(p.Text, "")
	default:
		reply.Text(p.Text)
		if p.Signature != "" {
			reply.Sign(message.TextPart, p.Signature)
		}
	}
}
