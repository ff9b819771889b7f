package ollama

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/config"
	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

type chatRequest struct {
	Model     string          `json:"model"`
	Messages  []chatMessage   `json:"messages"`
	Stream    bool            `json:"stream"`
	Tools     []wire.Function `json:"tools,omitempty"`
	Think     jsontext.Value  `json:"think,omitzero"` // false, or a level
	Format    jsontext.Value  `json:"format,omitzero"`
	KeepAlive string          `json:"keep_alive,omitzero"`
	Truncate  bool            `json:"truncate"`
	Shift     bool            `json:"shift"`
	Options   struct {
		Window      int      `json:"num_ctx,omitzero"`
		MaxTokens   int      `json:"num_predict,omitzero"`
		Temperature *float64 `json:"temperature,omitzero"`
		TopP        *float64 `json:"top_p,omitzero"`
		TopK        *int     `json:"top_k,omitzero"`
		Seed        *int     `json:"seed,omitzero"`
		Stop        []string `json:"stop,omitempty"`
	} `json:"options"`
}

// chatMessage is used in both directions.
type chatMessage struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	Thinking   string     `json:"thinking,omitzero"`
	Images     [][]byte   `json:"images,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolName   string     `json:"tool_name,omitzero"`
	ToolCallID string     `json:"tool_call_id,omitzero"`
}

type toolCall struct {
	ID       string `json:"id,omitzero"`
	Function struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
	} `json:"function"`
}

type chatLine struct {
	Message    chatMessage    `json:"message"`
	Done       bool           `json:"done"`
	DoneReason string         `json:"done_reason"`
	Input      int            `json:"prompt_eval_count"`
	Cached     int            `json:"prompt_eval_cached_count"`
	Output     int            `json:"eval_count"`
	Error      jsontext.Value `json:"error"`
}

// Carried implements wire.TextCarrier.
func (l *chatLine) Carried() (member string, text *string) {
	switch {
	case len(l.Message.ToolCalls) > 0:
		return "", nil
	case l.Message.Thinking != "":
		return "thinking", &l.Message.Thinking
	}
	return "content", &l.Message.Content
}

// Chat implements wire.Protocol. If the window turns out too small, it tries larger ones for as
// long as the model has any.
func (c *Client) Chat(ctx context.Context, request wire.Request, reply *wire.Collector) error {
	const mostDoublings = 3
	body := encode(request, reply.Features)
	body.KeepAlive = c.conn.KeepAlive
	if _, err := strconv.Atoi(body.KeepAlive); err == nil {
		body.KeepAlive += "s" // as a string, the server wants a unit
	}
	var failure error
	for range 1 + mostDoublings {
		window, err := c.window(ctx, request, 2*body.Options.Window)
		if err != nil {
			return err
		}
		if failure != nil && window <= body.Options.Window {
			break
		}
		body.Options.Window = window
		payload := wire.EncodeBody(c.conn, body, request)
		failure = wire.Stream(ctx, c.conn, c.conn.URL("api/chat", nil), payload, wire.JSONLines, reply,
			func(line *chatLine) error { return handle(line, reply) })
		if refusal, ok := errors.AsType[*wire.Error](failure); !ok || !refusal.TooLong() || reply.Shown() {
			break
		}
	}
	return failure
}

func handle(line *chatLine, reply *wire.Collector) error {
	reply.Reasoning(line.Message.Thinking, "")
	reply.Text(line.Message.Content)
	for _, call := range line.Message.ToolCalls {
		reply.Call(message.Call{ID: call.ID, Name: call.Function.Name, Arguments: string(call.Function.Arguments)})
	}
	if err := wire.StreamError(line.Error); err != nil || !line.Done {
		return err
	}
	reply.Usage = message.Usage{Input: line.Input, Output: line.Output, Cached: line.Cached}
	if line.DoneReason == "length" {
		reply.Finish = message.Length
	}
	return wire.Done
}

func encode(request wire.Request, features *wire.Features) chatRequest {
	body := chatRequest{Model: request.Model, Stream: true}
	body.Options.MaxTokens = request.MaxTokens
	body.Options.Temperature = wire.Optional(features, wire.Temperature, request.Temperature)
	body.Options.TopP = wire.Optional(features, wire.TopP, request.TopP)
	body.Options.TopK = request.TopK
	body.Options.Seed = request.Seed
	body.Options.Stop = request.Stop
	switch {
	case request.Effort.IsLevel() && features.Use(wire.Thinking):
		body.Think = wire.Encode(features.Level(request.Effort))
	case request.Effort == config.EffortOff && strings.Contains(request.Model, "gpt-oss"):
		body.Think = wire.Encode("low") // it ignores false
	case request.Effort == config.EffortOff:
		body.Think = wire.Encode(false)
	}
	if len(request.Tools) > 0 && features.Use(wire.Tools) {
		body.Tools = wire.Functions(request.Tools)
	}
	// A format binds every token, so that a model under one could not call a tool.
	if request.Schema != nil && body.Tools == nil && features.Use(wire.Schema) {
		body.Format = request.Schema
	}
	if request.System != "" {
		body.Messages = append(body.Messages, chatMessage{Role: "system", Content: request.System})
	}
	for _, m := range request.Messages {
		body.Messages = append(body.Messages, encodeMessage(m)...)
	}
	return body
}

func encodeMessage(m message.Message) []chatMessage {
	if m.Role == message.Tool {
		var results []chatMessage
		for _, result := range m.Results() {
			results = append(results, chatMessage{
				Role: "tool", Content: result.Text, ToolName: result.Name, ToolCallID: result.CallID,
			})
		}
		return results
	}
	encoded := chatMessage{Role: string(m.Role), Content: m.Text(), Thinking: m.Reasoning()}
	for _, image := range m.Images() {
		encoded.Images = append(encoded.Images, image.Data)
	}
	for _, call := range m.Calls() {
		next := toolCall{ID: call.ID}
		next.Function.Name, next.Function.Arguments = call.Name, call.Object()
		encoded.ToolCalls = append(encoded.ToolCalls, next)
	}
	return []chatMessage{encoded}
}
