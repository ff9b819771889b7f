package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nacre/internal/agent"
	"nacre/internal/app/propose"
	"nacre/internal/app/task"
	"nacre/internal/base/problem"
	"nacre/internal/session"
	"nacre/internal/term"
)

func (a *app) doCommand() *cobra.Command {
	var options taskOptions
	command := &cobra.Command{
		Use:   "do [flags] [WORD...]",
		Short: "Carry out a task: look, change, check, and undo it all with one ID",
		Long: "Carry out a task in steps. The model looks at the project unasked, and the first change asks.\n" +
			"One ID undoes the whole task. With no task, read tasks at a prompt. Long flags may also follow\n" +
			"the task, except --yes, --json, --continue, --file, --no-mask and --env-file.",
		Example: `  nacre do make the tests pass
  nacre do -c and add a test for it
  nacre do free up port 3000 --dry-run
  nacre do --print list the files changed today`,
		RunE: func(command *cobra.Command, args []string) error {
			words, settled, err := promptWords(command, args)
			if err != nil {
				return err
			}
			options.sharedFlags = a.shared
			if !settled {
				if words, err = trailingFlags(&options, words); err != nil {
					return err
				}
				a.noteFlagsInText(command.Flags(), words, flagsGoFirst)
			}
			a.shared.noSave = options.noSave
			a.shared.logFile = options.logFile
			return a.do(command.Context(), command.Flags(), options, strings.TrimSpace(strings.Join(words, " ")))
		},
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.BoolVar(&options.yes, "yes", false,
		"send the project, and ask only about what is risky or cannot be confined")
	flags.StringArrayVarP(&options.files, "file", "f", nil, "attach what is at `PATH`; may be repeated")
	flags.BoolVarP(&options.resume, "continue", "c", false, "go on with the last task in this project")
	flags.BoolVar(&options.json, "json", false, "print the steps and the result as one JSON object")
	flags.StringArrayVar(&options.set, "set", nil, setUsage)
	options.define(flags)
	return command
}

func (a *app) do(ctx context.Context, flags *pflag.FlagSet, options taskOptions, text string) error {
	if err := a.load(); err != nil {
		return err
	}
	if _, err := options.mode(); err != nil {
		return err
	}
	thread, err := a.openThread(options.resume)
	if err != nil {
		return err
	}
	defer thread.record.Close()
	stopLog, err := startLog(thread.record, a.shared.logFile)
	if err != nil {
		return err
	}
	defer stopLog()
	wantsPrompt := text == "" && !options.resume && !options.json && len(options.files) == 0
	if wantsPrompt && a.streams.InIsTerminal() && a.streams.Terminal() != nil {
		return a.taskPrompt(ctx, flags, options, thread.record)
	}
	options.isPiped = text == ""
	request, err := a.taskRequest(ctx, options, text)
	if err != nil {
		return err
	}
	return a.runTask(ctx, options, request, thread)
}

// taskRequest gathers the words and the piped input. With no words, the piped text is the task.
func (a *app) taskRequest(ctx context.Context, options taskOptions, text string) (propose.Request, error) {
	ctx, stop := term.UntilInterrupted(ctx)
	defer stop()
	read := a.piped
	if text == "" { // the input is the task
		read = a.pipedWhole
	}
	piped, err := read(ctx, options.noStdin)
	if err != nil {
		return propose.Request{}, err
	}
	if text == "" && len(piped) > 0 && piped[0].Image == nil {
		text = strings.TrimSpace(piped[0].Text)
		piped = piped[1:]
	}
	if text == "" && !options.reconfigure && !options.resume {
		err = problem.Usage("there is no task", "type it after the command, as in `nacre do list the largest files`")
	}
	return propose.Request{Task: text, Attachments: labelled(piped)}, err
}

func (a *app) taskPrompt(
	ctx context.Context, flags *pflag.FlagSet, standing taskOptions, record *session.Writer,
) error {
	if standing.reconfigure {
		setupCtx, stop := term.UntilInterrupted(ctx)
		err := a.reconfigure(setupCtx, standing.provider.Provider)
		stop()
		if err != nil {
			return err
		}
		standing.reconfigure = false
	}
	prompt := a.promptOptions("do")
	prompt.Typing = func() {
		for _, client := range a.clients {
			client.Prepare(ctx)
		}
	}
	runLine := func(ctx context.Context, line string, conversation *agent.Conversation) error {
		options, text, err := standing.forLine(line, a.config.Env.Get)
		if err != nil {
			return err
		}
		a.noteFlagsInText(flags, strings.Fields(text),
			"here, flags go at the end of the line in their long form, and --yes is not one")
		if text == "" && !options.reconfigure {
			return problem.Usage("there is no task on that line", "flags follow a task, and last for that task")
		}
		if options.noSave != standing.noSave {
			return problem.Usage("--no-save cannot be changed for one task",
				"leave, and start again with `nacre do --no-save`")
		}
		if options.logFile != standing.logFile {
			stopLog, err := startLog(record, options.logFile)
			if err != nil {
				return err
			}
			defer stopLog()
		}
		return a.runTask(ctx, options, propose.Request{Task: text}, thread{record: record, conversation: conversation})
	}
	return task.Prompt(ctx, a.streams, prompt, runLine)
}
