package cli

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/app/sessions"
	"nacre/internal/base/problem"
	"nacre/internal/session"
)

func (a *app) sessionsCommand() *cobra.Command {
	var (
		asJSON, all, yes bool
		format           string
	)
	type work func(context.Context, sessions.Archive, []string) error
	sampleWords := func(use string) string {
		samples := strings.NewReplacer("ID...", "notes", "ID", "last", "NAME", "notes", "WORD...", "nginx timeout")
		return samples.Replace(use)
	}
	action := func(use, short string, words cobra.PositionalArgs, run work) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Example: "  nacre sessions " + sampleWords(use),
			Args: words,
			RunE: a.configured(func(ctx context.Context, args []string) error {
				a.sessions().Expire()
				return run(ctx, sessions.Archive{Store: a.sessions(), Display: a.display()}, args)
			}),
		}
	}
	list := func(_ context.Context, saved sessions.Archive, _ []string) error {
		listings := saved.Store.List()
		if len(listings) == 0 && !asJSON {
			a.streams.Notice("there is no saved session")
		}
		return saved.List(listings, asJSON)
	}
	search := func(_ context.Context, saved sessions.Archive, words []string) error {
		listings := saved.Store.Search(words)
		err := saved.List(listings, asJSON)
		if len(listings) > 0 {
			return err
		}
		return problem.WithHint(fmt.Errorf("no session holds %q", strings.Join(words, " ")), "try fewer words")
	}
	show := func(_ context.Context, saved sessions.Archive, args []string) error {
		if asJSON {
			return saved.Export(args[0], "json")
		}
		return saved.Show(args[0])
	}
	export := func(_ context.Context, saved sessions.Archive, args []string) error {
		if asJSON {
			format = "json"
		}
		return saved.Export(args[0], format)
	}
	remove := func(ctx context.Context, saved sessions.Archive, args []string) error {
		return deleteSessions(ctx, saved, args, all, yes)
	}
	rename := func(_ context.Context, saved sessions.Archive, args []string) error {
		return saved.Rename(args[0], args[1])
	}
	someWords := wordCount(1, math.MaxInt, "the words to look for")
	oneID := wordCount(1, 1, "one ID")

	command := action("sessions", "List, search, show, export, rename and delete conversations", subcommandOrNone, list)
	command.Long = "List saved conversations, the latest first. ID is a name, either end of an id, or last.\n" +
		"nacre -s NAME continues one, as does /load ID in a chat."
	command.SuggestFor = []string{"history"}
	command.Example = `  nacre sessions search nginx timeout
  nacre sessions show last
  nacre sessions export notes > notes.md
  nacre sessions delete notes`
	command.PersistentFlags().BoolVar(&asJSON, "json", false, "print JSON")
	exportCommand := action("export ID", "Print a conversation as Markdown or JSON", oneID, export)
	exportCommand.Flags().StringVar(&format, "format", "markdown", "print it in `FORMAT`, markdown or json")
	deleteCommand := action("delete ID...", "Delete conversations, after asking", cobra.ArbitraryArgs, remove)
	deleteCommand.Flags().BoolVar(&all, "all", false, "delete every one")
	deleteCommand.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	command.AddCommand(action("list", "List them, the latest first", noWords, list),
		action("search WORD...", "List those that hold all the words", someWords, search),
		action("show ID", "Show a conversation", oneID, show),
		action("rename ID NAME", "Give a conversation a new name", wordCount(2, 2, "an ID and a NAME"), rename),
		exportCommand, deleteCommand)
	return command
}

func deleteSessions(ctx context.Context, saved sessions.Archive, names []string, all, yes bool) (err error) {
	var listings []session.Listing
	switch {
	case all == (len(names) > 0):
		return problem.Usage("name the sessions to delete, or else pass --all", "`nacre sessions` lists them")
	case all:
		listings = saved.Store.List()
	default:
		listings, err = saved.Find(names)
	}
	if err == nil && !yes && len(listings) > 0 {
		err = saved.ConfirmDeletion(ctx, listings)
	}
	if err != nil {
		return err
	}
	return saved.Delete(listings)
}
