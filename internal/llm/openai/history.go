package openai

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/lazy"
	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

type chatMessage struct {
	Role             string           `json:"role"`
	Content          content          `json:"content"`
	ToolCalls        []toolCall       `json:"tool_calls,omitempty"`
	ToolCallID       string           `json:"tool_call_id,omitzero"`
	Reasoning        string           `json:"reasoning,omitzero"`
	ReasoningContent *string          `json:"reasoning_content,omitzero"`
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

// extraContent is where Google's imitations of this protocol carry a call's signature.
type extraContent struct {
	Google thoughtSignature `json:"google,omitzero"`
	Vertex thoughtSignature `json:"vertex,omitzero"`
}

type thoughtSignature struct {
	Signature string `json:"thought_signature"`
}

// vertexField marks a call whose signature came under that name.
const vertexField = "vertex"

// content is a plain string unless it has more than text, because some models refuse an array.
type content struct {
	text     string
	thinking string
	images   []message.Image
}

func (c content) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if len(c.images) == 0 && c.thinking == "" {
		return encoder.WriteToken(jsontext.String(c.text))
	}
	type imageURL struct {
		URL string `json:"url"`
	}
	type part struct {
		Type     string   `json:"type"`
		Text     string   `json:"text,omitzero"`
		Thinking []part   `json:"thinking,omitzero"`
		Image    imageURL `json:"image_url,omitzero"`
	}
	var parts []part
	if c.thinking != "" {
		parts = append(parts, part{Type: "thinking", Thinking: []part{{Type: "text", Text: c.thinking}}})
	}
	if c.text != "" {
		parts = append(parts, part{Type: "text", Text: c.text})
	}
	for _, image := range c.images {
		parts = append(parts, part{Type: "image_url", Image: imageURL{dataURL(image)}})
	}
	return json.MarshalEncode(encoder, parts)
}

func dataURL(image message.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}

// encodeHistory sends reasoning back only within the present tool loop, unless the service demands all of it.
func (d Dialect) encodeHistory(request wire.Request, features *wire.Features) []chatMessage {
	hasCalls := func(m message.Message) bool { return m.Role == message.Tool }
	usesTools := len(request.Tools) > 0 || slices.ContainsFunc(request.Messages, hasCalls)
	allReasoning := usesTools && (d.AllReasoning || !features.Use(wire.ForgetThinking))
	loopStart := len(message.Rewind(request.Messages))
	var history []chatMessage
	for i, m := range request.Messages {
		if m.Role == message.Tool {
			for _, result := range m.Results() {
				history = append(history, chatMessage{
					Role: "tool", ToolCallID: d.callID(result.CallID), Content: content{text: result.Text},
				})
			}
			continue
		}
		if d.Mistral && m.Role == message.User && i > 0 && request.Messages[i-1].Role == message.Tool {
			history = append(history, chatMessage{Role: "assistant", Content: content{text: "[Interrupted.]"}})
		}
		encoded := d.encodeMessage(m)
		if allReasoning || i >= loopStart {
			encoded.addReasoning(m, features)
		}
		if allReasoning && m.Role == message.Assistant {
			encoded.ReasoningContent = cmp.Or(encoded.ReasoningContent, new(""))
		}
		history = append(history, encoded)
	}
	return history
}

func (d Dialect) encodeMessage(m message.Message) chatMessage {
	encoded := chatMessage{Role: string(m.Role), Content: content{text: m.Text(), images: m.Images()}}
	for _, part := range m.Parts {
		if part.Call == nil {
			continue
		}
		call := toolCall{ID: d.callID(part.Call.ID), Type: "function"}
		call.Function.Name = part.Call.Name
		call.Function.Arguments = string(part.Call.Object())
		switch part.Field {
		case "":
			call.Extra.Google.Signature = part.Signature
		case vertexField:
			call.Extra.Vertex.Signature = part.Signature
		}
		encoded.ToolCalls = append(encoded.ToolCalls, call)
	}
	return encoded
}

// addReasoning adds m's reasoning in the form in which it came.
func (c *chatMessage) addReasoning(m message.Message, features *wire.Features) {
	for _, part := range m.Parts {
		canGoBack := part.Kind == message.ReasoningPart && (part.Opaque != nil || part.Field != "")
		switch {
		case !canGoBack, part.Field == itemField, !features.Use(wire.PastThinking):
		case part.Opaque != nil:
			c.ReasoningDetails = append(c.ReasoningDetails, part.Opaque)
		case part.Field == reasoningField:
			c.Reasoning += part.Text
		case part.Field == reasoningContentField:
			c.ReasoningContent = new(*cmp.Or(c.ReasoningContent, new("")) + part.Text)
		case part.Field == thinkingField:
			c.Content.thinking += part.Text
		}
	}
}

var mistralCallID = lazy.Regexp(`^[A-Za-z0-9]{9}$`)

// callID returns id in a form that the service takes, which for a call by another model it may not have.
func (d Dialect) callID(id string) string {
	if !d.Mistral || mistralCallID().MatchString(id) {
		return id
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(id)))[:9]
}
