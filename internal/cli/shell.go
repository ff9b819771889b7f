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
	"nacre/internal/base/store"
	"nacre/internal/gate"
	"nacre/internal/session"
	"nacre/internal/sh/host"
	"nacre/internal/sh/live"
	"nacre/internal/term"
)

// oneShell accepts the name or the path of a shell that has hooks, or if optional, nothing.
func oneShell(optional bool) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 && optional || len(args) == 1 && (slices.Contains(live.Shells, args[0]) || optional && strings.Contains(args[0], "/")) {
			return nil
		}
		return wrongWords(command, args, "one of "+strings.Join(live.Shells, ", "), hint.Format("for example `%s zsh`", command.CommandPath()))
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
		return problem.Usage(fmt.Sprintf("the assisted shell cannot run %s", installed.Name), "name one that it can, as in `nacre shell bash`")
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
	if a.shared.envFile != "" { // nacre follows the shell from folder to folder
		a.shared.envFile, _ = filepath.Abs(a.shared.envFile)
	}

	settings := a.config.Assist
	runtimeFolder := a.config.Env.Get("XDG_RUNTIME_DIR")
	if info, err := os.Stat(runtimeFolder); err != nil || !info.IsDir() || !filepath.IsAbs(runtimeFolder) || os.Geteuid() == 0 && a.config.Env.Get("SUDO_USER") != "" {
		runtimeFolder, _ = filepath.Abs(os.TempDir())
	}
	return shell.Run(ctx, shell.Wiring{
		Start: live.Options{
			Shell: installed, Login: login, Environ: a.environ, Terminal: a.streams.Terminal(), FixKey: settings.FixKey, Runtime: runtimeFolder,
		},
		Streams: a.streams, Display: a.display(), Masker: a.masker, Record: record, Attachments: a.attachments(), Roles: a.roles(), Role: a.shared.role,
		Rollback: undo.Rollback{Store: a.checkpoints(), Streams: a.streams},
		Consent:  store.Memo[map[string]bool]{Path: a.config.Paths.Consent(), Version: 1, ReadOnly: a.config.NoSave},
		Fixes:    settings.Fixes, MaxRepairs: int(a.config.Do.MaxRetries), OutputLimit: int(a.config.Limits.OutputChars),
		Connect: func(ctx context.Context, environ []string) (*agent.Agent, error) {
			a.environ = environ
			return a.connectQuietly(ctx, record)
		},
		NewGate: func(dialect host.Shell, runner gate.Runner) *gate.Gate { return a.gateFor(dialect, runner, record) },
		Profile: func(ctx context.Context, dialect host.Shell) host.Profile {
			return host.LoadProfile(ctx, a.config.Paths.Profile(), a.config.NoSave, dialect)
		},
	})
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
			"lets `nacre fix` see the last command, and lets `nacre do` change your shell's folder, exports and history.",
		Example:   "  nacre init fish | source\n  eval \"$(nacre init bash)\"",
		Args:      oneShell(false),
		ValidArgs: live.Shells,
		RunE: a.configured(func(_ context.Context, args []string) error {
			a.streams.Out.Print(term.Plain.Text(live.Integration(args[0], a.config.Assist.WriteKey)))
			return a.streams.Out.Err()
		}),
	}
}
