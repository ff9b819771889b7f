package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"nacre/internal/app/setup"
	"nacre/internal/gate/confine"
	"nacre/internal/term"
)

func (a *app) modelsCommand() *cobra.Command {
	var listing setup.Listing
	command := &cobra.Command{
		Use:     "models [flags] [WORD...]",
		Short:   "List a provider's models, or those whose ids hold all the words",
		Example: "  nacre models\n  nacre models -p openrouter claude sonnet",
		RunE: a.configured(func(ctx context.Context, words []string) error {
			selection, err := a.resolver().Select(ctx, a.shared.provider)
			if err != nil {
				return err
			}
			listing.Words = words
			return listing.Show(ctx, selection.Client, a.streams)
		}),
	}
	command.Flags().BoolVar(&listing.All, "all", false, "include retired models and those that cannot chat")
	command.Flags().BoolVar(&listing.JSON, "json", false, "print a JSON array")
	return command
}

func (a *app) rolesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "roles [flags] [NAME]",
		Short:   "List the roles, or print one",
		Example: "  nacre roles\n  nacre roles git\n  nacre -r git how do I undo this merge",
		Args:    wordCount(0, 1, "one name at most"),
		RunE: a.configured(func(_ context.Context, names []string) error {
			out := a.streams.Out
			if len(names) == 1 {
				role, err := a.roles().Read(names[0])
				out.Print(term.Plain.Text(role.Source))
				return cmp.Or(err, out.Err())
			}
			roles, err := a.roles().All()
			var rows [][]term.Span
			for _, role := range roles {
				rows = append(rows, []term.Span{
					term.Accent.Line(role.Name), term.Plain.Line(role.Summary), term.Dim.Line(role.Path),
				})
			}
			out.Glossary(rows)
			return cmp.Or(err, out.Err())
		}),
	}
}

func (a *app) setupCommand() *cobra.Command {
	return &cobra.Command{
		Use:        "setup",
		SuggestFor: []string{"configure", "reconfigure", "login", "provider", "providers"},
		Short:      "Pick a provider, check its key, and save them",
		Example:    "  nacre setup\n  nacre setup -p groq",
		Args:       noWords,
		RunE: a.configured(func(ctx context.Context, _ []string) error {
			return a.wizard().Run(ctx, a.shared.provider.Provider)
		}),
	}
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Show what is configured, from where, and what is wrong",
		Example: "  nacre doctor\n  nacre doctor -p ollama",
		Args:    noWords,
		RunE: a.configured(func(ctx context.Context, _ []string) error {
			doctor := setup.Doctor{
				Resolver: a.resolver(), Flags: a.shared.provider, Streams: a.streams, Probe: a.probe,
				Confinement: confine.Probe(),
				CheckTools:  a.readyLauncher().Check,
			}
			return doctor.Examine(ctx)
		}),
	}
}
