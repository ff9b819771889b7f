package cli

import (
	"context"

	"github.com/spf13/cobra"

	"nacre/internal/agent"
	"nacre/internal/app/usage"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/session/ledger"
)

func (a *app) accounts() agent.Accounts {
	return agent.Accounts{
		Ledger: &ledger.Ledger{Folder: a.config.Paths.Ledger()},
		Prices: a.config.Prices, MonthlyCap: float64(a.config.Limits.MonthlyUSD),
	}
}

// probe checks that client's model answers.
func (a *app) probe(ctx context.Context, client *llm.Client) error {
	return (&agent.Agent{Client: client, Accounts: a.accounts()}).Probe(ctx)
}

func (a *app) usageCommand() *cobra.Command {
	var (
		since  string
		asJSON bool
	)
	command := &cobra.Command{
		Use:   "usage [flags]",
		Short: "Show this month's tokens and cost, by day and model",
		Long: "Show this month's tokens and cost, by day and model. ~ marks an estimate.\n" +
			"The setting limits.monthly_usd is a cap on it.",
		Example:    "  nacre usage\n  nacre usage --since 2027-01-15 --json",
		SuggestFor: []string{"cost", "costs"},
		Args:       noWords,
		RunE: a.configured(func(ctx context.Context, _ []string) error {
			report := usage.Report{Accounts: a.accounts(), Streams: a.streams, Connect: a.quietClient, JSON: asJSON}
			return report.Show(ctx, since)
		}),
	}
	command.Flags().StringVar(&since, "since", "", "begin at `DATE`, a day such as 2027-01-15, a month or a year")
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return command
}

// quietClient returns nil if the provider has gone, or if its key takes a command, which might ask for a password.
func (a *app) quietClient(ctx context.Context, name string) *llm.Client {
	spec, err := provider.Describe(a.config, name)
	if err != nil || (spec.Key.Text == "" && spec.KeyCommand != "") {
		return nil
	}
	client, _ := a.resolver().Connect(ctx, spec)
	return client
}
