package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nacre/internal/agent/attach"
	"nacre/internal/app/approval"
	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/session"
)

// sourceHandler does a command's job with its shell source.
type sourceHandler func(ctx context.Context, dialogue *approval.Dialogue, source string) error

// sourceCommand completes a command whose one argument is shell source.
func (a *app) sourceCommand(command *cobra.Command, run sourceHandler) *cobra.Command {
	command.Flags().SetInterspersed(false)
	command.RunE = interruptible(func(ctx context.Context, command *cobra.Command, args []string) error {
		if err := a.parseSource(command, args); err != nil {
			return err
		}
		return a.withGate(func(dialogue *approval.Dialogue) error { return run(ctx, dialogue, args[0]) })
	})
	return command
}

// parseSource checks that args are shell source, followed only by flags of ours.
func (a *app) parseSource(command *cobra.Command, args []string) error {
	if len(args) == 0 || strings.TrimSpace(args[0]) == "" {
		return problem.Usage("there is no command to "+command.Name(),
			"give it as one argument, as in `"+command.CommandPath()+" 'rm -r build'`")
	}
	if slices.Equal(args[1:], []string{"--yes"}) && command.Flags().Lookup("yes") != nil {
		return problem.Usage("--yes cannot follow the command, whose flag it may be",
			"put it first, or inside the quotes")
	}
	// Our flags may follow, but not short ones, nor --yes: those are more likely the command's own.
	isNotOurs := func(arg string) bool { return arg == "--yes" || arg == "--help" || !strings.HasPrefix(arg, "--") }
	if !slices.ContainsFunc(args[1:], isNotOurs) {
		err := command.Flags().Parse(args[1:])
		if err == nil && command.Flags().NArg() == 0 {
			return nil
		}
	}
	return wrongWords(command, args, "the command as one argument", a.quoteInstead(command.Name(), args))
}

// withGate calls use with a gate for the user's own commands, which get nacre's input and no time limit.
func (a *app) withGate(use func(*approval.Dialogue) error) error {
	if err := a.load(); err != nil {
		return err
	}
	unsaved := a.sessions()
	unsaved.Unsaved = true
	record, endRecord, err := a.newRecord(unsaved, session.Task)
	if err != nil {
		return err
	}
	defer endRecord()
	child := a.child(count{0, true})
	if !a.streams.InIsTerminal() {
		child.Stdin = a.streams.In
	}
	dialogue, err := a.dialogue(record, child)
	if err != nil {
		return err
	}
	return use(dialogue)
}

func (a *app) checkCommand() *cobra.Command {
	var asJSON bool
	command := a.sourceCommand(&cobra.Command{
		Use:   "check [flags] CMD",
		Short: "Say what a command would do and how risky it is; it runs nothing",
		Long: "Say what a command would do and how risky it is: read-only, writes, unknown or risky.\n" +
			"Nothing is run. With - as CMD, read one command a line from standard input.",
		Example: `  nacre check 'find . -name "*.log" -delete'
  nacre check --json - < commands.txt`,
	}, func(ctx context.Context, dialogue *approval.Dialogue, source string) error {
		if source != "-" {
			return dialogue.Check(ctx, source, asJSON)
		}
		return a.checkInput(ctx, dialogue, asJSON)
	})
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each command")
	return command
}

func (a *app) checkInput(ctx context.Context, dialogue *approval.Dialogue, asJSON bool) error {
	lines := bufio.NewScanner(transform.NewReader(a.streams.In, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, attach.MostHeld)
	finished := make(chan error, 1)
	go func() { // a read cannot be interrupted
		err := dialogue.CheckEach(ctx, func(yield func(string) bool) {
			for lines.Scan() {
				if strings.TrimSpace(lines.Text()) != "" && !yield(lines.Text()) {
					return
				}
			}
		}, asJSON)
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			err = problem.Usage("a line of the input is over the limit of "+amount.Bytes(attach.MostHeld),
				"give one command on each line")
		}
		finished <- cmp.Or(err, lines.Err())
	}()
	select {
	case err := <-finished:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (a *app) previewCommand() *cobra.Command {
	var options approval.PreviewOptions
	command := a.sourceCommand(&cobra.Command{
		Use:   "preview [flags] CMD",
		Short: "Try a command in a sandbox, and list what it would change",
		Long: "Try a command in a sandbox with no network, and list the files that it would create, modify, rename\n" +
			"and delete. Nothing is kept. It needs Linux. The exit status is 1 if the trial was inconclusive.",
		Example: `  nacre preview 'make clean'
  nacre preview --diff 'sed -i s/colour/color/ *.md'`,
	}, func(ctx context.Context, dialogue *approval.Dialogue, source string) error {
		return dialogue.Preview(ctx, source, options)
	})
	command.Flags().BoolVar(&options.JSON, "json", false, "print one JSON object")
	command.Flags().BoolVar(&options.Diffs, "diff", false, "show how the files would change")
	return command
}
