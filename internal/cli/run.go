package cli

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/app/approval"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/sh/host"
)

// runFlags are those of `nacre run`.
type runFlags struct {
	regardless, confined bool
	leave                gate.Leave
}

func (f runFlags) check(environment host.Workspace) error {
	hasLeave := f.leave.Network || len(f.leave.Folders)+len(f.leave.Variables) > 0
	if hasLeave && !f.confined {
		return problem.Usage("--net, --write and --env are for a confined command", "add --confine")
	}
	for _, name := range f.leave.Variables {
		if _, isSet := environment.LookupEnv(name); !isSet {
			name, _, _ = strings.Cut(name, "=") // what follows may be the secret
			return problem.Usage("--env takes the name of a variable that is set", "export "+hint.Quote(name)+" first")
		}
	}
	return nil
}

func (f runFlags) run(ctx context.Context, g *gate.Gate, command gate.Command) (gate.Outcome, error) {
	if err := f.check(g.Workspace()); err != nil {
		return gate.Outcome{}, err
	}
	if f.confined {
		return g.RunConfined(ctx, command, f.leave)
	}
	return g.RunOwn(ctx, command, f.regardless)
}

func (a *app) runCommand() *cobra.Command {
	var given runFlags
	command := &cobra.Command{
		Use:   "run [flags] [--] PROGRAM [ARG...]",
		Short: "Run a command of your own, so that nacre undo can take it back",
		Long: "Run a command of your own, so that nacre undo can take it back. Several words are a program and its\n" +
			"arguments, as for sudo. One word is a line for your shell, and may have pipes and patterns.\n" +
			"With --confine it can change only the project, and has no network and none of your secrets.",
		Example: "  nacre run rm -r build\n  nacre run 'make clean && make'\n  nacre undo\n" +
			"  nacre run --confine ./install.sh\n  nacre run --confine --net npm install",
		RunE: interruptible(func(ctx context.Context, command *cobra.Command, args []string) error {
			var own gate.Command
			if isArgumentList(args, command.ArgsLenAtDash() == 0) {
				own.Words = args
			} else if err := a.parseSource(command, args); err != nil {
				return err
			} else {
				own.Source = args[0]
			}
			return a.withGate(func(dialogue *approval.Dialogue) error {
				if a.config.NoSave {
					return problem.Usage("with --no-save there would be no checkpoint to undo from",
						"leave --no-save out")
				}
				outcome, err := given.run(ctx, dialogue.Gate, own)
				// A signal sent to nacre would have ended ctx, so this was the key.
				a.diedOfCtrlC = outcome.Interrupted && outcome.Status == problem.StatusInterrupted && ctx.Err() == nil
				return cmp.Or(err, outcome.Exit())
			})
		}),
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.BoolVar(&given.regardless, "yes", false, "run it even if the checkpoint fails or cannot cover it")
	flags.BoolVar(&given.confined, "confine", false, "let it change only the project, and journal each change")
	flags.BoolVar(&given.leave.Network, "net", false, "with --confine, let it use the network")
	flags.StringArrayVar(&given.leave.Folders, "write", nil, "with --confine, let it change `DIR` too; may be repeated")
	flags.StringArrayVar(&given.leave.Variables, "env", nil, "with --confine, pass it the secret variable `NAME`")
	return command
}

// isArgumentList reports whether args are a program and its arguments, and not shell source with flags
// of ours after it. afterDashes says that "--" came before them.
func isArgumentList(args []string, afterDashes bool) bool {
	if len(args) == 0 || strings.TrimSpace(args[0]) == "" {
		return false
	}
	info, err := os.Stat(args[0])
	isProgram := err == nil && !info.IsDir() && strings.ContainsAny(args[0], `/\`)
	if len(args) == 1 {
		return afterDashes && isProgram
	}
	name, _, isAssignment := strings.Cut(args[0], "=")
	if isAssignment && !strings.HasPrefix(args[1], "--") {
		return !strings.ContainsAny(name, sourceMarks)
	}
	return afterDashes || isProgram || !strings.ContainsAny(args[0], sourceMarks)
}

// sourceMarks are characters that are common in shell source, and rare in the name of a program.
const sourceMarks = " \t\n;|&<>$"
