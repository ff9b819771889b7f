package setup

import (
	"context"
	"slices"
	"strings"

	"nacre/internal/app/picker"
	"nacre/internal/base/network"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
)

func (w Wizard) askEndpoint(ctx context.Context) (draft, error) {
	endpoint := draft{isNew: true}
	if err := w.askAddress(ctx, &endpoint); err != nil {
		return endpoint, err
	}
	question := "Protocol: " + strings.Join(config.Protocols(), ", ")
	err := w.askUntilAccepted(ctx, question, llm.OpenAI, func(answer string) error {
		return endpoint.table.Protocol.UnmarshalText([]byte(answer))
	})
	if err != nil {
		return endpoint, err
	}
	taken := append(provider.Names(w.Resolver.Config), picker.OwnEndpoint)
	err = w.askUntilAccepted(ctx, "A name for it", "local", func(answer string) error {
		endpoint.name = answer
		_, builtIn := llm.FindService(answer)
		isTaken := slices.ContainsFunc(taken, func(name string) bool { return strings.EqualFold(name, answer) })
		if builtIn || isTaken {
			return problem.Usage("that name is taken", "type another")
		}
		return nil
	})
	return endpoint, err
}

// askAddress supplies http:// only for this machine, so that a key never crosses a network
// unencrypted by a guess.
func (w Wizard) askAddress(ctx context.Context, d *draft) error {
	question := "Base URL"
	if d.table.BaseURL == "" {
		question += ", such as http://127.0.0.1:8080/v1"
	}
	return w.askUntilAccepted(ctx, question, d.table.BaseURL, func(answer string) error {
		if guess, err := provider.ParseURL("http://"+answer, ""); err == nil && network.IsLocal(guess) {
			answer = "http://" + answer
		}
		d.table.BaseURL = answer
		_, err := provider.ParseURL(answer, "that")
		return err
	})
}
