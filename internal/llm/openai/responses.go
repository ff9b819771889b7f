package openai

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/config"
	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

// itemField marks a part that came as an item of the Responses protocol. The Opaque of reasoning is then the
// whole item, and the Signature of a call is the item's id. Text has its id likewise, and its phase as its Field.
const itemField = "item"

type responsesRequest struct {
	Model        string         `json:"model"`
	Instructions string         `json:"instructions,omitzero"`
	Input        []inputItem    `json:"input"`
	Stream       bool           `json:"stream"`
	Store        bool           `json:"store"` // left out, it is true, and the service keeps the conversation
	Include      []string       `json:"include,omitempty"`
	Tools        []flatFunction `json:"tools,omitempty"`
	Temperature  *float64       `json:"temperature,omitzero"`
	TopP         *float64       `json:"top_p,omitzero"`
	MaxTokens    int            `json:"max_output_tokens,omitzero"`
	Reasoning    struct {
		Effort  config.Effort `json:"effort,omitzero"`
		Summary string        `json:"summary,omitzero"`
	} `json:"reasoning,omitzero"`
	Text struct {
		Format flatFormat `json:"format"`
	} `json:"text,omitzero"`
}

type flatFunction struct {
	Type        string         `json:"type"`
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  jsontext.Value `json:"parameters"`
	Strict      bool           `json:"strict"` // true would make every optional parameter required
}

type flatFormat struct {
	Type string `json:"type"`
	namedSchema
}

// inputItem is a message, a call, a call's output, or a reasoning item as it came.
type inputItem struct {
	Type      string        `json:"type,omitzero"`
	ID        string        `json:"id,omitzero"`
	Role      message.Role  `json:"role,omitzero"`
	Status    string        `json:"status,omitzero"`
	Phase     string        `json:"phase,omitzero"`
	Content   []itemContent `json:"content,omitempty"`
	CallID    string        `json:"call_id,omitzero"`
	Name      string        `json:"name,omitzero"`
	Arguments string        `json:"arguments,omitzero"`
	Output    *string       `json:"output,omitzero"` // must be sent even when empty

	AsItCame jsontext.Value `json:",embed"` //nolint:staticcheck // it knows the option by its earlier name, inline
}

type itemContent struct {
	Type        string     `json:"type"`
	Text        string     `json:"text,omitzero"`
	Annotations []struct{} `json:"annotations,omitzero"`
	ImageURL    string     `json:"image_url,omitzero"`
	Detail      string     `json:"detail,omitzero"`
}

func encodeResponses(request wire.Request, reply *wire.Collector) responsesRequest {
	features := reply.Features
	body := responsesRequest{
		Model:        request.Model,
		Instructions: request.System,
		Stream:       true,
		Temperature:  wire.Optional(features, wire.Temperature, request.Temperature),
		TopP:         wire.Optional(features, wire.TopP, request.TopP),
		MaxTokens:    wire.Optional(features, wire.OutputCap, request.MaxTokens),
	}
	for _, unknownHere := range []wire.Feature{wire.TopK, wire.Seed, wire.Stop} {
		reply.LeaveOut(unknownHere)
	}
	if !neverReasons(request.Model) {
		body.askForReasoning(request.Effort, features)
	}
	if request.Schema != nil && features.Use(wire.Schema) {
		body.Text.Format = flatFormat{"json_schema", nameSchema(request.Schema, features)}
	}
	if len(request.Tools) > 0 && features.Use(wire.Tools) {
		for _, tool := range request.Tools {
			body.Tools = append(body.Tools, flatFunction{
				Type: "function", Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters,
			})
		}
	}
	for _, m := range request.Messages {
		switch m.Role {
		case message.Assistant:
			body.Input = append(body.Input, replyItems(m, features)...)
		case message.Tool:
			for _, result := range m.Results() {
				output := inputItem{Type: "function_call_output", CallID: result.CallID, Output: &result.Text}
				body.Input = append(body.Input, output)
			}
		default:
			body.Input = append(body.Input, userItem(m))
		}
	}
	return body
}

func (body *responsesRequest) askForReasoning(effort config.Effort, features *wire.Features) {
	if features.Use(wire.SealedThinking) { // with nothing stored, reasoning can go back only in this form
		body.Include = []string{"reasoning.encrypted_content"}
	}
	if !features.Use(wire.Thinking) {
		return
	}
	if effort != config.EffortOff {
		body.Reasoning.Summary = wire.Optional(features, wire.Summaries, "auto")
	}
	if effort == config.EffortOff || effort.IsLevel() {
		body.Reasoning.Effort = effortName(effort, features)
	}
}

func userItem(m message.Message) inputItem {
	item := inputItem{Type: "message", Role: message.User}
	if text := m.Text(); text != "" {
		item.Content = append(item.Content, itemContent{Type: "input_text", Text: text})
	}
	for _, image := range m.Images() {
		item.Content = append(item.Content, itemContent{Type: "input_image", ImageURL: dataURL(image), Detail: "auto"})
	}
	return item
}

// replyItems returns the items of one reply. The service refuses a reasoning item without the item that
// followed it, and an item's id without the reasoning before it.
func replyItems(m message.Message, features *wire.Features) []inputItem {
	var items []inputItem
	afterReasoning := false
	for _, part := range m.Parts {
		var id string
		if afterReasoning {
			id = part.Signature
		}
		switch {
		case part.Opaque != nil && part.Field == itemField && features.Use(wire.PastThinking):
			items = append(items, inputItem{AsItCame: part.Opaque})
			afterReasoning = true
		case part.Call != nil:
			items = append(items, inputItem{
				Type: "function_call", ID: id, CallID: part.Call.ID, Name: part.Call.Name,
				Arguments: string(part.Call.Object()),
			})
		case part.Kind == message.TextPart && part.Text != "":
			items = append(items, inputItem{
				Type: "message", ID: id, Role: message.Assistant, Status: "completed", Phase: part.Field,
				Content: []itemContent{{Type: "output_text", Text: part.Text, Annotations: []struct{}{}}},
			})
		}
	}
	for i, item := range slices.Backward(items) {
		if item.AsItCame == nil {
			return items[:i+1]
		}
	}
	return nil
}
