package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/agent"
	"nacre/internal/agent/role"
	"nacre/internal/app/shell"
	"nacre/internal/app/undo"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/config"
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
	var (
		login bool
		pipes string
	)
	command := &cobra.Command{
		Use:   "shell [flags] [bash|zsh|fish]",
		Short: "Run your own shell, with a fix on offer when a command fails",
		Long: "Run your own bash, zsh or fish, with its prompt, aliases and history. When a command fails, nacre\n" +
			"offers a fix. At the prompt, ASK() asks a model for a script, and HELP() lists the other verbs.",
		Example:   "  nacre shell\n  nacre shell -r git zsh",
		Args:      oneShell(true),
		ValidArgs: live.Shells,
		RunE: func(command *cobra.Command, args []string) error {
			if pipes != "" {
				return a.keepTypedLine(command.Context(), pipes, strings.Join(args, ""))
			}
			return a.shellOrPlain(command.Context(), strings.Join(args, ""), login)
		},
	}
	command.Flags().BoolVar(&login, "login", runtime.GOOS == "darwin", "read the files of a login shell")
	command.Flags().StringVar(&pipes, "checkpoint", "", "for the hooks: protect a typed line, and report to `PIPES`")
	command.Flags().Lookup("checkpoint").Hidden = true
	return command
}

// shellOrPlain runs the assisted shell. Where nacre has taken the place of a shell that was starting, an
// error would close the terminal, so that shell is started again unassisted.
func (a *app) shellOrPlain(ctx context.Context, name string, login bool) error {
	start := live.Options{Workspace: host.Workspace{Environ: a.environ}, Login: login}
	start.Restart = live.RestartIn(start.Workspace)
	plain := start.Restart
	err := a.load()
	if start.Restart != nil {
		start.Workspace.Shell = host.Shell{Name: name, Path: start.Restart.Path}
	} else {
		plain, err = a.chooseShell(&start.Workspace, name, err)
	}
	if err == nil {
		err = a.shell(ctx, start)
	}
	if _, hasRun := errors.AsType[problem.Exit](err); err == nil || hasRun || plain == nil {
		return err
	}
	a.report(fmt.Errorf("this shell is not assisted: %w", err))
	return plain.Plainly()
}

// chooseShell sets the workspace's shell. If a start-up file's `exec` line seems to have started nacre, it
// also returns the shell to fall back on. loadErr is passed on, unless there is worse.
func (a *app) chooseShell(workspace *host.Workspace, name string, loadErr error) (plain *live.Restart, err error) {
	if loadErr == nil {
		name = cmp.Or(name, a.config.Shell)
	}
	workspace.Shell, err = host.FindShell(name, workspace.Getenv("SHELL"))
	line, found := live.FindExecLine(*workspace, workspace.Shell.Name)
	if !found || (name != "" && err == nil && workspace.Shell.Name != line.Shell) {
		return nil, cmp.Or(loadErr, err)
	}
	upgrade := "in " + line.File + `, put eval "$(nacre init ` + line.Shell + ` --wrap)" in place of the exec line`
	own, ownErr := workspace.WithShell(line.Shell)
	switch {
	case ownErr != nil:
		return nil, cmp.Or(loadErr, err, ownErr)
	case a.streams.Terminal() == nil: // a plain shell would take the input of `ssh host CMD` for commands
		return nil, problem.Usage("the assisted shell needs a terminal", upgrade)
	case !a.streams.InIsTerminal() || !a.streams.Out.IsTerminal(): // as under Powerlevel10k's instant prompt
		return nil, live.OnTerminal(a.environ)
	}
	*workspace = own
	a.streams.Notice("so that editors, tmux and `" + line.Shell + " -ic` work too: " + upgrade)
	return new(live.PastExecLine(own)), cmp.Or(loadErr, err)
}

func (a *app) shell(ctx context.Context, start live.Options) error {
	switch name := start.Workspace.Shell.Name; {
	case !slices.Contains(live.Shells, name):
		return problem.Usage(fmt.Sprintf("the assisted shell cannot run %s", name),
			"name one that it can, as in `nacre shell bash`")
	case !a.streams.InIsTerminal() || !a.streams.Out.IsTerminal() || a.streams.Terminal() == nil:
		return problem.Usage("the assisted shell needs a terminal", "in a script, use `nacre do` or `nacre fix`")
	case start.Restart == nil && a.insideShell():
		return problem.Usage("this is the assisted shell already", "HELP() lists its verbs")
	}
	if a.shared.envFile != "" { // nacre follows the shell from folder to folder
		a.shared.envFile, _ = filepath.Abs(a.shared.envFile)
	}
	record, endRecord, err := a.newRecord(a.sessions(), session.Shell)
	if err != nil {
		return err
	}
	defer endRecord()

	settings := a.config.Assist
	start.Terminal = a.streams.Terminal()
	start.FixKey = settings.FixKey
	start.Runtime = a.runtimeFolder()
	start.Typed = a.config.Undo.Typed
	if a.config.NoSave {
		start.Typed = config.TypedOff
	}
	return shell.Run(ctx, shell.Wiring{
		Start:   start,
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

func (c connector) Connect(ctx context.Context, workspace host.Workspace, taken role.Role) (*agent.Agent, error) {
	there := &app{environ: workspace.Environ, streams: c.streams, shared: c.shared, masker: c.masker}
	if err := there.load(); err != nil {
		return nil, err
	}
	flags, err := c.shared.provider.OrElse(taken.Provider, taken.Model, there.config)
	if err != nil {
		return nil, err
	}
	selection, err := there.resolver().Select(ctx, flags)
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
