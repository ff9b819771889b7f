package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/app/undo"
	"nacre/internal/base/problem"
	"nacre/internal/gate/change"
	"nacre/internal/sh/live"
)

// undoFlags are those of `nacre undo`.
type undoFlags struct {
	undo.Options
	list, asJSON, forget, diff, skip, force bool
	to                                      string
}

func (a *app) undoCommand() *cobra.Command {
	var given undoFlags
	command := &cobra.Command{
		Use:   "undo [flags] [ID]",
		Short: "Put back the files that a command changed",
		Long: "Show what undoing the last command in this project would do, and do it once you agree. Again, it\n" +
			"undoes the one before. An undo has an ID too, and undoing that redoes the command.",
		Example: "  nacre undo\n  nacre undo --diff\n  nacre undo --list\n" +
			"  nacre undo --to 3fa9c1\n  nacre undo --keep notes.txt 3fa9c1",
		Args: func(command *cobra.Command, args []string) error {
			switch {
			case given.list:
				return wordCount(0, 0, "no ID with --list")(command, args)
			case command.Flags().Changed("to"):
				return wordCount(0, 0, "only the ID that follows --to")(command, args)
			}
			return wordCount(0, 1, "one ID at most")(command, args)
		},
	}
	flags := command.Flags()
	command.RunE = a.configured(func(ctx context.Context, args []string) error {
		if flags.Changed("to") && given.to == "" {
			return problem.Usage("--to needs an ID", "`nacre undo --list` has them")
		}
		return a.undo(ctx, strings.Join(args, ""), given)
	})
	flags.BoolVar(&given.list, "list", false, "list the commands that can be undone")
	flags.BoolVar(&given.asJSON, "json", false, "with --list, print a JSON array")
	flags.BoolVar(&given.diff, "diff", false, "show what would be put back, and change nothing")
	flags.StringVar(&given.to, "to", "", "undo the command `ID`, and all that came after it in its project")
	flags.BoolVar(&given.forget, "forget", false,
		"delete the checkpoint, or with no ID all of them, instead of undoing")
	flags.BoolVar(&given.Yes, "yes", false, "do not ask")
	flags.StringArrayVar(&given.Keep, "keep", nil, "leave `PATH` as it is; may be repeated")
	flags.BoolVar(&given.KnownOnly, "known-only", false, `leave out what merely "changed while it ran"`)
	flags.BoolVar(&given.skip, "skip-conflicts", false, "leave files that have changed since, and undo the rest")
	flags.BoolVar(&given.force, "force", false, "overwrite files that have changed since")
	return command
}

func (a *app) undo(ctx context.Context, id string, given undoFlags) error {
	if err := given.check(); err != nil {
		return err
	}
	undoer := a.rollback()
	options := given.options()
	switch {
	case given.list:
		return undoer.List(given.asJSON)
	case given.forget:
		return undoer.Forget(ctx, id, options.Yes)
	case given.diff:
		return undoer.Diff(ctx, id, options)
	case given.to != "":
		return undoer.UndoTo(ctx, given.to, options)
	}
	return undoer.Undo(ctx, id, options)
}

func (a *app) rollback() undo.Rollback {
	directory, err := os.Getwd()
	if err != nil { // the command to undo may have deleted it
		directory = a.config.Env.Get("PWD")
	}
	return undo.Rollback{
		Store: a.checkpoints(), Streams: a.streams, Places: change.PlacesAt(directory, a.config.Env.Home()),
		Own: strings.Fields(a.config.Env.Get(live.CheckpointsVariable)),
	}
}

func (f undoFlags) check() error {
	var jobs []string
	given := map[string]bool{"--list": f.list, "--forget": f.forget, "--diff": f.diff, "--to": f.to != ""}
	for name, isGiven := range given {
		if isGiven {
			jobs = append(jobs, name)
		}
	}
	slices.Sort(jobs)
	switch {
	case len(jobs) > 1:
		return problem.Usage(jobs[0]+" and "+jobs[1]+" cannot be given together", "give one of them")
	case f.asJSON && !f.list:
		return problem.Usage("--json is for --list", "run `nacre undo --list --json`")
	case f.skip && f.force:
		return problem.Usage("--skip-conflicts and --force contradict each other", "give one of them")
	}
	return nil
}

func (f undoFlags) options() undo.Options {
	options := f.Options
	switch {
	case f.skip:
		options.Conflicts = undo.Skip
	case f.force:
		options.Conflicts = undo.Overwrite
	}
	for i, path := range options.Keep {
		absolute, _ := filepath.Abs(path)
		options.Keep[i] = filepath.Join(change.PlacesAt(filepath.Dir(absolute), "").Dir, filepath.Base(absolute))
	}
	return options
}
