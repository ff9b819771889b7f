package task

import (
	"context"
	"errors"
	"io"
	"strings"

	"nacre/internal/agent"
	"nacre/internal/base/problem"
	"nacre/internal/term"
)

// remembered is how many earlier tasks go with each request.
const remembered = 10

const help = "Describe a task in plain words; it can refer to earlier ones. " +
	"Long flags at the end of the line last for that task, " +
	"as in `tidy this folder --dry-run`, and `nacre do --help` lists them. --reconfigure sets up a provider. " +
	"Ctrl-C stops a step, and again the task; exit or Ctrl-D leaves."

// LineRunner carries out a line that was typed at the prompt, in the conversation so far. Ctrl-C
// does not end its context.
type LineRunner func(ctx context.Context, line string, conversation *agent.Conversation) error

// Prompt reads tasks from the terminal until the user leaves, and calls run with each.
// Ctrl-C and a failure end only the task in hand.
func Prompt(ctx context.Context, streams *term.Streams, options term.PromptOptions, run LineRunner) error {
	terminal := streams.Terminal()
	terminal.Line(term.Dim.Text("Describe a task. Flags such as --dry-run may follow it. Type exit to leave."))
	prompt := terminal.NewPrompt(options)
	var (
		conversation agent.Conversation
		lengths      []int // the number of messages in each remembered task
	)
	for ctx.Err() == nil {
		line, err := prompt.Read(ctx, term.Accent.Text("do › "))
		line = strings.TrimSpace(line)
		switch word := strings.ToLower(strings.TrimPrefix(line, "/")); { // as in the chat, a slash is welcome
		case errors.Is(err, io.EOF), err == nil && (word == "exit" || word == "quit"):
			return nil
		case problem.Status(err) == problem.StatusInterrupted, err == nil && line == "":
			continue
		case err != nil:
			return err
		case word == "help" || word == "--help" || word == "?":
			terminal.Paragraph(term.Plain.Text(help))
			terminal.Line()
			continue
		}

		earlier := conversation
		streams.Report(run(ctx, line, &conversation))
		terminal.Line()

		if added := len(conversation.Messages) - len(earlier.Messages); added > 0 {
			lengths = append(lengths, added)
		}
		if len(lengths) > remembered {
			conversation.Messages = conversation.Messages[lengths[0]:]
			lengths = lengths[1:]
		}
	}
	return context.Cause(ctx)
}
