// Package picker has the user choose a provider or a model, the same way for every front end.
package picker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
	"nacre/internal/llm"
	"nacre/internal/term"
)

// Model returns the ID of the chat model that words stand for: the only match, or else the user's pick
// among the matches. The menu marks the current model.
func Model(
	ctx context.Context, terminal *term.Terminal, provider string, models []llm.Model, words, current string,
) (string, error) {
	if exact, found := llm.FindModel(models, words); found {
		return exact.ID, nil
	}
	models = Matching(ForChat(models), "")
	switch matches := Matching(models, words); {
	case len(matches) == 0:
		return "", NoMatch(provider, models, words)
	case len(matches) == 1 && words != "":
		return matches[0].ID, nil
	}
	listed, _ := llm.FindModel(models, current)
	menu := term.Menu{Title: "Models of " + provider, Heading: ModelHeading(), Current: listed.ID, Search: words}
	if _, err := strconv.Atoi(words); err == nil {
		menu.Search += " " // or it would be taken as a position
	}
	for _, model := range models {
		menu.Items = append(menu.Items, ModelRow(model))
	}
	return terminal.Pick(ctx, menu)
}

// ForChat returns the models that can chat.
func ForChat(models []llm.Model) []llm.Model {
	return slices.DeleteFunc(slices.Clone(models), func(model llm.Model) bool { return !model.Chat })
}

// Matching returns, in order, the models whose ids hold every one of the words.
func Matching(models []llm.Model, words string) []llm.Model {
	holdsAll := suggest.HoldsAll(words)
	matches := slices.DeleteFunc(slices.Clone(models), func(model llm.Model) bool { return !holdsAll(model.ID) })
	slices.SortFunc(matches, func(a, b llm.Model) int {
		return cmp.Compare(strings.ToLower(a.ID), strings.ToLower(b.ID))
	})
	return matches
}

// NoMatch is the error for words that match none of models.
func NoMatch(provider string, models []llm.Model, words string) error {
	if len(models) == 0 {
		return problem.WithHint(fmt.Errorf("%s lists no chat model", provider),
			"`nacre models --all` shows its other models, and `nacre setup` can download one for Ollama")
	}
	ids := make([]string, len(models))
	for i, model := range models {
		ids[i] = model.ID
	}
	all := suggest.Vocabulary{Names: ids, List: llm.WhereModelsAre(ids)}
	return problem.Usage(fmt.Sprintf("no model of %s matches %q", provider, words), all.Hint(words))
}

// ModelHeading names the cells of a ModelRow.
func ModelHeading() []term.Span {
	return []term.Span{
		term.Dim.Text("MODEL"), term.Dim.Text("CONTEXT"), term.Dim.Text("IN/OUT PER 1M"), term.Dim.Text("ABILITIES"),
	}
}

const unknown = "-"

// ModelRow describes a model.
func ModelRow(model llm.Model) []term.Span {
	window, price := unknown, unknown
	if model.Window > 0 {
		window = tokens(model.Window)
	}
	if model.Price != nil {
		price = dollars(model.Price.Input) + "/" + dollars(model.Price.Output)
	}
	if model.Price != nil && model.Price.Input+model.Price.Output == 0 {
		price = "free"
	}
	return []term.Span{
		term.Plain.Line(model.ID), term.Plain.Text(window), term.Plain.Text(price), term.Dim.Text(abilities(model)),
	}
}

func tokens(count int) string {
	switch {
	case count >= 1e6:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(count)/1e6), ".0") + "M"
	case count >= 1e3:
		return fmt.Sprintf("%dK", count/1e3)
	}
	return strconv.Itoa(count)
}

// dollars shows cents, and more digits where cents would misstate a small price.
func dollars(amount float64) string {
	cents, exact := fmt.Sprintf("%.2f", amount), strconv.FormatFloat(amount, 'f', -1, 64)
	if amount < 1 && len(exact) > len(cents) {
		return "$" + exact
	}
	return "$" + cents
}

func abilities(model llm.Model) string {
	var names []string
	for _, ability := range []struct {
		has  bool
		name string
	}{{model.Tools, "tools"}, {model.Vision, "vision"}, {model.Reasoning, "reasoning"}, {model.Cloud, "cloud"}} {
		if ability.has {
			names = append(names, ability.name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), unknown)
}
