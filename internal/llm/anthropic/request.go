package anthropic

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/config"
	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

type messagesRequest struct {
	Model        string   `json:"model"`
	MaxTokens    int      `json:"max_tokens"`
	System       string   `json:"system,omitzero"`
	Messages     []turn   `json:"messages"`
	Stream       bool     `json:"stream"`
	Tools        []tool   `json:"tools,omitempty"`
	Temperature  *float64 `json:"temperature,omitzero"`
	TopP         *float64 `json:"top_p,omitzero"`
	TopK         *int     `json:"top_k,omitzero"`
	Stop         []string `json:"stop_sequences,omitempty"`
	CacheControl struct {
		Type string `json:"type"`
	} `json:"cache_control,omitzero"`
	Thinking thinking `json:"thinking,omitzero"`
	Output   struct {
		Effort config.Effort `json:"effort,omitzero"`
		Format outputFormat  `json:"format,omitzero"`
	} `json:"output_config,omitzero"`
}

type thinking struct {
	Type    string `json:"type"`
	Display string `json:"display,omitzero"`
	Budget  int    `json:"budget_tokens,omitzero"`
}

type outputFormat struct {
	Type   string         `json:"type"`
	Schema jsontext.Value `json:"schema"`
}

type tool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema jsontext.Value `json:"input_schema"`
}

type turn struct {
	Role    message.Role `json:"role"`
	Content []block      `json:"content"`
}

// block is a content block of any type, in a request or at the start of one in a stream.
type block struct {
	Type      string         `json:"type"`
	Text      string         `json:"text,omitzero"`
	Thinking  *string        `json:"thinking,omitzero"` // must be sent even when empty
	Signature string         `json:"signature,omitzero"`
	Data      string         `json:"data,omitzero"`
	ID        string         `json:"id,omitzero"`
	Name      string         `json:"name,omitzero"`
	Input     jsontext.Value `json:"input,omitzero"`
	ToolUseID string         `json:"tool_use_id,omitzero"`
	Content   wire.Scalar    `json:"content,omitzero"`
	IsError   bool           `json:"is_error,omitzero"`
	Source    *imageSource   `json:"source,omitzero"`
}

type imageSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

func encode(request wire.Request, reply *wire.Collector) messagesRequest {
	model := parseModel(request.Model)
	body := messagesRequest{
		Model:     request.Model,
		MaxTokens: cmp.Or(wire.Optional(reply.Features, wire.OutputCap, request.MaxTokens), model.outputCap()),
		System:    request.System,
		Stream:    true,
	}
	mode, effort := model.thinking(request.Effort, body.MaxTokens)
	if (mode.Type != "" || effort != "") && reply.Use(wire.Thinking) {
		body.Thinking = mode
		body.Output.Effort = reply.Level(effort)
	}
	if schema := enforceable(request.Schema); schema != nil && reply.Use(wire.Schema) {
		body.Output.Format = outputFormat{"json_schema", schema}
	}
	body.CacheControl.Type = wire.Optional(reply.Features, wire.Caching, "ephemeral")
	body.sample(model, request, reply)

	if len(request.Tools) > 0 && reply.Use(wire.Tools) {
		for _, spec := range request.Tools {
			body.Tools = append(body.Tools, tool{spec.Name, spec.Description, spec.Parameters})
		}
	}
	for _, m := range request.Messages {
		role := message.User // tool results are the user's, and share a turn with what the user says next
		if m.Role == message.Assistant {
			role = message.Assistant
		}
		if len(body.Messages) == 0 || body.Messages[len(body.Messages)-1].Role != role {
			body.Messages = append(body.Messages, turn{Role: role})
		}
		current := &body.Messages[len(body.Messages)-1]
		for _, part := range m.Parts {
			if encoded := encodePart(part, reply.Features); encoded.Type != "" {
				current.Content = append(current.Content, encoded)
			}
		}
	}
	return body
}

// sample adds the sampling settings that model takes, which are few once it thinks.
func (body *messagesRequest) sample(model generation, request wire.Request, reply *wire.Collector) {
	thinks := body.Thinking.Type == "adaptive" || body.Thinking.Type == "enabled"
	if thinks || model.version >= 407 {
		reply.LeaveOut(wire.Temperature)
		reply.LeaveOut(wire.TopP)
		reply.LeaveOut(wire.TopK)
	}
	body.Temperature = wire.Optional(reply.Features, wire.Temperature, request.Temperature)
	if body.Temperature != nil && model.family != "" {
		reply.LeaveOut(wire.TopP)
	}
	body.TopP = wire.Optional(reply.Features, wire.TopP, request.TopP)
	body.TopK = wire.Optional(reply.Features, wire.TopK, request.TopK)
	body.Stop = reply.Stops()
	reply.LeaveOut(wire.Seed)
}

// thinking returns how to ask a model for effort: a mode of thinking, and a level. Either may be zero.
func (g generation) thinking(effort config.Effort, outputCap int) (thinking, config.Effort) {
	const leastBudget = 1024
	adaptive := thinking{Type: "adaptive", Display: "summarized"}
	switch {
	case g == generation{"sonnet", 505} && effort == config.EffortOff: // the least that this one model takes
		return thinking{Type: "between_tools"}, ""
	case g.alwaysThinks() && effort == config.EffortOff:
		return thinking{}, config.EffortLow
	case g.thinksUnasked() && effort == config.EffortOff:
		return thinking{Type: "disabled"}, ""
	case effort == config.EffortOff:
	case g.thinksAdaptively() && effort == config.EffortMinimal:
		return adaptive, config.EffortLow
	case g.thinksAdaptively() && effort.IsLevel():
		return adaptive, effort
	case g.thinksAdaptively():
		return adaptive, ""
	case effort.IsLevel() && outputCap >= 2*leastBudget:
		budgets := map[config.Effort]int{"low": 2048, "medium": 8192, "high": 24576}
		return thinking{Type: "enabled", Budget: min(budgets[effort.Common()], outputCap/2)}, ""
	}
	return thinking{}, ""
}

// encodePart returns a block with no type for a part that the service would refuse.
func encodePart(part message.Part, features *wire.Features) block {
	switch {
	case part.Kind == message.TextPart && strings.TrimSpace(part.Text) != "":
		return block{Type: "text", Text: part.Text}
	case part.Image != nil:
		return block{Type: "image", Source: &imageSource{"base64", part.Image.MediaType, part.Image.Data}}
	case part.Call != nil:
		return block{Type: "tool_use", ID: callID(part.Call.ID), Name: part.Call.Name, Input: part.Call.Object()}
	case part.Result != nil:
		return block{
			Type:      "tool_result",
			ToolUseID: callID(part.Result.CallID),
			Content:   wire.Scalar(part.Result.Text),
			IsError:   part.Result.Failed,
		}
	case part.Opaque != nil && features.Use(wire.PastThinking):
		redacted, _ := wire.Decode[block](part.Opaque) // we encoded it; if it is damaged, it is left out
		return redacted
	case part.Kind == message.ReasoningPart && part.Signature != "" && features.Use(wire.PastThinking):
		return block{Type: "thinking", Thinking: &part.Text, Signature: part.Signature}
	}
	return block{}
}

// callID keeps an id from another protocol to the characters that this one allows.
func callID(id string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || (r >= '0' && r <= '9') || (r >= 'a' && r <= 'z') || (r >= 'A' && r <= 'Z') {
			return r
		}
		return '_'
	}, id)
}
