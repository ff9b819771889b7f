package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"nacre/internal/app/shell"
	"nacre/internal/sh/host"
	"nacre/internal/sh/live"
	"nacre/internal/term"
)

func (a *app) initCommand() *cobra.Command {
	var (
		wrap   bool
		assist int
	)
	command := &cobra.Command{
		Use:   "init [flags] bash|zsh|fish",
		Short: "Print the lines that join nacre to your usual shell",
		Long: "Print code for your shell's start-up file. With it, `undo` takes back a typed rm, a key turns\n" +
			"the typed line into a command, `nacre fix` sees the last command, and `nacre do` can change your shell.",
		Example:   "  eval \"$(nacre init zsh --wrap)\"\n  eval \"$(nacre init bash)\"\n  nacre init fish | source",
		Args:      oneShell(false),
		ValidArgs: live.Shells,
		RunE: a.configured(func(_ context.Context, args []string) error {
			settings := a.config.Settings
			var code string
			if assist != 0 {
				code = live.Assist(host.Workspace{Environ: a.environ, Shell: host.Shell{Name: args[0]}}, assist)
			} else {
				code = live.Integration{
					Shell: args[0], WriteKey: settings.Assist.WriteKey, Typed: settings.Undo.Typed,
					Wrap: wrap, Runtime: a.runtimeFolder(),
				}.Code()
			}
			a.streams.Out.Print(term.Plain.Text(code))
			return a.streams.Out.Err()
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&wrap, "wrap", false, "make every interactive terminal the assisted shell")
	flags.IntVar(&assist, "assist", 0, "for the hooks: print what makes the shell `PID` an assisted one")
	flags.Lookup("assist").Hidden = true
	return command
}

// keepTypedLine is what a hook runs before a typed line that may lose a file.
func (a *app) keepTypedLine(ctx context.Context, pipes, shellName string) error {
	live.JoinShell(pipes)
	a.streams.ReportToTerminal()
	err := a.load()
	workspace := host.Workspace{Environ: a.environ, Shell: host.Shell{Name: shellName}}
	here, _ := os.Getwd() // an earlier line may have deleted it
	workspace.Dir = cmp.Or(here, workspace.Getenv("PWD"))
	if err == nil {
		options := a.gateOptions(nil)
		options.Undo.DefersSweep = true
		err = shell.Keeper{
			Streams: a.streams, Gate: options, Workspace: workspace, Typed: a.config.Undo.Typed, Pipes: pipes,
		}.Keep(ctx)
	}
	if err != nil {
		a.streams.Notice("this cannot be undone: " + err.Error())
		a.streams.Out.Line(term.Plain.Text(live.Verdict(true, true)))
	}
	return nil
}
