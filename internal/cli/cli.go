// Package cli turns a command line into a run of one front end, and its result into an exit status.
// It is the only place that wires the other packages together.
package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"nacre/internal/base/problem"
	"nacre/internal/gate/confine"
	"nacre/internal/gate/sandbox"
	"nacre/internal/term"
)

// Main runs nacre with args, which leave out the program's name, and returns its exit status.
func Main(args, environ []string, streams *term.Streams) int {
	if status, isChild := sandbox.Child(args); isChild {
		return status
	}
	if status, isChild := confine.Child(args); isChild {
		return status
	}
	adaptToSystem()
	ctx, stop := term.UntilTerminated(context.Background())
	defer stop()
	application := &app{args: args, environ: environ, streams: streams}
	defer application.launcher.Close()
	root := application.commands()
	application.root = root
	routed, err := spreadFiles(root, args)
	if err == nil {
		routed, err = application.route(root, routed)
	}
	if err == nil {
		root.SetArgs(routed)
		err = root.ExecuteContext(ctx)
	}
	if streams.Out.ReaderLeft() && errors.Is(err, streams.Out.Err()) {
		return 0 // whoever was reading, such as head, has had all they wanted
	}
	err = cmp.Or(err, streams.Out.Lost())
	application.report(err)
	if application.diedOfCtrlC {
		term.PassOnInterrupt()
	}
	return problem.Status(err)
}

// Commands returns the tree of commands, to describe and not to run.
func Commands() *cobra.Command {
	return (&app{streams: term.NewStreams(nil, io.Discard, io.Discard, func(string) string { return "" })}).commands()
}

func (a *app) commands() *cobra.Command {
	root := &cobra.Command{
		Use:   "nacre [COMMAND] [flags] [WORD...]",
		Short: "A language model in the terminal",
		Long: "nacre chats, answers questions, carries out tasks and fixes commands. It shows what a command\n" +
			"will do, keeps your secrets on this machine, and can take the command back. Alone it opens the\n" +
			"chat, and words that are not a command are a question.",
		Example: `  nacre what does chmod 640 mean
  nacre -f main.go why does this leak
  git diff --staged | nacre -r commit
  nacre do make the tests pass
  nacre undo`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.streams.Out.Unfiltered())
	root.SetErr(a.streams.Err.Unfiltered())
	root.SetFlagErrorFunc(flagError)
	root.SetHelpFunc(a.help)
	a.shared.define(root.PersistentFlags())
	root.AddCommand(a.chatCommand(), a.askCommand(), a.doCommand(), a.shellCommand(), a.fixCommand(), a.initCommand(),
		a.checkCommand(), a.previewCommand(), a.runCommand(), a.undoCommand(), a.allowedCommand(),
		a.toolCommand(),
		a.sessionsCommand(), a.usageCommand(), a.rolesCommand(), a.modelsCommand(), a.setupCommand(), a.configCommand(),
		a.doctorCommand())
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	adaptCobrasOwn(root)
	a.completeFlags(root)
	return root
}

// cobraRun is the form of a command's RunE.
type cobraRun = func(*cobra.Command, []string) error

// interruptible adapts run for cobra, with a context that Ctrl-C ends.
func interruptible(run func(ctx context.Context, command *cobra.Command, args []string) error) cobraRun {
	return func(command *cobra.Command, args []string) error {
		ctx, stop := term.UntilInterrupted(command.Context())
		defer stop()
		return run(ctx, command, args)
	}
}

// configured adapts run for cobra, with the configuration loaded.
func (a *app) configured(run func(ctx context.Context, args []string) error) cobraRun {
	return interruptible(func(ctx context.Context, _ *cobra.Command, args []string) error {
		if err := a.load(); err != nil {
			return err
		}
		return run(ctx, args)
	})
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
