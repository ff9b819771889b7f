package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/agent"
	"nacre/internal/app/shell"
	"nacre/internal/app/undo"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/secret"
	"nacre/internal/session"
	"nacre/internal/sh/host"
	"nacre/internal/sh/live"
	"nacre/internal/term"
)

// oneShell accepts the name of a shell that has hooks. If optional is set, a path or nothing will do too.
func oneShell(optional bool) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		isName := len(args) == 1 && slices.Contains(live.Shells, args[0])
		isPath := len(args) == 1 && strings.Contains(args[0], "/")
		if isName || (optional && (isPath || len(args) == 0)) {
			return nil
		}
		return wrongWords(command, args, "one of "+strings.Join(live.Shells, ", "),
			hint.Format("for example `%s zsh`", command.CommandPath()))
	}
}

func (a *app) shellCommand() *cobra.Command {
	var login bool
	command := &cobra.Command{
		Use:   "shell [flags] [bash|zsh|fish]",
		Short: "Run your own shell, with a fix on offer when a command fails",
		Long: "Run your own bash, zsh or fish, with its prompt, aliases and history. When a command fails, nacre\n" +
			"offers a fix. At the prompt, ASK() asks a model for a script, and HELP() lists the other verbs.",
		Example:   "  nacre shell\n  nacre shell -r git zsh",
		Args:      oneShell(true),
		ValidArgs: live.Shells,
		RunE: func(command *cobra.Command, args []string) error {
			return a.shell(command.Context(), strings.Join(args, ""), login)
		},
	}
	command.Flags().BoolVar(&login, "login", runtime.GOOS == "darwin", "read the files of a login shell")
	return command
}

func (a *app) shell(ctx context.Context, name string, login bool) error {
	if err := a.load(); err != nil {
		return err
	}
	installed, err := host.FindShell(cmp.Or(name, a.config.Shell), a.config.Env.Get("SHELL"))
	switch {
	case err != nil:
		return err
	case !slices.Contains(live.Shells, installed.Name):
		return problem.Usage(fmt.Sprintf("the assisted shell cannot run %s", installed.Name),
			"name one that it can, as in `nacre shell bash`")
	case !a.streams.InIsTerminal() || !a.streams.Out.IsTerminal() || a.streams.Terminal() == nil:
		return problem.Usage("the assisted shell needs a terminal", "in a script, use `nacre do` or `nacre fix`")
	case a.insideShell():
		return problem.Usage("this is the assisted shell already", "HELP() lists its verbs")
	}
	record, endRecord, err := a.newRecord(a.sessions(), session.Shell)
	if err != nil {
		return err
	}
	defer endRecord()

	settings := a.config.Assist
	return shell.Run(ctx, shell.Wiring{
		Start: live.Options{
			Workspace: host.Workspace{Environ: a.environ, Shell: installed}, Login: login,
			Terminal: a.streams.Terminal(), FixKey: settings.FixKey, Runtime: a.runtimeFolder(),
		},
		Streams: a.streams, Display: a.display(), Masker: a.masker, Record: record,
		Attachments: a.attachments(), Roles: a.roles(), Role: a.shared.role,
		Rollback: undo.Rollback{Store: a.checkpoints(), Streams: a.streams},
		Fixes:    settings.Fixes, Tasks: a.taskSettings(taskOptions{}),
		Gate: a.gateOptions(record), Profiles: a.profiles(),
		Connector: connector{streams: a.streams, shared: a.shared, masker: a.masker, record: record},
	})
}

// runtimeFolder returns where to keep the shell's hooks. Under sudo, $XDG_RUNTIME_DIR is another user's.
func (a *app) runtimeFolder() string {
	folder := a.config.Env.Get("XDG_RUNTIME_DIR")
	info, err := os.Stat(folder)
	underSudo := os.Geteuid() == 0 && a.config.Env.Get("SUDO_USER") != ""
	if err != nil || !info.IsDir() || !filepath.IsAbs(folder) || underSudo {
		folder, _ = filepath.Abs(os.TempDir())
	}
	return folder
}

// connector implements [shell.Connector]. It finds the model that nacre would, if it were started in the
// workspace with the same flags. The settings of the running nacre stay as they are.
type connector struct {
	streams *term.Streams
	shared  sharedFlags
	masker  *secret.Masker
	record  *session.Writer
}

func (c connector) Connect(ctx context.Context, workspace host.Workspace) (*agent.Agent, error) {
	there := &app{environ: workspace.Environ, streams: c.streams, shared: c.shared, masker: c.masker}
	if err := there.load(); err != nil {
		return nil, err
	}
	selection, err := there.resolver().Select(ctx, c.shared.provider)
	if err == nil {
		err = selection.ChooseModel(ctx)
	}
	if err != nil {
		return nil, err
	}
	client := selection.Client
	c.record.Write(session.Entry{Type: session.Choice, Provider: client.Endpoint.Provider, Model: client.Model})
	return there.agent(client, c.record), nil
}

// insideShell is false in a terminal that merely inherited the variable, such as a new pane of tmux.
func (a *app) insideShell() bool {
	input, isFile := a.streams.In.(*os.File)
	named, err := os.Stat(a.config.Env.Get(live.InsideVariable))
	if !isFile || err != nil {
		return false
	}
	actual, err := input.Stat()
	return err == nil && os.SameFile(named, actual)
}

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [flags] bash|zsh|fish",
		Short: "Print the lines that join nacre to your usual shell",
		Long: "Print code for your shell's start-up file. It adds a key that turns the typed line into a command,\n" +
			"lets `nacre fix` see the last command, " +
			"and lets `nacre do` change your shell's folder, exports and history.",
		Example:   "  nacre init fish | source\n  eval \"$(nacre init bash)\"",
		Args:      oneShell(false),
		ValidArgs: live.Shells,
		RunE: a.configured(func(_ context.Context, args []string) error {
			a.streams.Out.Print(term.Plain.Text(live.Integration(args[0], a.config.Assist.WriteKey)))
			return a.streams.Out.Err()
		}),
	}
}
