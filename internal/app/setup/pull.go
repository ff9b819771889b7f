package setup

import (
	"cmp"
	"context"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/term"
)

var anotherModel = term.Choice{Key: "a", Word: "another"}

// Pull offers to have an Ollama download model, or the starter model if that is empty. It returns
// the model that was downloaded.
func (w Wizard) Pull(ctx context.Context, client *llm.Client, model string) (string, error) {
	model = cmp.Or(model, provider.StarterModel)
	question := "Ollama has no model yet. Download " + model + "?"
	choice, err := w.Streams.Terminal().Choose(ctx, question, term.Yes, term.Yes, term.No, anotherModel)
	if err == nil && choice == anotherModel {
		model, err = w.askUntilAnswered(ctx, "Model, from https://ollama.com/library", model)
	}
	if err != nil {
		return "", err
	}
	if choice == term.No {
		advice := "run " + hint.Command("ollama", "pull", model) + " when you are ready"
		return "", problem.With(provider.ErrNoModels, advice, problem.StatusNotRun)
	}
	return model, w.download(ctx, client, model)
}

func (w Wizard) download(ctx context.Context, client *llm.Client, model string) error {
	terminal := w.Streams.Terminal()
	err := client.Pull(ctx, model, func(progress llm.PullProgress) {
		terminal.SetProgress(progress.Status, progress.Completed, progress.Total)
	})
	terminal.SetStatus()
	if err == nil {
		terminal.Line(term.Good.Text("✓ "), term.Plain.Line("Downloaded "+model))
	}
	return err
}
