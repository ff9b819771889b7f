package openai

import (
	"cmp"
	"context"
	"math"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/llm/wire"
)

// listedModel is the union of what the services say about a model.
type listedModel struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Active   *bool  `json:"active"`
	Shutdown string `json:"shutdown_date"`

	ContextLength int `json:"context_length"`
	ContextWindow int `json:"context_window"`
	ContextSize   int `json:"context_size"`
	MaxContext    int `json:"max_context_length"`
	MaxModelLen   int `json:"max_model_len"`
	Meta          struct {
		InUse int `json:"n_ctx"`
	} `json:"meta"`

	Pricing struct {
		PromptPerToken     wire.Scalar `json:"prompt"`
		CompletionPerToken wire.Scalar `json:"completion"`
		InputPerMillion    wire.Scalar `json:"input"`
		OutputPerMillion   wire.Scalar `json:"output"`
	} `json:"pricing"`
	InputNovita  wire.Scalar `json:"input_token_price_per_m"`
	OutputNovita wire.Scalar `json:"output_token_price_per_m"`

	Parameters        []string `json:"supported_parameters"`
	SupportedFeatures []string `json:"supported_features"`
	Features          []string `json:"features"`
	modalities
	Architecture modalities `json:"architecture"`
}

type modalities struct {
	Inputs  []string `json:"input_modalities"`
	Outputs []string `json:"output_modalities"`
}

// modelList is {"data": [...]}, or from Together the bare array.
type modelList []jsontext.Value

func (l *modelList) UnmarshalJSON(data []byte) (err error) {
	if jsontext.Value(data).Kind() == '[' {
		*l, err = wire.Decode[[]jsontext.Value](data)
		return err
	}
	wrapper, err := wire.Decode[struct {
		Data []jsontext.Value `json:"data"`
	}](data)
	*l = wrapper.Data
	return err
}

// Models implements wire.Protocol.
func (c *Client) Models(ctx context.Context) ([]wire.Model, error) {
	if c.dialect.SearchesModels {
		return c.searchModels(ctx)
	}
	list, err := wire.Fetch[modelList](ctx, c.conn, c.conn.URL("models", nil), nil)
	var models []wire.Model
	for _, entry := range list {
		listed, err := wire.Decode[listedModel](entry)
		if err != nil {
			// Another service may use one of these names for something else. The id still serves.
			named, _ := wire.Decode[struct {
				ID string `json:"id"`
			}](entry)
			listed = listedModel{ID: named.ID}
		}
		if listed.ID != "" {
			models = append(models, listed.model())
		}
	}
	return models, err
}

func (l listedModel) model() wire.Model {
	abilities := slices.Concat(l.Parameters, l.SupportedFeatures, l.Features)
	inputs := slices.Concat(l.Inputs, l.Architecture.Inputs)
	outputs := slices.Concat(l.Outputs, l.Architecture.Outputs)
	retired := (l.Active != nil && !*l.Active) || (l.Shutdown != "" && l.Shutdown <= time.Now().Format(time.DateOnly))
	hasChatType := slices.Contains([]string{"", "model", "chat"}, l.Type)
	writesText := len(outputs) == 0 || slices.Contains(outputs, "text")
	return wire.Model{
		ID:        l.ID,
		Chat:      wire.NamedForChat(l.ID) && !retired && hasChatType && writesText,
		Window:    cmp.Or(l.ContextLength, l.ContextWindow, l.ContextSize, l.MaxContext, l.MaxModelLen, l.Meta.InUse),
		Price:     l.price(),
		Tools:     slices.Contains(abilities, "tools") || slices.Contains(abilities, "function-calling"),
		Vision:    slices.Contains(inputs, "image"),
		TextOnly:  len(inputs) > 0 && !slices.Contains(inputs, "image"),
		Reasoning: slices.Contains(abilities, "reasoning"),
	}
}

func (l listedModel) price() *wire.Price {
	perMillion := scaledPrice(l.Pricing.InputPerMillion, l.Pricing.OutputPerMillion, 1)
	if perMillion != nil && *perMillion == (wire.Price{}) {
		perMillion = nil // Together lists zeros for models that are paid for by the hour
	}
	return cmp.Or(scaledPrice(l.Pricing.PromptPerToken, l.Pricing.CompletionPerToken, 1e6), perMillion,
		scaledPrice(l.InputNovita, l.OutputNovita, 1e-4))
}

// scaledPrice returns nil for a price that is absent, or negative as a router's is.
func scaledPrice(input, output wire.Scalar, toDollarsPerMillion float64) *wire.Price {
	var dollars [2]float64
	for i, text := range []wire.Scalar{input, output} {
		amount, err := strconv.ParseFloat(string(text), 64)
		if err != nil || amount < 0 || math.IsInf(amount, 0) || math.IsNaN(amount) {
			return nil
		}
		dollars[i] = math.Round(amount*toDollarsPerMillion*1e6) / 1e6
	}
	return &wire.Price{Input: dollars[0], Output: dollars[1]}
}

type cloudflareModel struct {
	Name string `json:"name"`
	Task struct {
		Name string `json:"name"`
	} `json:"task"`
	Properties []struct {
		ID    string      `json:"property_id"`
		Value wire.Scalar `json:"value"`
	} `json:"properties"`
}

// searchModels pages until nothing new comes, because Cloudflare's total_count is wrong.
func (c *Client) searchModels(ctx context.Context) ([]wire.Model, error) {
	var models []wire.Model
	for page := 1; page <= wire.MaxPages; page++ {
		query := url.Values{"page": {strconv.Itoa(page)}, "per_page": {"100"}}
		address := c.conn.URL("", query).JoinPath("../models/search")
		list, err := wire.Fetch[struct {
			Result []cloudflareModel `json:"result"`
		}](ctx, c.conn, address, nil)
		if err != nil {
			return nil, err
		}
		known := len(models)
		for _, listed := range list.Result {
			if !slices.ContainsFunc(models, func(m wire.Model) bool { return m.ID == listed.Name }) {
				models = append(models, listed.model())
			}
		}
		if len(models) == known {
			break
		}
	}
	return models, nil
}

func (l cloudflareModel) model() wire.Model {
	model := wire.Model{ID: l.Name, Chat: l.Task.Name == "Text Generation"}
	for _, property := range l.Properties {
		switch property.ID {
		case "context_window":
			model.Window, _ = strconv.Atoi(string(property.Value))
		case "function_calling":
			model.Tools = property.Value == "true"
		case "vision":
			model.Vision = property.Value == "true"
		case "reasoning":
			model.Reasoning = property.Value == "true"
		case "price":
			model.Price = cloudflarePrice(property.Value)
		}
	}
	return model
}

func cloudflarePrice(property wire.Scalar) *wire.Price {
	rates, _ := wire.Decode[[]struct {
		Unit  string      `json:"unit"`
		Price wire.Scalar `json:"price"`
	}]([]byte(property)) // a price in another form is an unknown one
	var input, output wire.Scalar
	for _, rate := range rates {
		switch rate.Unit {
		case "per M input tokens":
			input = rate.Price
		case "per M output tokens":
			output = rate.Price
		}
	}
	return scaledPrice(input, output, 1)
}
