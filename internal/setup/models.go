package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nacre/internal/llm"
	"nacre/internal/near"
	"nacre/internal/problem"
	"nacre/internal/term"
)

// Listing is a request for a provider's models.
type Listing struct {
	Words []string
	All   bool // include models that cannot chat
	JSON  bool
}

// Show writes the matching models to standard output.
func (l Listing) Show(ctx context.Context, client *llm.Client, streams *term.Streams) error {
	stop := streams.Err.Spin("Fetching the list")
	models, err := client.DescribedModels(ctx)
	stop()
	if err != nil {
		return err
	}
	if !l.All {
		models = slices.DeleteFunc(models, notForChat)
	}
	matches := filter(models, l.Words)
	if len(matches) == 0 {
		return l.noMatch(client.Endpoint.Provider, models)
	}
	slices.SortFunc(matches, func(a, b llm.Model) int { return cmp.Compare(strings.ToLower(a.ID), strings.ToLower(b.ID)) })
	if l.JSON {
		return term.WriteJSON(streams.Out, matches)
	}
	showModels(streams.Out, matches)
	return streams.Out.Err()
}

func (l Listing) noMatch(provider string, models []llm.Model) error {
	if len(models) == 0 {
		return problem.WithHint(fmt.Errorf("%s lists no chat model", provider), "--all shows its other models, and `nacre setup` can download one for Ollama")
	}
	words := strings.Join(l.Words, " ")
	var ids []string
	for _, model := range models {
		ids = append(ids, model.ID)
	}
	hint := "the nearest are " + strings.Join(near.Closest(words, ids, 3), ", ")
	if service, ok := llm.FindService(l.Words[0]); ok {
		hint = "for that provider's models, run `nacre models -p " + service.Name + "`"
	}
	return problem.Usage(fmt.Sprintf("no model of %s matches %q", provider, words), hint)
}

func notForChat(model llm.Model) bool { return !model.Chat }

// filter returns the models whose ids hold every one of the words, in any order and letter case.
func filter(models []llm.Model, words []string) []llm.Model {
	words = strings.Fields(strings.ToLower(strings.Join(words, " ")))
	return slices.DeleteFunc(slices.Clone(models), func(model llm.Model) bool {
		id := strings.ToLower(model.ID)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(id, word) })
	})
}

// showModels writes a table with one model a line, and a heading if a person is reading.
func showModels(out *term.Output, models []llm.Model) {
	const unknown = "-"
	var rows [][]term.Span
	if out.IsTerminal() {
		rows = append(rows, []term.Span{term.Dim.Text("MODEL"), term.Dim.Text("CONTEXT"), term.Dim.Text("IN/OUT PER 1M"), term.Dim.Text("ABILITIES")})
	}
	for _, model := range models {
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
		rows = append(rows, []term.Span{term.Accent.Line(model.ID), term.Plain.Text(window), term.Plain.Text(price), term.Plain.Text(abilities(model))})
	}
	out.Table(rows)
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
	return strings.Join(names, ", ")
}
