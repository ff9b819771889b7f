package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/app/settings"
	"nacre/internal/base/suggest"
	"nacre/internal/config"
	"nacre/internal/llm/provider"
	"nacre/internal/term"
)

func (a *app) configCommand() *cobra.Command {
	type work func(context.Context, settings.Console, []string) error
	action := func(use, short, example string, words cobra.PositionalArgs, run work) *cobra.Command {
		command := &cobra.Command{
			Use: use, Short: short, Example: example, Args: words,
			RunE: interruptible(func(ctx context.Context, _ *cobra.Command, args []string) error {
				file, err := config.Locate(a.environ, a.shared.envFile)
				if err != nil {
					return err
				}
				mask := func(text string) string { return a.masker.Mask(text) } // Check has made the masker
				return run(ctx, settings.Console{File: file, Streams: a.streams, Mask: mask, Check: a.load}, args)
			}),
		}
		if strings.Contains(use, "KEY") {
			command.ValidArgsFunction = completeSetting
		}
		return command
	}
	show := func(_ context.Context, console settings.Console, _ []string) error { return console.Show() }
	path := func(_ context.Context, console settings.Console, _ []string) error {
		a.streams.Out.Line(term.Plain.Text(console.File.Paths.ConfigFile))
		return a.streams.Out.Err()
	}
	example := func(context.Context, settings.Console, []string) error {
		a.streams.Out.Print(term.Plain.Text(config.Example))
		return a.streams.Out.Err()
	}
	edit := func(ctx context.Context, console settings.Console, _ []string) error { return console.Edit(ctx) }
	get := func(_ context.Context, console settings.Console, args []string) error { return console.Get(args[0]) }
	set := func(ctx context.Context, console settings.Console, args []string) error {
		key, value, _ := strings.Cut(args[0], "=")
		if len(args) == 2 {
			key, value = args[0], args[1]
		}
		return console.File.Set(ctx, key, value, func(changed *config.Config) (err error) {
			if strings.EqualFold(key, "provider") {
				_, err = provider.Describe(changed, changed.Provider)
			}
			return err
		})
	}
	unset := func(ctx context.Context, console settings.Console, args []string) error {
		return console.File.Unset(ctx, args[0])
	}

	const setExamples = `  nacre config set limits.monthly_usd 20
  nacre config set system_prompt 'Be brief.'
  nacre config set allow '["go test", "make lint"]'`
	oneKey := wordCount(1, 1, "one KEY")
	examples := "  nacre config\n" + setExamples
	command := action("config", "Show, edit and change the settings", examples, subcommandOrNone, show)
	command.Long = "Show your settings and the defaults, with every key hidden. Changes keep your comments."
	command.SuggestFor = []string{"settings"}
	setCommand := action("set KEY VALUE", "Change a setting", setExamples, keyAndValue, set)
	setCommand.Flags().SetInterspersed(false) // a value may begin with a dash
	showCommand := action("show", "List the settings and the defaults", "  nacre config show", noWords, show)
	showCommand.Aliases = []string{"list"}
	command.AddCommand(
		showCommand,
		action("path", "Print where the file is", "  nacre config path", noWords, path),
		action("edit", "Open it in $EDITOR, and check it afterwards", "  nacre config edit", noWords, edit),
		action("example", "Print an annotated config", "  nacre config example", noWords, example),
		action("get KEY", "Print a setting, or a table of them", "  nacre config get undo.days", oneKey, get),
		setCommand,
		action("unset KEY", "Remove a setting or a table", "  nacre config unset temperature", oneKey, unset))
	return command
}

// keyAndValue does not repeat the words in its hint, as wordCount does, since they may hold a key.
func keyAndValue(command *cobra.Command, args []string) error {
	isAssignment := len(args) == 1 && strings.Contains(args[0], "=") // as for --set
	if len(args) == 2 || isAssignment {
		return nil
	}
	return wrongWords(command, nil, "a KEY and one VALUE, in quotes if it has spaces", seeExamples(command))
}

func completeSetting(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return config.Keys(), cobra.ShellCompDirectiveNoFileComp
}

// areConfigWords tells the arguments of `nacre config`, right or mistaken, from the rest of a question.
func areConfigWords(command *cobra.Command, words []string) bool {
	action, rest, _ := command.Find(words)
	if action == command {
		_, slipped := suggest.Slip(words[0], commandNames(command))
		if len(words) == 1 {
			return slipped || looksLikeSetting(words[0])
		}
		return looksLikeSetting(words[0]) || (slipped && looksLikeSetting(words[1]))
	}
	most := len(strings.Fields(action.Use)) - 1
	return len(rest) <= most || strings.HasPrefix(rest[0], "-") || (most > 0 && looksLikeSetting(rest[0]))
}

// looksLikeSetting is false for a plain word such as "shell", which may as well begin a question.
func looksLikeSetting(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	table, _, _ := strings.Cut(name, ".")
	_, err := config.ParseKey(table)
	return err == nil && strings.ContainsAny(word, "._=")
}
