package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nacre/internal/agent/attach"
	"nacre/internal/agent/role"
	"nacre/internal/agent/schema"
	"nacre/internal/app/ask"
	"nacre/internal/app/display"
	"nacre/internal/app/sessions"
	"nacre/internal/base/problem"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/session"
)

// conversationOptions is the flags that ask and chat share.
type conversationOptions struct {
	files           []string
	session         string
	system          optionalText
	set             []string
	tools           toolsFlag
	resume, noStdin bool
}

func (o *conversationOptions) define(flags *pflag.FlagSet) {
	flags.BoolVarP(&o.resume, "continue", "c", false, "continue the last conversation")
	flags.VarP((*nonEmptyText)(&o.session), "session", "s", "start or continue the conversation called `NAME`")
	flags.StringArrayVarP(&o.files, "file", "f", nil,
		"attach the file, folder, glob or URL at `PATH`; may be repeated")
	o.tools.define(flags)
	flags.Var(&o.system, "system", "use `TEXT` as the system prompt, in place of the config's")
	flags.StringArrayVar(&o.set, "set", nil, setUsage)
	flags.BoolVar(&o.noStdin, "no-stdin", false, noStdinUsage)
}

func (o *conversationOptions) change(role string) sessions.Change {
	return sessions.Change{Role: role, System: o.system.text, Set: o.set}
}

// optionalText is a flag for which an empty value differs from none.
type optionalText struct{ text *string }

func (o *optionalText) String() string { return *cmp.Or(o.text, new("")) }

func (o *optionalText) Type() string { return "string" }

func (o *optionalText) Set(text string) error {
	o.text = &text
	return nil
}

// nonEmptyText is a flag that a script's unset variable must not quietly turn off.
type nonEmptyText string

func (n *nonEmptyText) String() string { return string(*n) }

func (n *nonEmptyText) Type() string { return "string" }

func (n *nonEmptyText) Set(text string) error {
	if text == "" {
		return errors.New("it is empty")
	}
	*n = nonEmptyText(text)
	return nil
}

type askOptions struct {
	conversationOptions
	schema                  string
	code, json, reconfigure bool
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
  journalctl -n 50 | nacre ask --json why did it fail
  nacre ask --schema invoice.json -f invoice.pdf fill this in
  nacre ask --code a script that renames photos by date > rename.py`,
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
	flags.Var((*nonEmptyText)(&options.schema), "schema", "print only JSON that matches the schema in `FILE`, or fail")
	flags.BoolVar(&options.code, "code", false, "print only the answer's first block of code, or fail")
	flags.BoolVar(&options.json, "json", false, "print the answer, reasoning, tool calls and usage as one JSON object")
	flags.BoolVar(&options.reconfigure, "reconfigure", false, reconfigureUsage)
	return command
}

const (
	setUsage         = "set `KEY=VALUE`: temperature, reasoning and others, or a role's variable"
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
	// Any fault in these is reported before the wait for piped input.
	change := options.change(a.shared.role)
	asked, err := a.askedRole(change)
	if err != nil {
		return err
	}
	format, err := options.format(asked)
	if err != nil {
		return err
	}
	files, err := a.attachments().Files(ctx, options.files...)
	if err != nil {
		return err
	}
	question, err := a.questionFor(ctx, asked, text, attach.Parts(files), options.noStdin)
	if err != nil {
		return err
	}

	opened, err := a.opener().Open(ctx, sessions.Request{
		Kind: session.Ask, Last: options.resume, Name: options.session, Flags: a.shared.provider, Change: change,
		Connect: func(ctx context.Context, flags provider.Flags, _ session.Conversation) (*llm.Client, error) {
			return a.client(ctx, flags)
		},
	})
	if err != nil {
		return err
	}
	defer opened.Close()
	taken := opened.Steering.Role
	if format == (ask.Format{}) { // the role may be the conversation's own
		if format, err = options.format(taken); err != nil {
			return err
		}
	}

	asker := ask.Asker{
		Agent: opened.Agent, Conversation: opened.Conversation, Display: a.display(), Research: a.research(),
		Format: format,
	}
	departure := display.Departure{Files: files}
	if opened.Moved {
		departure.History = opened.Conversation.Messages
	}
	if err := asker.Display.ApproveLoad(ctx, opened.Agent, opened.Conversation, question.Parts, nil); err != nil {
		return err
	}
	asker.Display.NoteDeparture(ctx, opened.Agent.Client, departure)
	if taken.Tools != nil && !options.tools.given {
		options.tools.on = *taken.Tools
	}
	if options.tools.on {
		if asker.Tools, err = a.tools(ctx, opened.Steering.Tools(options.tools.chosen)); err != nil {
			return err
		}
	}
	if options.json {
		return asker.JSON(ctx, question)
	}
	return asker.Text(ctx, question)
}

// format returns the part of the answer that the flags ask for, or else the part that the role does.
func (o askOptions) format(taken role.Role) (format ask.Format, err error) {
	switch {
	case o.code && o.schema != "":
		err = problem.Usage("--code and --schema ask for different answers", "leave one out")
	case o.schema != "":
		format.Schema, err = schema.Load(o.schema)
	case o.code || taken.Code:
		format.Code = true
	case taken.Schema != "":
		if format.Schema, err = schema.Load(taken.Schema); err != nil {
			err = fmt.Errorf("the role %s: %w", taken.Name, err)
		}
	}
	return format, err
}
