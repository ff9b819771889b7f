package openai

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/config"
	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

type chatRequest struct {
	Model         string          `json:"model"`
	Messages      []chatMessage   `json:"messages"`
	Stream        bool            `json:"stream"`
	StreamOptions streamOptions   `json:"stream_options,omitzero"`
	Tools         []wire.Function `json:"tools,omitempty"`
	Temperature   *float64        `json:"temperature,omitzero"`
	TopP          *float64        `json:"top_p,omitzero"`
	TopK          *int            `json:"top_k,omitzero"`
	Seed          *int            `json:"seed,omitzero"`
	Stop          []string        `json:"stop,omitempty"`
	Format        responseFormat  `json:"response_format,omitzero"`
	OldCap        int             `json:"max_tokens,omitzero"`
	NewCap        int             `json:"max_completion_tokens,omitzero"`
	CacheControl  cacheControl    `json:"cache_control,omitzero"`
	thinking
}

type streamOptions struct {
	IncludeUsage bool `json:"include_usage"`
}

type cacheControl struct {
	Type string `json:"type"`
}

type thinking struct {
	Effort    config.Effort `json:"reasoning_effort,omitzero"`
	Reasoning struct {
		Effort  config.Effort `json:"effort,omitzero"`
		Enabled *bool         `json:"enabled,omitzero"`
	} `json:"reasoning,omitzero"`
	Template struct {
		Enable *bool `json:"enable_thinking,omitzero"`
	} `json:"chat_template_kwargs,omitzero"`
}

type chatMessage struct {
	Role             string           `json:"role"`
	Content          content          `json:"content"`
	ToolCalls        []toolCall       `json:"tool_calls,omitempty"`
	ToolCallID       string           `json:"tool_call_id,omitzero"`
	Reasoning        string           `json:"reasoning,omitzero"`
	ReasoningContent string           `json:"reasoning_content,omitzero"`
	ReasoningDetails []jsontext.Value `json:"reasoning_details,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	Extra extraContent `json:"extra_content,omitzero"`
}

// extraContent is where Gemini's imitation of this protocol carries a call's signature.
type extraContent struct {
	Google struct {
		Signature string `json:"thought_signature"`
	} `json:"google"`
}

// content is a plain string unless it has images, because some models refuse an array.
type content struct {
	text   string
	images []message.Image
}

func (c content) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if len(c.images) == 0 {
		return encoder.WriteToken(jsontext.String(c.text))
	}
	type imageURL struct {
		URL string `json:"url"`
	}
	type part struct {
		Type  string   `json:"type"`
		Text  string   `json:"text,omitzero"`
		Image imageURL `json:"image_url,omitzero"`
	}
	var parts []part
	if c.text != "" {
		parts = append(parts, part{Type: "text", Text: c.text})
	}
	for _, image := range c.images {
		address := "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
		parts = append(parts, part{Type: "image_url", Image: imageURL{address}})
	}
	return json.MarshalEncode(encoder, parts)
}

func (d Dialect) encode(request wire.Request, features *wire.Features) chatRequest {
	body := chatRequest{
		Model:       request.Model,
		Stream:      true,
		Temperature: wire.Optional(features, wire.Temperature, request.Temperature),
		TopP:        wire.Optional(features, wire.TopP, request.TopP),
		TopK:        wire.Optional(features, wire.TopK, request.TopK),
		Seed:        wire.Optional(features, wire.Seed, request.Seed),
		Stop:        features.Stops(),
		Format:      d.format(request.Schema, features),
	}
	body.StreamOptions.IncludeUsage = wire.Optional(features, wire.UsageReport, !d.UsageUnasked)
	if len(request.Tools) > 0 && features.Use(wire.Tools) {
		body.Tools = wire.Functions(request.Tools)
	}
	body.thinking = wire.Optional(features, wire.Thinking, d.thinking(request, len(body.Tools) > 0, features))
	if limit := wire.Optional(features, wire.OutputCap, cmp.Or(request.MaxTokens, d.DefaultCap)); limit > 0 {
		if !d.NewCapName && features.Use(wire.OldCapName) {
			body.OldCap = limit
		} else {
			body.NewCap = limit
		}
	}
	if d.CachesClaude && strings.Contains(request.Model, "anthropic/") && features.Use(wire.Caching) {
		body.CacheControl.Type = "ephemeral"
	}
	if request.System != "" {
		body.Messages = append(body.Messages, chatMessage{Role: "system", Content: content{text: request.System}})
	}
	for _, m := range request.Messages {
		body.Messages = append(body.Messages, encodeMessage(m, features)...)
	}
	return body
}

func (d Dialect) thinking(request wire.Request, withTools bool, features *wire.Features) (t thinking) {
	off := request.Effort == config.EffortOff
	switch {
	case d.Effort == EffortFieldGPT && withTools && toolsExcludeReasoning(request.Model):
		t.Effort = noEffort
	case !off && !request.Effort.IsLevel():
	case d.Effort == EnabledObject && off:
		t.Reasoning.Enabled = new(false)
	case d.Effort == TemplateSwitch && off:
		t.Template.Enable = new(false)
	case d.Effort == EffortObject:
		t.Reasoning.Effort = effortName(request.Effort, features)
	default:
		t.Effort = effortName(request.Effort, features)
	}
	return t
}

const noEffort = "none"

// effortName returns OpenAI's word for a level of effort, or for none.
func effortName(effort config.Effort, features *wire.Features) config.Effort {
	if level := features.Level(effort); level != config.EffortOff {
		return level
	}
	return noEffort
}

// toolsExcludeReasoning reports whether model is GPT-5.4 or later, which on this endpoint take
// tools only with reasoning turned off.
func toolsExcludeReasoning(model string) bool {
	var major, minor int
	_, _ = fmt.Sscanf(model, "gpt-%d.%d", &major, &minor) // either number may be absent
	return major > 5 || (major == 5 && minor >= 4)
}

func encodeMessage(m message.Message, features *wire.Features) []chatMessage {
	if m.Role == message.Tool {
		var results []chatMessage
		for _, result := range m.Results() {
			results = append(results, chatMessage{
				Role: "tool", ToolCallID: result.CallID, Content: content{text: result.Text},
			})
		}
		return results
	}
	encoded := chatMessage{Role: string(m.Role), Content: content{m.Text(), m.Images()}}
	for _, part := range m.Parts {
		switch {
		case part.Call != nil:
			call := toolCall{ID: part.Call.ID, Type: "function"}
			call.Function.Name, call.Function.Arguments = part.Call.Name, string(part.Call.Object())
			call.Extra.Google.Signature = part.Signature
			encoded.ToolCalls = append(encoded.ToolCalls, call)
		case part.Opaque == nil && part.Field == "", !features.Use(wire.PastThinking):
		case part.Opaque != nil:
			encoded.ReasoningDetails = append(encoded.ReasoningDetails, part.Opaque)
		case part.Field == reasoningField:
			encoded.Reasoning += part.Text
		case part.Field == reasoningContentField:
			encoded.ReasoningContent += part.Text
		}
	}
	return []chatMessage{encoded}
}
