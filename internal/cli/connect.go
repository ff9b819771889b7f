package cli

import (
	"context"
	"errors"

	"nacre/internal/agent"
	"nacre/internal/agent/research"
	"nacre/internal/app/setup"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/session"
)

func (a *app) resolver() provider.Resolver {
	return provider.Resolver{Config: a.config, Masker: a.masker}
}

func (a *app) wizard() setup.Wizard {
	return setup.Wizard{Resolver: a.resolver(), Streams: a.streams, Probe: a.probe}
}

// reconfigure runs the set-up dialogue, and takes up what it saved.
func (a *app) reconfigure(ctx context.Context, providerName string) error {
	if err := a.wizard().Run(ctx, providerName); err != nil {
		return err
	}
	return a.load()
}

// client returns the client for flags with its model chosen. On a first run with somebody watching,
// it sets a provider up, or downloads a model, instead of failing.
func (a *app) client(ctx context.Context, flags provider.Flags) (*llm.Client, error) {
	if client := a.clients[flags]; client != nil {
		return client, nil
	}
	attended := func() bool { return a.streams.Err.IsTerminal() && a.streams.Terminal() != nil }
	selection, err := a.resolver().Select(ctx, flags)
	if errors.Is(err, provider.ErrNoProvider) && attended() {
		if err = a.reconfigure(ctx, ""); err == nil {
			selection, err = a.resolver().Select(ctx, flags)
		}
	}
	if err != nil {
		return nil, err
	}
	if err = selection.ChooseModel(ctx); errors.Is(err, provider.ErrNoModels) && attended() {
		selection.Client.Model, err = a.wizard().Pull(ctx, selection.Client, "")
	}
	if err != nil {
		return nil, err
	}
	if announcement, due := selection.Announcement(); due {
		a.streams.Notice(a.streams.Word(announcement))
	}
	a.clients[flags] = selection.Client
	return selection.Client, nil
}

func (a *app) agent(client *llm.Client, record *session.Writer) *agent.Agent {
	return &agent.Agent{
		Client: client, Masker: a.masker, Record: record, DrawsMarkdown: a.display().Draws(a.streams.Out),
		ToolRounds: int(a.config.Limits.ToolRounds), MostMessages: int(a.config.MaxHistory), Accounts: a.accounts(),
	}
}

func (a *app) research() research.Policy {
	settings := a.config.Research
	return research.Policy{Sources: int(min(settings.MinSources, settings.MaxSources)), Retries: int(settings.Retries)}
}
