package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/agent"
	"nacre/internal/app/propose"
	"nacre/internal/app/task"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/session"
	"nacre/internal/sh/fix"
	"nacre/internal/sh/live"
	"nacre/internal/sh/script"
)

type fixOptions struct {
	taskOptions
	command string
	offline bool
}

func (a *app) fixCommand() *cobra.Command {
	var options fixOptions
	command := &cobra.Command{
		Use:   "fix [flags]",
		Short: "Correct a command that failed",
		Long: "Correct a command that failed: offline where that is sure, and otherwise with the model. " +
			"The command is\nnever run again to learn why. " +
			"Alone, this needs `nacre init` in your shell, and knows no output.",
		Example: "  nacre fix\n  git psuh 2>&1 | nacre fix --command 'git psuh' --offline --print",
		Args:    noWords,
		RunE: a.configured(func(ctx context.Context, _ []string) error {
			options.sharedFlags = a.shared
			options.noEnhance = true
			options.noSummary = true
			return a.fix(ctx, options)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&options.command, "command", "", "fix `CMD`, whose output is on standard input")
	flags.BoolVar(&options.offline, "offline", false, "never ask a model")
	flags.BoolVar(&options.print, "print", false, "print only the corrected command")
	flags.BoolVar(&options.noStdin, "no-stdin", false, noStdinUsage)
	return command
}

func (a *app) fix(ctx context.Context, options fixOptions) error {
	failed, output, err := a.failedCommand(ctx, options)
	if err != nil {
		return err
	}
	record, endRecord, err := a.newRecord(a.sessions(), session.Task)
	if err != nil {
		return err
	}
	defer endRecord()
	dialogue, err := a.dialogue(record, a.child(count{}))
	if err != nil {
		return err
	}
	mode, err := options.mode()
	if err != nil {
		return err
	}
	output = dialogue.Gate.Excerpt(output)
	env := a.config.Env
	shell := dialogue.Gate.Shell().Name
	err = task.OfflineFix{
		Failed: gate.Outcome{Command: failed.Command, Status: failed.Status, Output: output},
		Mode:   mode, MaxRepairs: int(a.config.Do.MaxRetries), Dialogue: dialogue, Streams: a.streams,
		History: func() []string { return fix.ReadHistory(shell, env.Home(), env.Get) },
	}.Run(ctx)
	if !errors.Is(err, task.ErrNoOfflineFix) {
		return err
	}
	if options.offline {
		return problem.WithHint(err, "without --offline, a model is asked")
	}
	situation := propose.Situation{Recent: []propose.Ran{failed}, Output: output, Failed: true}
	in := thread{record: record, conversation: &agent.Conversation{}}
	return a.runTask(ctx, options.taskOptions, propose.Request{Situation: situation}, in)
}

// failedCommand returns the command that was named, with its output, or else the calling shell's last.
func (a *app) failedCommand(ctx context.Context, options fixOptions) (failed propose.Ran, output string, err error) {
	failed = propose.Ran{Command: options.command, Status: -1}
	if strings.TrimSpace(failed.Command) != "" {
		piped, err := a.pipedWhole(ctx, options.noStdin)
		for _, part := range piped {
			output += part.Text
		}
		return failed, output, err
	}
	env := a.config.Env
	callsFix := func(line string) bool { return strings.Contains(line, "nacre fix") }
	history := slices.DeleteFunc(live.ParseHistory(env.Get("NACRE_HISTORY")), callsFix)
	switch {
	case a.insideShell():
		return failed, "", problem.Usage("in the assisted shell, the verb FIX() does this, and knows the output too",
			"run the command again, then type FIX()")
	case len(history) == 0:
		return failed, "", problem.Usage("your shell has not passed on its last command",
			"pass it with --command, or put `eval \"$(nacre init bash)\"` in your start-up file "+
				"(zsh alike; `nacre init fish | source`)")
	}
	failed.Command = strings.TrimSpace(history[len(history)-1])
	if status, err := strconv.Atoi(env.Get("NACRE_LAST_STATUS")); err == nil && status != 0 {
		failed.Status = status
	}
	if script.SaysNo(failed.Command, failed.Status, "") {
		cause := fmt.Errorf("there is nothing to fix: status %d is how that command says no", failed.Status)
		again := a.commandLine([]string{"fix"}, a.flagsFor("fix", nil), []string{"--command", failed.Command})
		return failed, "", problem.With(cause, "for a correction all the same, run "+again, failed.Status)
	}
	return failed, "", nil
}
