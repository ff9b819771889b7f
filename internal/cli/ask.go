package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nacre/internal/agent/attach"
	"nacre/internal/app/ask"
	"nacre/internal/app/display"
	"nacre/internal/app/sessions"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/session"
)

// conversationOptions is the flags that ask and chat share.
type conversationOptions struct {
	files                  []string
	session                string
	tools, resume, noStdin bool
}

func (o *conversationOptions) define(flags *pflag.FlagSet) {
	flags.StringArrayVarP(&o.files, "file", "f", nil,
		"attach the text, image, PDF or DOCX at `PATH`, which may be a glob; may be repeated")
	flags.BoolVar(&o.tools, "tools", false, "let the model call tools")
	flags.BoolVarP(&o.resume, "continue", "c", false, "continue the last conversation")
	flags.StringVarP(&o.session, "session", "s", "", "start or continue the conversation called `NAME`")
	flags.BoolVar(&o.noStdin, "no-stdin", false, noStdinUsage)
}

type askOptions struct {
	conversationOptions
	json, reconfigure bool
}

func (a *app) askCommand() *cobra.Command {
	var options askOptions
	command := &cobra.Command{
		Use:   "ask [flags] WORD...",
		Short: "Answer a question; piped input is attached",
		Long: "Answer a question. The words need no quotes, and piped input is attached.\n" +
			"Flags go before the words, or after a question that is quoted.",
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
				return command.Help()
			}
			return a.ask(ctx, options, strings.Join(words, " "))
		}),
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	options.define(flags)
	flags.BoolVar(&options.json, "json", false, "print the answer, reasoning, tool calls and usage as one JSON object")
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
	files, err := a.attachments().Files(ctx, options.files...)
	if err != nil {
		return err
	}
	question, err := a.question(ctx, text, attach.Parts(files), options.noStdin)
	if err != nil {
		return err
	}

	opened, err := a.opener().Open(ctx, sessions.Request{
		Kind: session.Ask, Last: options.resume, Name: options.session, Flags: a.shared.provider, Role: a.shared.role,
		Connect: func(ctx context.Context, flags provider.Flags, _ session.Conversation) (*llm.Client, error) {
			return a.client(ctx, flags)
		},
	})
	if err != nil {
		return err
	}
	defer opened.Close()

	asker := ask.Asker{
		Agent: opened.Agent, Conversation: opened.Conversation, Display: a.display(), Research: a.research(),
	}
	departure := display.Departure{Files: files}
	if opened.Moved {
		departure.History = opened.Conversation.Messages
	}
	asker.Display.NoteDeparture(ctx, opened.Agent.Client, departure)
	if options.tools {
		asker.Tools = a.tools(ctx)
	}
	if options.json {
		return asker.JSON(ctx, question)
	}
	return asker.Text(ctx, question)
}
