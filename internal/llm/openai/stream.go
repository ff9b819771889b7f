package openai

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

// The names under which reasoning text arrives, and goes back.
const (
	reasoningField        = "reasoning"
	reasoningContentField = "reasoning_content"
	thinkingField         = "thinking" // a typed part of the content
)

type chunk struct {
	Choices []struct {
		Delta  delta          `json:"delta"`
		Finish string         `json:"finish_reason"`
		Error  jsontext.Value `json:"error"`
	} `json:"choices"`
	Usage *usage `json:"usage"`
	Groq  struct {
		Usage *usage `json:"usage"`
	} `json:"x_groq"`
	Error jsontext.Value `json:"error"`
	// Errors is Cloudflare's form of an error. Object and Message are that of older versions of vLLM.
	Errors  []jsontext.Value `json:"errors"`
	Object  wire.Scalar      `json:"object"`
	Message wire.Scalar      `json:"message"`
}

// failure returns the error that the chunk reports, or nil.
func (c *chunk) failure() error {
	switch {
	case c.Object == "error" && len(c.Error) == 0:
		return wire.StreamError(wire.Encode(string(c.Message)))
	case len(c.Errors) > 0:
		return wire.StreamError(c.Errors[0])
	case len(c.Choices) > 0:
		return cmp.Or(wire.StreamError(c.Error), wire.StreamError(c.Choices[0].Error))
	}
	return wire.StreamError(c.Error)
}

// Carried implements wire.TextCarrier.
func (c *chunk) Carried() (member string, text *string) {
	if len(c.Choices) != 1 || len(c.Choices[0].Delta.ToolCalls)+len(c.Choices[0].Delta.ReasoningDetails) > 0 {
		return "", nil
	}
	switch delta := &c.Choices[0].Delta; {
	case delta.ReasoningContent != "":
		return reasoningContentField, (*string)(&delta.ReasoningContent)
	case delta.Reasoning != "":
		return reasoningField, (*string)(&delta.Reasoning)
	default:
		return "content", (*string)(&delta.Content.text)
	}
}

type delta struct {
	Content          deltaContent      `json:"content"`
	Refusal          string            `json:"refusal"`
	Reasoning        wire.Scalar       `json:"reasoning"`
	ReasoningContent wire.Scalar       `json:"reasoning_content"`
	ReasoningDetails []reasoningDetail `json:"reasoning_details"`
	ToolCalls        []callFragment    `json:"tool_calls"`
}

// deltaContent is a string, a bare number (Cloudflare) or an array of typed parts (Mistral).
type deltaContent struct {
	text     wire.Scalar
	thinking wire.Scalar
}

func (c *deltaContent) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() != '[' {
		return c.text.UnmarshalJSON(data)
	}
	parts, err := wire.Decode[[]struct {
		Text     wire.Scalar  `json:"text"`
		Thinking deltaContent `json:"thinking"`
	}](data)
	for _, part := range parts {
		c.text += part.Text
		c.thinking += part.Thinking.text
	}
	return err
}

type usage struct {
	Prompt        int      `json:"prompt_tokens"`
	Completion    int      `json:"completion_tokens"`
	Cached        int      `json:"cached_tokens"`
	Reasoning     int      `json:"reasoning_tokens"`
	Cost          *float64 `json:"cost"`
	PromptDetails struct {
		Cached int `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

// complete makes a request in the Chat Completions protocol.
func (c *Client) complete(ctx context.Context, request wire.Request, by route, reply *wire.Collector) error {
	address := cmp.Or(c.conn.ChatURL, c.conn.URL("chat/completions", nil))
	payload := wire.EncodeBody(c.conn, c.dialect.encode(request, by, reply.Features), request)
	stream := decoder{reply: reply}
	err := wire.Stream(ctx, c.conn, address, payload, wire.ServerSentEvents, reply, stream.handle)
	stream.details.addTo(reply)
	stream.calls.addTo(reply)
	return err
}

type decoder struct {
	reply   *wire.Collector
	calls   callAssembly
	details detailAssembly
}

// handle never ends the stream at a finish reason, because usage and errors can follow one.
func (d *decoder) handle(event *chunk) error {
	if counts := cmp.Or(event.Usage, event.Groq.Usage); counts != nil {
		d.reply.Usage = message.Usage{
			Input:     counts.Prompt,
			Output:    counts.Completion,
			Cached:    cmp.Or(counts.PromptDetails.Cached, counts.Cached),
			Reasoning: cmp.Or(counts.CompletionDetails.Reasoning, counts.Reasoning),
			Cost:      counts.Cost,
		}
	}
	if err := event.failure(); err != nil || len(event.Choices) == 0 {
		return err
	}
	choice := &event.Choices[0]
	d.addDelta(&choice.Delta)
	d.reply.Finished = d.reply.Finished || choice.Finish != ""
	switch choice.Finish {
	case "length", "model_length":
		d.reply.Finish = message.Length
	case "content_filter":
		d.reply.Decline(choice.Finish)
	case "error", "abort", "insufficient_system_resource":
		return &wire.Error{Message: "the service gave up on the answer: " + choice.Finish}
	}
	return nil
}

func (d *decoder) addDelta(delta *delta) {
	detailed := d.details.add(delta.ReasoningDetails)
	// Some services send the same reasoning under two names.
	switch {
	case len(delta.ReasoningDetails) > 0:
		d.reply.Reasoning(cmp.Or(string(delta.Reasoning), detailed), "")
	case delta.ReasoningContent != "":
		d.reply.Reasoning(string(delta.ReasoningContent), reasoningContentField)
	default:
		d.reply.Reasoning(string(delta.Reasoning), reasoningField)
	}
	d.reply.Reasoning(string(delta.Content.thinking), thinkingField)
	d.reply.Text(string(delta.Content.text))
	if delta.Refusal != "" {
		d.reply.Text(delta.Refusal)
		d.reply.Finish = message.Refused
	}
	for _, fragment := range delta.ToolCalls {
		d.calls.add(fragment)
		d.reply.Count(string(fragment.Function.Arguments))
	}
}
