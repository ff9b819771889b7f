package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"nacre/internal/base/problem"
	"nacre/internal/base/safetext"
	"nacre/internal/base/store"
	"nacre/internal/gate"
	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
	"nacre/internal/term"
)

func (a *app) allowed() gate.Allowed {
	return gate.Allowed{File: store.Memo[map[string][]string]{
		Path: a.config.Paths.Allowed(), Version: 1, ReadOnly: a.config.NoSave,
	}}
}

func (a *app) allowedCommand() *cobra.Command {
	var forget bool
	command := &cobra.Command{
		Use:     "allowed [--forget [CMD]]",
		Short:   "List or forget the commands that you always allow in this project",
		Example: "  nacre allowed\n  nacre allowed --forget 'make test'\n  nacre allowed --forget",
		Args:    wordCount(0, 1, "the command as one argument"),
		RunE: a.configured(func(_ context.Context, words []string) error {
			workspace, err := a.workspace()
			if err != nil {
				return err
			}
			project := repo.Project(change.PlacesAt(workspace.Dir, workspace.Home()))
			commands := a.allowed().In(project)
			if forget {
				return a.forgetAllowed(project, commands, words)
			}
			for _, allowed := range commands {
				a.streams.Out.Line(term.Plain.Span(safetext.Exact(allowed)))
			}
			return a.streams.Out.Err()
		}),
	}
	command.Flags().BoolVar(&forget, "forget", false, "ask again about that command, or with none about them all")
	return command
}

func (a *app) forgetAllowed(project string, commands, named []string) error {
	if len(named) > 0 && !slices.Contains(commands, named[0]) {
		return problem.Usage(fmt.Sprintf("%q is not allowed here", named[0]), "`nacre allowed` lists those that are")
	}
	kept := slices.DeleteFunc(commands, func(command string) bool { return len(named) == 0 || command == named[0] })
	allowed := a.allowed()
	allowed.File.ReadOnly = false
	allowed.Set(project, kept)
	if len(allowed.In(project)) != len(kept) {
		return problem.WithHint(fmt.Errorf("cannot write %s", allowed.File.Path), "check its folder, or delete it")
	}
	return nil
}
