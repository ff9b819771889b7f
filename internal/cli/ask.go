package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/agent"
	"nacre/internal/ask"
	"nacre/internal/message"
	"nacre/internal/problem"
	"nacre/internal/provider"
	"nacre/internal/session"
	"nacre/internal/tools"
)

type askOptions struct {
	files                                     []string
	json, tools, resume, noStdin, reconfigure bool
}

func (a *app) askCommand() *cobra.Command {
	var options askOptions
	command := &cobra.Command{
		Use:   "ask [flags] WORD...",
		Short: "Answer a question; piped input is attached",
		Long:  "Answer a question. The words need no quotes, and piped input is attached.\nFlags go before the words, or after a question that is quoted.",
		Example: `  nacre ask how do I undo my last commit
  nacre ask -c and keep the changes
  journalctl -n 50 | nacre ask --json why did it fail`,
		RunE: interruptible(func(ctx context.Context, command *cobra.Command, args []string) error {
			words, settled, err := promptWords(command, args)
			if err != nil {
				return err
			}
			if !settled {
				a.noteFlagsInText(command.Flags(), words, flagsGoFirst)
			}
			if len(words) == 0 && command.Flags().NFlag() == 0 && a.streams.InIsTerminal() {
				return command.Root().Help()
			}
			return a.ask(ctx, options, strings.Join(words, " "))
		}),
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringArrayVarP(&options.files, "file", "f", nil, "attach the text file or image at `PATH`; may be repeated")
	flags.BoolVar(&options.json, "json", false, "print the answer, reasoning, tool calls and usage as one JSON object")
	flags.BoolVar(&options.tools, "tools", false, "let the model call tools")
	flags.BoolVarP(&options.resume, "continue", "c", false, "continue the last conversation")
	flags.BoolVar(&options.noStdin, "no-stdin", false, noStdinUsage)
	flags.BoolVar(&options.reconfigure, "reconfigure", false, reconfigureUsage)
	return command
}

const (
	noStdinUsage     = "do not read standard input"
	reconfigureUsage = "set up a provider first"
)

func (a *app) ask(ctx context.Context, options askOptions, text string) error {
	if err := a.load(); err != nil {
		return err
	}
	if options.reconfigure {
		if err := a.reconfigure(ctx, a.shared.provider.Provider); err != nil || text == "" {
			return err
		}
	}
	question, err := a.question(ctx, options, text)
	if err != nil {
		return err
	}

	record, earlier := a.sessions().New(session.Ask), session.Conversation{}
	if options.resume {
		if record, earlier, err = a.sessions().Continue(); err != nil {
			return err
		}
	}
	defer record.Close()
	flags := carryOver(a.shared.provider, earlier)
	client, err := a.client(ctx, flags)
	if problem.Status(err) == problem.StatusUsage && flags.Provider != a.shared.provider.Provider {
		err = problem.WithHint(err, "the conversation was held with "+flags.Provider+"; set that up again, or move it to another with -p")
	}
	if err != nil {
		return err
	}
	stopLog, err := startLog(record, a.shared.logFile)
	if err != nil {
		return err
	}
	defer stopLog()
	if name := client.Endpoint.Provider; name != earlier.Provider || flags.Model != earlier.Model {
		record.Write(session.Entry{Type: session.Choice, Provider: name, Model: flags.Model})
	}

	asker := ask.Asker{
		Agent:        a.agent(client, record),
		Conversation: &agent.Conversation{System: a.config.SystemPrompt, Messages: earlier.Messages},
		Display:      a.display(),
	}
	if options.tools {
		asker.Agent.Tools = tools.Registry{Tools: tools.BuiltIn(), Timeout: a.config.Limits.ToolSeconds.Seconds()}
	}
	if options.json {
		return asker.JSON(ctx, question)
	}
	return asker.Text(ctx, question)
}

// carryOver keeps a conversation with its provider unless -p names another, so that -c never takes
// a private conversation somewhere else by default. A model that -m named stays with its provider.
func carryOver(flags provider.Flags, earlier session.Conversation) provider.Flags {
	if flags.Provider == "" {
		flags.Provider = earlier.Provider
	}
	if flags.Model == "" && flags.Provider == earlier.Provider {
		flags.Model = earlier.Model
	}
	return flags
}

// question gathers the words, files and piped input. With no words, the piped input is the question.
func (a *app) question(ctx context.Context, options askOptions, text string) (message.Message, error) {
	var attachments []message.Part
	for _, path := range options.files {
		part, err := a.attachments().File(path)
		if err != nil {
			return message.Message{}, err
		}
		attachments = append(attachments, part)
	}
	piped, err := a.piped(ctx, options.noStdin)
	if text = strings.TrimSpace(text); text != "" {
		piped = labelled(piped)
	}
	question := message.FromUser(text, append(attachments, piped...)...)
	if err == nil && len(question.Parts) == 0 {
		err = problem.Usage("there is no question", "type it after the command, as in `nacre what is a symlink`, or pipe it in")
	}
	return question, err
}
