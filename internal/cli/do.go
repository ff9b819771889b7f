package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nacre/internal/agent"
	"nacre/internal/app/display"
	"nacre/internal/app/propose"
	"nacre/internal/app/task"
	"nacre/internal/base/problem"
	"nacre/internal/session"
	"nacre/internal/sh/host"
	"nacre/internal/term"
)

func (a *app) doCommand() *cobra.Command {
	var options taskOptions
	command := &cobra.Command{
		Use:   "do [flags] [WORD...]",
		Short: "Turn a task into a command, run it once approved, and repair it",
		Long: "Turn a task into a command, run it once you approve, and offer a repair if it fails.\n" +
			"With no task, read tasks at a prompt. Long flags may also follow the task, except --yes,\n" +
			"--no-mask and --env-file.",
		Example: `  nacre do compress the logs older than a week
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
	command.Flags().SetInterspersed(false)
	options.define(command.Flags())
	command.Flags().BoolVar(&options.yes, "yes", false,
		"skip the restatement, and run without asking if the command's risk level allows")
	return command
}

func (a *app) do(ctx context.Context, flags *pflag.FlagSet, options taskOptions, text string) error {
	if err := a.load(); err != nil {
		return err
	}
	record, endRecord, err := a.newRecord(a.sessions(), session.Task)
	if err != nil {
		return err
	}
	defer endRecord()
	if text == "" && a.streams.InIsTerminal() && a.streams.Terminal() != nil {
		return a.taskPrompt(ctx, flags, options, record)
	}

	ctx, stop := term.UntilInterrupted(ctx)
	defer stop()
	piped, err := a.piped(ctx, options.noStdin)
	if err != nil {
		return err
	}
	if text == "" && len(piped) > 0 && piped[0].Image == nil {
		text = strings.TrimSpace(piped[0].Text)
		piped = piped[1:]
	}
	if text == "" && !options.reconfigure {
		return problem.Usage("there is no task", "type it after the command, as in `nacre do list the largest files`")
	}
	request := propose.Request{Task: text, Attachments: labelled(piped)}
	return a.runTask(ctx, options, request, &agent.Conversation{}, record)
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
		return a.runTask(ctx, options, propose.Request{Task: text}, conversation, record)
	}
	return task.Prompt(ctx, a.streams, prompt, runLine)
}

func (a *app) profiles() host.Profiles {
	return host.Profiles{Path: a.config.Paths.Profile(), ReadOnly: a.config.NoSave}
}

// runTask wires up one task and runs it. The task may be empty if it only reconfigures.
func (a *app) runTask(
	ctx context.Context, options taskOptions, request propose.Request,
	conversation *agent.Conversation, record *session.Writer,
) error {
	mode, err := options.mode()
	if err != nil {
		return err
	}
	choice, err := options.providerFlags()
	if err != nil {
		return err
	}
	if options.reconfigure {
		if err := a.reconfigure(ctx, choice.Provider); err != nil || request.Task == "" {
			return err
		}
	}
	client, err := a.client(ctx, choice)
	if err != nil {
		return err
	}
	a.display().NoteDeparture(ctx, client, display.Departure{Files: pipedFiles(request.Attachments)})
	dialogue, err := a.dialogue(record, a.child(options.timeout))
	if err != nil {
		return err
	}
	a.autoRun = a.autoRun || options.yes
	workspace := dialogue.Gate.Workspace()
	profile := a.profiles().Load(ctx, workspace)
	system, role, err := a.instructions(ctx, propose.SystemPrompt(profile, workspace.Dir), options.role, "")
	if err != nil {
		return err
	}
	conversation.System = system
	record.Write(session.Entry{
		Type: session.Choice, Provider: client.Endpoint.Provider, Model: choice.Model, Role: role,
	})

	settings := a.config.Do
	display := a.display()
	display.Delay = time.Duration(options.streamDelay.or(settings.StreamDelay)) * time.Millisecond
	return task.Task{
		Request:    request,
		Mode:       mode,
		Enhance:    settings.Enhance && !options.noEnhance,
		Summarize:  settings.Summary && !options.noSummary,
		MaxRepairs: int(options.maxRetries.or(settings.MaxRetries)),
		Record:     record,
		Streams:    a.streams,
		Proposer: &propose.Proposer{
			Agent: a.agent(client, record), Conversation: conversation, Gate: dialogue.Gate, Display: display,
			Terse: mode == task.Print,
		},
		Dialogue: dialogue,
	}.Run(ctx)
}
