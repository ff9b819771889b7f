// Package chat is the front end for a conversation at a prompt. It runs inline, so the terminal's
// own scrollback, search and selection keep working.
package chat

import (
	"context"
	"errors"
	"io"
	"strings"

	"nacre/internal/agent"
	"nacre/internal/agent/attach"
	"nacre/internal/agent/research"
	"nacre/internal/app/display"
	"nacre/internal/app/sessions"
	"nacre/internal/app/task"
	"nacre/internal/app/undo"
	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/message"
	"nacre/internal/session"
	"nacre/internal/sh/host"
	"nacre/internal/term"
	"nacre/internal/tools"
)

// Wiring is what a chat is made of.
type Wiring struct {
	Streams     *term.Streams // it must have a Terminal
	Display     display.Display
	Prompt      term.PromptOptions
	Sessions    sessions.Opener
	Attachments attach.Reader
	Tools       func(context.Context, tools.Selection) (tools.Registry, error)
	Research    research.Policy
	Tasks       task.Settings
	Profiles    host.Profiles
	Rollback    undo.Rollback

	// Resolver gives the settings as they are now, since SetUp changes them.
	Resolver func() provider.Resolver
	// Connect sets a provider up if there is none, and chooses a model if flags names none.
	Connect func(context.Context, provider.Flags) (*llm.Client, error)
	SetUp   func(ctx context.Context, providerName string) error
	NewGate func(*session.Writer) (*gate.Gate, error)
}

// Start is what the command line asks of a chat.
type Start struct {
	Flags provider.Flags
	// PickModel has the user pick among the provider's models that match Filter.
	PickModel   bool
	Filter      string
	Resume      bool
	Session     string
	Change      sessions.Change
	Tools       bool
	ChosenTools tools.Selection
	Files       []attach.File
}

// chat is the state of a running chat.
type chat struct {
	Wiring
	lifetime context.Context // which Ctrl-C does not end
	terminal *term.Terminal
	prompt   *term.Prompt
	choices  choices

	agent        *agent.Agent
	conversation *agent.Conversation
	closeSession func()
	steering     sessions.Steering
	useTools     bool
	chosenTools  tools.Selection
	roleTools    *bool            // goes over useTools, unless it is nil
	pending      []attach.File    // to go with the next message
	rejected     *message.Message // the last message, if it is not in the conversation
	bill         display.Bill
	modelIDs     []string // for completion
}

// Run holds a chat until the user leaves. Ctrl-C and a failure end only the line in hand.
func Run(ctx context.Context, wiring Wiring, start Start) error {
	c := &chat{Wiring: wiring, lifetime: ctx, terminal: wiring.Streams.Terminal(), pending: start.Files}
	c.closeSession = func() {}
	c.Display.NumberCode = true
	c.Prompt.Style = term.User
	c.Prompt.Continues = true
	c.Prompt.Complete = c.complete
	c.Prompt.Typing = func() { c.agent.Client.Prepare(ctx) }
	c.prompt = c.terminal.NewPrompt(c.Prompt)
	defer term.IgnoreInterrupts()()
	defer c.Streams.UseWording(wording)()
	defer func() { c.closeSession() }()
	if err := c.interruptibly(func(ctx context.Context) error { return c.open(ctx, start) }); err != nil {
		return err
	}

	for warned := false; ctx.Err() == nil && c.Streams.Out.Err() == nil; {
		c.terminal.Line()
		line, err := c.prompt.Read(ctx, c.label())
		interrupted := problem.Status(err) == problem.StatusInterrupted
		switch {
		case errors.Is(err, io.EOF):
			return context.Cause(ctx)
		case interrupted && line == "" && warned:
			return err
		case interrupted && line == "":
			c.say("Press Ctrl-C again to leave, or Ctrl-D, or type exit.")
		case err == nil:
			err = c.handle(line)
			if errors.Is(err, errLeave) {
				return nil
			}
			c.report(err)
		case !interrupted:
			return err
		}
		warned = interrupted && line == ""
	}
	return errors.Join(context.Cause(ctx), c.Streams.Out.Err())
}

func (c *chat) open(ctx context.Context, start Start) error {
	c.choices = loadChoices(c.Resolver().Config)
	opened, err := c.Sessions.Open(ctx, sessions.Request{
		Kind: session.Chat, Last: start.Resume, Name: start.Session, Flags: start.Flags, Change: start.Change,
		Connect: func(ctx context.Context, flags provider.Flags, earlier session.Conversation) (*llm.Client, error) {
			if start.PickModel {
				return c.switchProvider(ctx, start.Flags, start.Filter)
			}
			return c.connectFirst(ctx, flags, earlier)
		},
	})
	if err != nil {
		return err
	}
	c.adopt(opened)
	c.chosenTools = start.ChosenTools
	if start.Tools {
		c.roleTools = nil
	}
	if err := c.askPreferences(ctx, start.Tools); err != nil {
		return err
	}
	c.announce()
	c.say("/help lists the commands. Ctrl-D leaves.")
	c.recap()
	c.describePending()
	return nil
}

func (c *chat) interruptibly(work func(context.Context) error) error {
	ctx, stop := term.UntilInterrupted(c.lifetime)
	defer stop()
	return work(ctx)
}

func (c *chat) label() term.Span {
	label := display.UserLabel
	if name := c.steering.Role.Name; name != "" {
		label += " (" + name + ")"
	}
	if len(c.pending) > 0 {
		label += " +" + amount.Of(attach.Count(c.pending), "file")
	}
	return term.User.With(term.Bold).Text(label + " › ")
}

// say tells the user how a command went.
func (c *chat) say(text string) { c.terminal.Paragraph(term.Dim.Line(text)) }

func (c *chat) report(err error) {
	userSaidNo := problem.Status(err) == problem.StatusNotRun && problem.Hint(err).IsZero() && !problem.Silent(err)
	switch {
	case err == nil || errors.Is(err, term.ErrNothingPicked):
	case problem.Status(err) == problem.StatusInterrupted:
		c.say("Interrupted.")
	case userSaidNo:
		text := err.Error()
		c.say(strings.ToUpper(text[:1]) + text[1:] + ".")
	default:
		c.Streams.Report(err)
	}
}
