package setup

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"nacre/internal/app/picker"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/term"
)

// complete gets the draft's key and model. It asks for the key again as long as it is rejected, and
// for a new endpoint's address as long as nothing answers there.
func (w Wizard) complete(ctx context.Context, d *draft) error {
	for {
		spec, err := w.describe(*d)
		if err != nil {
			return err
		}
		takesKey := spec.Service.Name != "ollama"
		if takesKey {
			if err := w.askKey(ctx, d, &spec); err != nil {
				return err
			}
		}
		client, models, err := w.reach(ctx, d, spec)
		reached := err == nil
		if reached {
			err = w.settleModel(ctx, d, spec, client, models)
		}
		switch {
		case rejectsKey(err) && takesKey:
			w.Streams.Report(problem.WithHint(err, "enter the key again, or press Ctrl-C to leave"))
		case !reached && d.isNew && ctx.Err() == nil:
			const advice = "start the server and press Enter, or correct the address; Ctrl-C leaves"
			w.Streams.Report(problem.WithHint(err, advice))
			if err := w.askAddress(ctx, d); err != nil {
				return err
			}
		case !reached && client != nil && takesKey && ctx.Err() == nil:
			return w.offerToSave(ctx, err)
		default:
			return err
		}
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
			d.table.Key = key
			d.table.KeyEnv, d.table.KeyCommand = "", ""
			d.table.BaseURL = spec.BaseURLForKey()
			spec.Key = config.Value{Text: key, Name: "the one you typed"}
		}
		if spec.HasKey() || spec.WantedKey == "" {
			break
		}
	}
	if spec.LacksSlot() {
		slot, err := w.askUntilAnswered(ctx, "Your "+spec.Service.SlotName, "")
		spec.SetSlot(&d.table, slot)
		return err
	}
	return nil
}

// reach connects to the provider, and returns its models if it has a list. It adds /v1 to the address
// of a new endpoint that answers only there, since servers often show their address without it.
func (w Wizard) reach(ctx context.Context, d *draft, spec provider.Spec) (*llm.Client, []llm.Model, error) {
	client, err := w.Resolver.Connect(ctx, spec)
	if err != nil {
		return nil, nil, err
	}
	defer w.Streams.Terminal().Spin("Connecting")()
	models, err := client.Models(ctx)
	if err != nil && d.isNew && client.MayLackVersion() {
		spec.Address.Text = client.Endpoint.Base.JoinPath("v1").String()
		if versioned, connectErr := w.Resolver.Connect(ctx, spec); connectErr == nil {
			listed, listErr := versioned.Models(ctx)
			wantsKeyOnlyThere := rejectsKey(listErr) && !rejectsKey(err)
			if listErr == nil || wantsKeyOnlyThere {
				d.table.BaseURL = spec.Address.Text
				return versioned, listed, listErr
			}
		}
	}
	if _, answered := errors.AsType[*llm.Error](err); answered && !rejectsKey(err) && client.Protocol != llm.Ollama {
		err = nil // only an Ollama is sure to have a list
	}
	return client, models, err
}

// settleModel gives the draft a model. Unless a keyless server has listed it, that model must say a
// word, because several services list their models for anyone.
func (w Wizard) settleModel(
	ctx context.Context, d *draft, spec provider.Spec, client *llm.Client, models []llm.Model,
) (err error) {
	if spec.Service.Deploys {
		models = nil
	}
	fallback := spec.DefaultModel(models)
	if fallback == "" && client.Protocol == llm.Ollama {
		client.Model, err = w.Pull(ctx, client, spec.Model.Text)
	} else {
		err = w.askModel(ctx, client, models, cmp.Or(spec.Model.Text, fallback))
	}
	if err != nil {
		return err
	}
	// The service's default is left unsaved, so that it follows newer models.
	d.table.Model = client.Model
	if client.Model == fallback && spec.HasOwnDefault() {
		d.table.Model = ""
	}
	if client.Endpoint.Key == "" && (len(models) > 0 || client.Protocol == llm.Ollama) {
		return nil
	}

	terminal := w.Streams.Terminal()
	stop := terminal.Spin("Checking with " + client.Model)
	err = w.Probe(ctx, client)
	stop()
	if err == nil {
		terminal.Line(term.Good.Text("✓ "), term.Plain.Line(client.Model+" answers"))
	}
	if err == nil || rejectsKey(err) || ctx.Err() != nil {
		return err
	}
	return w.offerToSave(ctx, err)
}

// offerToSave reports why the settings could not be checked, and returns nil if the user wants them all the same.
func (w Wizard) offerToSave(ctx context.Context, err error) error {
	w.Streams.Report(err)
	insist, askErr := w.Streams.Terminal().Confirm(ctx, "Save these settings anyway?", term.No)
	if !insist {
		return cmp.Or[error](askErr, problem.Exit(problem.StatusFailed))
	}
	return nil
}

// askModel sets the client's model to an id that the user gives, or to the one that their words
// match. An Ollama is offered a download of one that matches nothing.
func (w Wizard) askModel(ctx context.Context, client *llm.Client, models []llm.Model, fallback string) error {
	question := "Model (its id, or words to search for)"
	if len(models) == 0 {
		question = "Model (its id, since the server lists none)"
	}
	for {
		answer, err := w.askUntilAnswered(ctx, question, fallback)
		if err != nil {
			return err
		}
		client.Model = answer
		if _, listed := llm.FindModel(models, answer); listed || len(models) == 0 || answer == fallback {
			return nil
		}
		if client.CanPull() && len(picker.Matching(models, answer)) == 0 && !strings.Contains(answer, " ") {
			wanted, err := w.Streams.Terminal().Confirm(ctx, "Ollama does not have "+answer+". Download it?", term.No)
			if err != nil {
				return err
			}
			if wanted {
				return w.download(ctx, client, answer)
			}
		}
		client.Model, err = picker.Model(ctx, w.Streams.Terminal(), client.Endpoint.Provider, models, answer, fallback)
		if err == nil || problem.Silent(err) {
			return err
		}
		w.Streams.Report(err)
	}
}
