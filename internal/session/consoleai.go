package session

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/message"
	"nacre/internal/message/picture"
)

// foreignMessage is a message of a request to OpenAI, Ollama or Gemini, whose fields do not clash.
type foreignMessage struct {
	Role      string         `json:"role"`
	Content   jsontext.Value `json:"content"` // a string, or parts
	Parts     []foreignPart  `json:"parts"`
	Images    []string       `json:"images"`
	ToolCalls []struct {
		ID       string      `json:"id"`
		Function foreignCall `json:"function"`
	} `json:"tool_calls"`
	ToolCallID string `json:"tool_call_id"`
	ToolName   string `json:"tool_name"`
	Name       string `json:"name"`
}

type foreignPart struct {
	Text     string `json:"text"`
	Thought  bool   `json:"thought"`
	ImageURL struct {
		URL string `json:"url"`
	} `json:"image_url"`
	InlineData struct {
		Data string `json:"data"`
	} `json:"inlineData,case:ignore"`
	Call     *foreignCall `json:"functionCall,case:ignore"`
	Response *foreignCall `json:"functionResponse,case:ignore"`
}

type foreignCall struct {
	ID        string         `json:"id"`
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
	Args      jsontext.Value `json:"args"`
	Response  jsontext.Value `json:"response"`
}

// ImportConsoleAI reads a session that consoleAI saved: an array of messages in the request form of
// OpenAI, Ollama or Gemini. System messages are left out, since the system prompt is a setting.
func ImportConsoleAI(text string) ([]message.Message, error) {
	var foreign []foreignMessage
	if err := json.Unmarshal([]byte(text), &foreign, jsontext.AllowInvalidUTF8(true)); err != nil {
		if syntax, damaged := errors.AsType[*jsontext.SyntacticError](err); damaged {
			return nil, fmt.Errorf("it is not a JSON array of messages: it is damaged at byte %d", syntax.ByteOffset)
		}
		return nil, errors.New("it is not a JSON array of messages")
	}
	var imported importer
	for i, m := range foreign {
		if err := imported.add(m); err != nil {
			return nil, fmt.Errorf("message %d: %w", i+1, err)
		}
	}
	if len(imported.history) == 0 {
		return nil, errors.New("it holds no conversation")
	}
	return imported.history, nil
}

type importer struct {
	history []message.Message
	calls   int
	waiting []message.Call // those of the last reply that have no result yet
}

func (im *importer) add(m foreignMessage) error {
	role := message.Role(strings.ToLower(m.Role))
	switch role {
	case "system", "developer":
		return nil
	case "model", message.Assistant:
		role = message.Assistant
		im.waiting = nil
	case message.Tool, "function":
		if m.Parts == nil {
			im.answer(m.ToolCallID, cmp.Or(m.ToolName, m.Name), unquoted(m.Content))
			return nil
		}
	case message.User:
	default:
		return fmt.Errorf("its role is %q", m.Role)
	}

	foreignParts := m.Parts
	if m.Content.Kind() != '[' {
		foreignParts = append(foreignParts, foreignPart{Text: unquoted(m.Content)})
	} else if err := json.Unmarshal(m.Content, &foreignParts, jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	for _, data := range m.Images {
		var part foreignPart
		part.InlineData.Data = data
		foreignParts = append(foreignParts, part)
	}
	for _, call := range m.ToolCalls {
		call.Function.ID = call.ID
		foreignParts = append(foreignParts, foreignPart{Call: &call.Function})
	}
	converted := message.Message{Role: role}
	for _, part := range foreignParts {
		if part.Call != nil && role != message.Assistant {
			return fmt.Errorf("it calls a tool, but its role is %q", m.Role)
		}
		converted.Parts = append(converted.Parts, im.convert(part)...)
	}
	if len(converted.Parts) > 0 && (role == message.User || role == message.Assistant) {
		im.history = append(im.history, converted)
	}
	return nil
}

func (im *importer) convert(part foreignPart) []message.Part {
	_, embedded, _ := strings.Cut(part.ImageURL.URL, ";base64,")
	switch encoded := cmp.Or(embedded, part.InlineData.Data); {
	case encoded != "":
		data, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil || picture.Sniff(data) == "" {
			return []message.Part{message.Text("[An image was here, which could not be read.]")}
		}
		image := &message.Image{MediaType: picture.Sniff(data), Data: data}
		return []message.Part{{Kind: message.ImagePart, Image: image}}
	case part.ImageURL.URL != "":
		return []message.Part{message.Text("[An image at " + part.ImageURL.URL + "]")}
	case part.Call != nil:
		im.calls++
		call := message.Call{
			ID: cmp.Or(part.Call.ID, fmt.Sprintf("call_imported_%d", im.calls)), Name: part.Call.Name,
			Arguments: cmp.Or(unquoted(part.Call.Arguments), unquoted(part.Call.Args), "{}"),
		}
		im.waiting = append(im.waiting, call)
		return []message.Part{{Kind: message.CallPart, Call: &call}}
	case part.Response != nil:
		im.answer(part.Response.ID, part.Response.Name, unquoted(part.Response.Response))
	case part.Thought && part.Text != "":
		return []message.Part{{Kind: message.ReasoningPart, Text: part.Text}}
	case part.Text != "":
		return []message.Part{message.Text(part.Text)}
	}
	return nil
}

// answer pairs a result with its call by id, or else by name, or else in order. One whose call was
// trimmed away is kept as text.
func (im *importer) answer(id, name, text string) {
	best := -1
	for i, call := range im.waiting {
		if call.ID == id || (best < 0 && (name == "" || call.Name == name)) {
			best = i
		}
	}
	if best < 0 {
		im.history = append(im.history, message.FromUser("A tool answered: "+text))
		return
	}
	im.history = append(im.history, message.FromTools(im.waiting[best].Succeed(text)))
	im.waiting = append(im.waiting[:best], im.waiting[best+1:]...)
}

// unquoted returns a JSON string's text, "" for null, and anything else as compact JSON.
func unquoted(value jsontext.Value) string {
	switch value.Kind() {
	case 0, 'n':
		return ""
	case '"':
		text, _ := jsontext.AppendUnquote(nil, value) // its only complaint is bad UTF-8, which it replaces
		return string(text)
	}
	_ = value.Compact()
	return string(value)
}
