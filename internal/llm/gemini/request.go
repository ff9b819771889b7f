package gemini

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/config"
	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

// foreignSignature is the documented stand-in for a call that this model did not sign.
const foreignSignature = "skip_thought_signature_validator"

type generateRequest struct {
	System   content   `json:"systemInstruction,omitzero"`
	Contents []content `json:"contents"`
	Tools    []toolSet `json:"tools,omitempty"`
	Config   struct {
		MaxTokens   int            `json:"maxOutputTokens,omitzero"`
		Temperature *float64       `json:"temperature,omitzero"`
		TopP        *float64       `json:"topP,omitzero"`
		TopK        *int           `json:"topK,omitzero"`
		Seed        *int           `json:"seed,omitzero"`
		Stop        []string       `json:"stopSequences,omitempty"`
		MediaType   string         `json:"responseMimeType,omitzero"`
		Schema      jsontext.Value `json:"responseJsonSchema,omitzero"`
		Thinking    thinking       `json:"thinkingConfig,omitzero"`
	} `json:"generationConfig,omitzero"`
}

type thinking struct {
	IncludeThoughts bool   `json:"includeThoughts,omitzero"`
	Level           string `json:"thinkingLevel,omitzero"`
	Budget          *int   `json:"thinkingBudget,omitzero"`
}

type toolSet struct {
	Declarations []declaration `json:"functionDeclarations"`
}

type declaration struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  jsontext.Value `json:"parametersJsonSchema"`
}

type content struct {
	Role  string `json:"role,omitzero"`
	Parts []part `json:"parts"`
}

// part is used in both directions.
type part struct {
	Text      string            `json:"text,omitzero"`
	Thought   bool              `json:"thought,omitzero"`
	Image     *inlineData       `json:"inlineData,omitzero"`
	Call      *functionCall     `json:"functionCall,omitzero"`
	Response  *functionResponse `json:"functionResponse,omitzero"`
	Signature string            `json:"thoughtSignature,omitzero"`
}

type inlineData struct {
	MimeType string `json:"mimeType"`
	Data     []byte `json:"data"`
}

type functionCall struct {
	ID   string         `json:"id,omitzero"`
	Name string         `json:"name"`
	Args jsontext.Value `json:"args"`
}

type functionResponse struct {
	ID       string `json:"id,omitzero"`
	Name     string `json:"name"`
	Response struct {
		Output *string `json:"output,omitzero"`
		Error  *string `json:"error,omitzero"`
	} `json:"response"`
}

func encode(request wire.Request, features *wire.Features) generateRequest {
	var body generateRequest
	if request.System != "" {
		body.System.Parts = []part{{Text: request.System}}
	}
	body.Config.MaxTokens = wire.Optional(features, wire.OutputCap, request.MaxTokens)
	body.Config.Temperature = wire.Optional(features, wire.Temperature, request.Temperature)
	body.Config.TopP = wire.Optional(features, wire.TopP, request.TopP)
	body.Config.TopK = wire.Optional(features, wire.TopK, request.TopK)
	body.Config.Seed = wire.Optional(features, wire.Seed, request.Seed)
	body.Config.Stop = features.Stops()
	body.Config.Thinking = wire.Optional(features, wire.Thinking, thinkingFor(request.Model, request.Effort, features))
	if request.Schema != nil && features.Use(wire.Schema) {
		body.Config.MediaType = "application/json"
		body.Config.Schema = request.Schema
	}
	if len(request.Tools) > 0 && features.Use(wire.Tools) {
		var set toolSet
		for _, spec := range request.Tools {
			set.Declarations = append(set.Declarations, declaration(spec))
		}
		body.Tools = []toolSet{set}
	}
	for _, m := range request.Messages {
		body.Contents = append(body.Contents, encodeMessage(m, features))
	}
	return body
}

func thinkingFor(model string, effort config.Effort, features *wire.Features) thinking {
	t := thinking{IncludeThoughts: effort != config.EffortOff}
	switch {
	case effort != config.EffortOff && !effort.IsLevel():
	case strings.Contains(model, "gemini-2.") && effort == config.EffortOff:
		t.Budget = new(0)
	case strings.Contains(model, "gemini-2."):
		budgets := map[config.Effort]int{"low": 1024, "medium": 8192, "high": 24576}
		t.Budget = new(budgets[effort.Common()])
	case effort == config.EffortOff:
		t.Level = "LOW" // the least that every later model takes
	case effort == config.EffortMax:
		t.Level = "HIGH"
	default:
		t.Level = strings.ToUpper(string(features.Level(effort)))
	}
	return t
}

func encodeMessage(m message.Message, features *wire.Features) content {
	encoded := content{Role: "user"}
	if m.Role == message.Assistant {
		encoded.Role = "model"
	}
	firstCall := true
	for _, p := range m.Parts {
		var next part
		switch {
		case p.Kind == message.TextPart && p.Text != "":
			next.Text = p.Text
		case p.Image != nil:
			next.Image = &inlineData{p.Image.MediaType, p.Image.Data}
		case p.Call != nil:
			next.Call = &functionCall{ID: givenID(p.Call.ID), Name: p.Call.Name, Args: p.Call.Object()}
		case p.Result != nil:
			next.Response = encodeResult(*p.Result)
		default:
			continue // thought summaries need not go back
		}
		next.Signature = wire.Optional(features, wire.PastThinking, p.Signature)
		if p.Call != nil && firstCall {
			firstCall = false
			if next.Signature == "" {
				next.Signature = foreignSignature
			}
		}
		encoded.Parts = append(encoded.Parts, next)
	}
	return encoded
}

func encodeResult(result message.Result) *functionResponse {
	encoded := &functionResponse{ID: givenID(result.CallID), Name: result.Name}
	if result.Failed {
		encoded.Response.Error = &result.Text
	} else {
		encoded.Response.Output = &result.Text
	}
	return encoded
}

func givenID(id string) string {
	if wire.InventedID(id) {
		return ""
	}
	return id
}
