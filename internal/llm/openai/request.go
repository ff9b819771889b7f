package openai

import (
	"cmp"
	"strings"

	"nacre/internal/config"
	"nacre/internal/llm/wire"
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
	RandomSeed    *int            `json:"random_seed,omitzero"`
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
	Switch struct {
		Type string `json:"type"`
	} `json:"thinking,omitzero"`
	Template struct {
		Enable *bool `json:"enable_thinking,omitzero"`
	} `json:"chat_template_kwargs,omitzero"`
}

func (d Dialect) encode(request wire.Request, by route, features *wire.Features) chatRequest {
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
	if d.Mistral {
		body.RandomSeed, body.Seed = body.Seed, nil
	}
	body.StreamOptions.IncludeUsage = wire.Optional(features, wire.UsageReport, !d.UsageUnasked)
	if len(request.Tools) > 0 && features.Use(wire.Tools) {
		body.Tools = wire.Functions(request.Tools)
	}
	body.thinking = wire.Optional(features, wire.Thinking, d.thinking(request, by, features))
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
	body.Messages = append(body.Messages, d.encodeHistory(request, features)...)
	return body
}

func (d Dialect) thinking(request wire.Request, by route, features *wire.Features) (t thinking) {
	off := request.Effort == config.EffortOff
	switch {
	case by == withoutReasoning:
		t.Effort = noEffort
	case !off && !request.Effort.IsLevel():
	case d.Effort == EnabledObject && off:
		t.Reasoning.Enabled = new(false)
	case d.Effort == ThinkingObject && off:
		t.Switch.Type = "disabled"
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
