package setup

import (
	"context"
	"strings"

	"nacre/internal/app/picker"
	"nacre/internal/base/problem"
	"nacre/internal/llm"
	"nacre/internal/term"
)

// Listing is a request for a provider's models.
type Listing struct {
	Words []string
	All   bool // include models that cannot chat
	JSON  bool
}

// Show writes the matching models to standard output, under a heading if a person is reading.
func (l Listing) Show(ctx context.Context, client *llm.Client, streams *term.Streams) error {
	stop := streams.Err.Spin("Fetching the list")
	models, err := client.DescribedModels(ctx)
	stop()
	if err != nil {
		return err
	}
	if !l.All {
		models = picker.ForChat(models)
	}
	words := strings.Join(l.Words, " ")
	matches := picker.Matching(models, words)
	if len(matches) == 0 {
		err := picker.NoMatch(client.Endpoint.Provider, models, words)
		first, _, _ := strings.Cut(words, " ")
		if service, ok := llm.FindService(first); ok {
			return problem.WithHint(err, "for that provider's models, run `nacre models -p "+service.Name+"`")
		}
		return err
	}
	if l.JSON {
		return term.WriteJSON(streams.Out, matches)
	}
	var rows [][]term.Span
	if streams.Out.IsTerminal() {
		rows = append(rows, picker.ModelHeading())
	}
	for _, model := range matches {
		rows = append(rows, picker.ModelRow(model))
	}
	streams.Out.Table(rows)
	return streams.Out.Err()
}
