package setup

import (
	"cmp"
	"context"
	"errors"

	"nacre/internal/config"
	"nacre/internal/llm"
	"nacre/internal/pick"
	"nacre/internal/problem"
	"nacre/internal/provider"
	"nacre/internal/term"
)

// complete gets the draft's key and model, and asks for the key again as long as it is rejected.
func (w Wizard) complete(ctx context.Context, d *draft) error {
	for {
		spec, err := w.describe(*d)
		if err != nil {
			return err
		}
		if spec.Service.Name != "ollama" {
			if err := w.askKey(ctx, d, &spec); err != nil {
				return err
			}
		}
		err = w.verify(ctx, d, spec)
		if !rejectsKey(err) || spec.Service.Name == "ollama" {
			return err
		}
		w.Streams.Report(problem.WithHint(err, "enter the key again, or press Ctrl-C to leave"))
		d.table.Key = w.Resolver.Config.Providers[d.name].Key
	}
}

func rejectsKey(err error) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	return (ok && failure.BadKey()) || errors.Is(err, provider.ErrMalformedKey)
}

// askKey puts a key that the user types in both the draft and spec. One that is already in the
// environment stays there, and is not copied into the config.
func (w Wizard) askKey(ctx context.Context, d *draft, spec *provider.Spec) error {
	terminal := w.Streams.Terminal()
	prompt := "API key (hidden)"
	switch {
	case spec.HasKey():
		terminal.Line(term.Dim.Line("Enter keeps the key from " + spec.KeySource() + "."))
	case spec.WantedKey == "":
		prompt = "API key (hidden; Enter for none)"
	case spec.Service.KeyPage != "":
		terminal.Line(term.Dim.Line("Get a key at " + spec.Service.KeyPage))
	}
	for {
		key, err := terminal.AskSecret(ctx, prompt+" › ")
		if err != nil {
			return err
		}
		if key != "" {
			d.table.Key, d.table.KeyEnv, d.table.KeyCommand = key, "", ""
			d.table.BaseURL = spec.BaseURLForKey()
			spec.Key = config.Value{Text: key, Name: "the one you typed"}
		}
		if spec.HasKey() || spec.WantedKey == "" {
			break
		}
	}
	if spec.LacksAccount() {
		account, err := w.askUntilAnswered(ctx, "Account id", "")
		d.table.AccountID, spec.Account.Text = account, account
		return err
	}
	return nil
}

// verify lists the provider's models, settles on one, and if there is a key has that model say a
// word, because several services list their models for anyone.
func (w Wizard) verify(ctx context.Context, d *draft, spec provider.Spec) error {
	terminal := w.Streams.Terminal()
	client, err := w.Resolver.Connect(ctx, spec)
	if err != nil {
		return err
	}
	stop := terminal.Spin("Connecting")
	models, err := client.Models(ctx)
	stop()
	_, answered := errors.AsType[*llm.Error](err) // a server need not have a list
	if err != nil && (!answered || rejectsKey(err)) {
		return err
	}

	fallback := spec.DefaultModel(models)
	if fallback == "" && spec.Service.Protocol == llm.Ollama && err == nil {
		client.Model, err = w.Pull(ctx, client, spec.Model.Text)
	} else {
		err = w.askModel(ctx, client, models, cmp.Or(spec.Model.Text, fallback))
	}
	if err != nil {
		return err
	}
	// The service's default is left unsaved, so that it follows newer models.
	if d.table.Model = client.Model; client.Model == fallback && spec.Service.Model != "" {
		d.table.Model = ""
	}
	if client.Endpoint.Key == "" && (len(models) > 0 || spec.Service.Protocol == llm.Ollama && !answered) {
		return nil
	}

	stop = terminal.Spin("Checking with " + client.Model)
	err = w.Probe(ctx, client)
	stop()
	if err == nil {
		terminal.Line(term.Good.Text("✓ "), term.Plain.Line(client.Model+" answers"))
	}
	if err == nil || rejectsKey(err) || ctx.Err() != nil {
		return err
	}
	w.Streams.Report(err)
	if insist, askErr := terminal.Confirm(ctx, "Save these settings anyway?", term.No); !insist {
		return cmp.Or[error](askErr, problem.Exit(problem.StatusFailed))
	}
	return nil
}

// askModel sets the client's model to an id that the user gives, or to the one that their words match.
func (w Wizard) askModel(ctx context.Context, client *llm.Client, models []llm.Model, fallback string) error {
	for {
		answer, err := w.askUntilAnswered(ctx, "Model (its id, or words to search for)", fallback)
		if err != nil {
			return err
		}
		client.Model = answer
		if _, listed := llm.FindModel(models, answer); listed || len(models) == 0 || answer == fallback {
			return nil
		}
		client.Model, err = pick.Model(ctx, w.Streams.Terminal(), client.Endpoint.Provider, models, answer, fallback)
		if err == nil || problem.Silent(err) {
			return err
		}
		w.Streams.Report(err)
	}
}
