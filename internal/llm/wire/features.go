package wire

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"nacre/internal/config"
)

// Feature is a part of a request that can be left out. Its value names it to the user.
type Feature string

// The optional parts of a request.
const (
	Temperature    Feature = "temperature"
	TopP           Feature = "top_p"
	TopK           Feature = "top_k"
	Seed           Feature = "seed"
	Stop           Feature = "the stop sequences"
	Schema         Feature = "structured output"
	StrictSchema   Feature = "strict mode for the schema"
	RareEffort     Feature = "that level of reasoning"
	OutputCap      Feature = "the output cap"
	OldCapName     Feature = "the parameter max_tokens"
	UsageReport    Feature = "the request for token counts"
	Caching        Feature = "prompt caching"
	Thinking       Feature = "the reasoning setting"
	PastThinking   Feature = "earlier reasoning"
	ForgetThinking Feature = "dropping earlier reasoning"
	SealedThinking Feature = "encrypted reasoning"
	Summaries      Feature = "reasoning summaries"
	PastImages     Feature = "the earlier images"
	PageImages     Feature = "the pages that are images"
	Tools          Feature = "tools"
)

var (
	aboutImages   = []string{"image", "vision", "multimodal", "content must be a string"}
	aboutThinking = []string{"thinking", "reasoning", "think", "effort", "output_config", "chat_template_kwargs"}
	aboutSchema   = []string{
		"response_format", "json_schema", "jsonschema", "json schema", "json mode", "structured output",
		"output_config.format", "output format", "text.format", "response mime type", "invalid format", "grammar",
	}
)

// featureNames lists how services name each feature in a refusal. A refusal can name several, as
// "tools with reasoning_effort" does, so the least missed come first.
var featureNames = []struct {
	feature Feature
	words   []string
}{
	{ForgetThinking, []string{"must be passed back", "reasoning_content is missing", "missing `reasoning_content`"}},
	{PastThinking, []string{
		"bound to a different conversation", "signature", "reasoning_content", "reasoning_details",
		"'reasoning' is unsupported", "of type 'reasoning'", "'reasoning' item", "encrypted", "not persisted",
	}},
	{SealedThinking, []string{"encrypted", "'include'", "include:", "include is"}},
	{Summaries, []string{"summar"}},
	{PastImages, aboutImages},
	{PageImages, aboutImages},
	{UsageReport, []string{"stream_options", "include_usage"}},
	{Caching, []string{"cache_control"}},
	{TopP, []string{"top_p", "topp"}},
	{Temperature, []string{"temperature"}},
	{TopK, []string{"top_k", "topk"}},
	{Seed, []string{"seed"}},
	{Stop, []string{"stop"}},
	{StrictSchema, aboutSchema},
	{Schema, aboutSchema},
	{RareEffort, aboutThinking},
	{Thinking, aboutThinking},
	{OldCapName, []string{"'max_completion_tokens' instead"}},
	{OutputCap, []string{"max_tokens", "max_completion_tokens", "maxoutputtokens", "max_output_tokens"}},
	{Tools, []string{"tools", "tool use", "tool calling", "tool choice", "function calling"}},
}

// Refusals remembers the features that a model would not take. It is safe for concurrent use.
type Refusals struct{ refused sync.Map }

// Features returns the record for one attempt at request.
func (r *Refusals) Features(request Request) *Features {
	return &Features{refusals: r, request: request}
}

// Features tracks which optional parts one attempt sent, so that a refusal can be traced to one.
type Features struct {
	refusals *Refusals
	request  Request
	sent     []Feature
}

// refusal is a feature with the value that the user gave it, since another value may be taken.
type refusal struct {
	feature Feature
	value   string
}

func (f *Features) refusalOf(feature Feature) refusal {
	switch feature {
	case Temperature, TopP, TopK, Seed:
		return refusal{feature, f.request.Get(string(feature))}
	case Stop:
		return refusal{feature, f.request.Get("stop")}
	case OutputCap:
		return refusal{feature, f.request.Get("max_tokens")}
	case Thinking, RareEffort:
		return refusal{feature, string(f.request.Effort)}
	case Schema, StrictSchema:
		return refusal{feature, string(f.request.Schema)}
	}
	return refusal{feature: feature}
}

// Use reports whether to send feature. A protocol asks only when it has something to send.
func (f *Features) Use(feature Feature) bool {
	if f.Refused(feature) {
		return false
	}
	f.sent = append(f.sent, feature)
	return true
}

// Refused reports whether the model has refused feature.
func (f *Features) Refused(feature Feature) bool {
	_, refused := f.refusals.refused.Load(f.refusalOf(feature))
	return refused
}

// Optional returns value if it is set and feature may be sent, and otherwise the zero value.
func Optional[T comparable](f *Features, feature Feature, value T) T {
	var zero T
	if value == zero || !f.Use(feature) {
		return zero
	}
	return value
}

// Stops returns the request's stop sequences, if they may be sent.
func (f *Features) Stops() []string {
	if len(f.request.Stop) == 0 || !f.Use(Stop) {
		return nil
	}
	return f.request.Stop
}

// Level returns effort, or the nearest common level once the model has refused it. To send none would leave the
// model at its default, which may be further from what was asked.
func (f *Features) Level(effort config.Effort) config.Effort {
	if effort == effort.Common() || f.Use(RareEffort) {
		return effort
	}
	return effort.Common()
}

// Refuse leaves feature out from now on, and reports whether that is news.
func (f *Features) Refuse(feature Feature) bool {
	_, known := f.refusals.refused.LoadOrStore(f.refusalOf(feature), true)
	return !known
}

// Blame returns the feature, among those sent to model, that failure complains of.
func (f *Features) Blame(failure *Error, model string) (Feature, bool) {
	isRefusal := failure.Status == http.StatusBadRequest || failure.Status == http.StatusUnprocessableEntity ||
		failure.says("no endpoints found that support", "--jinja", "image input", "multimodal", "not persisted") ||
		failure.coded("multimodal_not_enabled")
	if !isRefusal || failure.TooLong() || failure.BotchedCall() {
		return "", false
	}
	// A model's own name can hold a word such as "thinking".
	words := strings.Fields(strings.ToLower(failure.Param + " " + failure.Message))
	words = slices.DeleteFunc(words, func(word string) bool {
		name := strings.Trim(word, "\"'`.,:")
		return name == strings.ToLower(model) || strings.Contains(name, "/")
	})
	complaint := strings.Join(words, " ")
	for _, named := range featureNames {
		if slices.Contains(f.sent, named.feature) && containsAny(complaint, named.words...) {
			return named.feature, true
		}
	}
	return "", false
}
