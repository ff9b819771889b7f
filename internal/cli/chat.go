package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/app/chat"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/llm/provider"
	"nacre/internal/session"
	"nacre/internal/term"
)

func (a *app) chatCommand() *cobra.Command {
	var options conversationOptions
	command := &cobra.Command{
		Use:   "chat [flags] [PROVIDER [WORD...]]",
		Short: "Chat at a prompt; this is what nacre alone does",
		Long: "Chat at a prompt, where /help lists the commands. With a provider's name, first pick among\n" +
			"its models that match the words. The word chat can be left out.",
		Example: `  nacre
  nacre groq llama 3
  nacre -c
  git diff | nacre chat -r git`,
		RunE: func(command *cobra.Command, args []string) error { return a.chat(command.Context(), options, args) },
	}
	options.define(command.Flags())
	return command
}

func (a *app) chat(ctx context.Context, options conversationOptions, words []string) error {
	if err := a.load(); err != nil {
		return err
	}
	start := chat.Start{
		Flags: a.shared.provider, Resume: options.resume, Session: options.session, Tools: options.tools.on,
		ChosenTools: options.tools.chosen,
		Change:      options.change(a.shared.role),
	}
	noTerminal := hint.Text("for one answer, run `nacre ask QUESTION`")
	if len(words) > 0 {
		if _, err := provider.Describe(a.config, words[0]); err != nil {
			return mayBeQuestion(err, words)
		}
		start.Flags.Provider = words[0]
		start.PickModel = true
		start.Filter = strings.Join(words[1:], " ")
		oneAnswer := a.commandLine(a.flagsFor("ask", words), []string{"-p", words[0], "QUESTION"})
		noTerminal = hint.Format("for one answer from %s, run %s", words[0], oneAnswer).And(askInstead(words))
	}
	if a.streams.Terminal() == nil {
		return problem.Usage("the chat needs a terminal", noTerminal)
	}
	if err := a.attachToChat(ctx, options, &start); err != nil {
		return err
	}

	err := chat.Run(ctx, chat.Wiring{
		Streams: a.streams, Display: a.display(), Prompt: a.promptOptions("chat"),
		Sessions: a.opener(), Attachments: a.attachments(), Tools: a.tools, Research: a.research(),
		Resolver: a.resolver, Connect: a.client, SetUp: a.reconfigure,
		Tasks: a.taskSettings(taskOptions{}), Profiles: a.profiles(), Rollback: a.rollback(),
		NewGate: func(record *session.Writer) (*gate.Gate, error) {
			dialogue, err := a.dialogue(record, a.child(count{}))
			if err != nil {
				return nil, err
			}
			return dialogue.Gate, nil
		},
	}, start)
	if start.Filter != "" && problem.Status(err) == problem.StatusUsage {
		return mayBeQuestion(err, words)
	}
	return err
}

func (a *app) attachToChat(ctx context.Context, options conversationOptions, start *chat.Start) (err error) {
	ctx, stop := term.UntilInterrupted(ctx)
	defer stop()
	if start.Files, err = a.attachments().Files(ctx, options.files...); err != nil {
		return err
	}
	piped, err := a.piped(ctx, options.noStdin)
	start.Files = append(start.Files, pipedFiles(labelled(piped))...)
	return err
}
