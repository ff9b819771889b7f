package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/change"
	"nacre/internal/problem"
	"nacre/internal/rollback"
)

func (a *app) undoCommand() *cobra.Command {
	var (
		options                           rollback.Options
		list, asJSON, forget, skip, force bool
	)
	command := &cobra.Command{
		Use:     "undo [flags] [ID]",
		Short:   "Put back the files that a command changed",
		Long:    "Show what undoing the last command would do, and do it once you agree. Again, it undoes the one\nbefore. An undo has an ID too, and undoing that redoes the command.",
		Example: "  nacre undo\n  nacre undo --list\n  nacre undo --keep notes.txt 3fa9c1",
		Args: func(command *cobra.Command, args []string) error {
			if list {
				return wordCount(0, 0, "no ID with --list")(command, args)
			}
			return wordCount(0, 1, "one ID at most")(command, args)
		},
		RunE: a.configured(func(ctx context.Context, args []string) error {
			directory, _ := os.Getwd() // the command to undo may have deleted it
			undoer := rollback.Rollback{Store: a.checkpoints(), Streams: a.streams, Places: change.PlacesAt(directory, a.config.Env.Home())}
			switch {
			case list:
				return undoer.List(asJSON)
			case asJSON:
				return problem.Usage("--json is for --list", "run `nacre undo --list --json`")
			case forget:
				return undoer.Forget(ctx, strings.Join(args, ""), options.Yes)
			case skip && force:
				return problem.Usage("--skip-conflicts and --force contradict each other", "give one of them")
			case skip:
				options.Conflicts = rollback.Skip
			case force:
				options.Conflicts = rollback.Overwrite
			}
			for i, path := range options.Keep {
				absolute, _ := filepath.Abs(path)
				options.Keep[i] = filepath.Join(change.PlacesAt(filepath.Dir(absolute), "").Dir, filepath.Base(absolute))
			}
			return undoer.Undo(ctx, strings.Join(args, ""), options)
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&list, "list", false, "list the commands that can be undone")
	flags.BoolVar(&asJSON, "json", false, "with --list, print a JSON array")
	flags.BoolVar(&forget, "forget", false, "delete the checkpoint, or with no ID all of them, instead of undoing")
	flags.BoolVar(&options.Yes, "yes", false, "do not ask")
	flags.StringArrayVar(&options.Keep, "keep", nil, "leave `PATH` as it is; may be repeated")
	flags.BoolVar(&options.KnownOnly, "known-only", false, `leave out what merely "changed while it ran"`)
	flags.BoolVar(&skip, "skip-conflicts", false, "leave files that have changed since, and undo the rest")
	flags.BoolVar(&force, "force", false, "overwrite files that have changed since")
	return command
}
