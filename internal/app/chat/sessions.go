package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nacre/internal/app/sessions"
	"nacre/internal/base/problem"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/session"
	"nacre/internal/term"
)

// adopt goes on with another conversation, and closes the one before it.
func (c *chat) adopt(opened sessions.Opened) {
	c.closeSession()
	c.closeSession = opened.Close
	c.agent = opened.Agent
	c.conversation = opened.Conversation
	c.takeSteering(opened.Steering)
	c.rejected = nil
	c.modelIDs = nil
}

func (c *chat) adoptNew() error {
	opened, err := c.Sessions.NewChat(c.agent.Client, c.conversation.System, c.steering)
	if err == nil {
		c.adopt(opened)
	}
	return err
}

func (c *chat) startAnew(context.Context, string) error {
	note := "A new conversation."
	if id := c.agent.Record.ID(); id != "" {
		note += " /load " + session.Short(id) + " goes back."
	}
	if err := c.adoptNew(); err != nil {
		return err
	}
	c.say(note)
	return nil
}

func unquoted(name string) string { return strings.Trim(name, `"'`) }

func (c *chat) save(ctx context.Context, name string) error {
	name = unquoted(name)
	if err := session.CheckName(name); err != nil {
		return err
	}
	if name != c.agent.Record.ID() && c.Sessions.Store.Has(name) {
		if len(c.conversation.Messages) == 0 {
			return problem.WithHint(errors.New("nothing has been said yet, and "+name+" is a saved session"),
				"/load "+name+" continues it")
		}
		agreed, err := c.terminal.Confirm(ctx, "There is a session called "+name+". Overwrite it?", term.No)
		if !agreed {
			c.say("Not saved.")
			return err
		}
	}
	if err := c.agent.Record.Name(name); err != nil {
		return err
	}
	c.say("Saved as " + name + ", along with whatever is said from here on.")
	return nil
}

func (c *chat) archive() sessions.Archive {
	return sessions.Archive{Store: c.Sessions.Store, Display: c.Display}
}

func (c *chat) load(ctx context.Context, name string) (err error) {
	name = unquoted(name)
	if name == "" {
		if name, err = c.archive().Pick(ctx, c.agent.Record.ID()); err != nil {
			return err
		}
	}
	id, err := c.Sessions.Store.Find(name)
	if foreign := strings.TrimSuffix(name, ".json"); err != nil && slices.Contains(c.importable(), foreign) {
		return c.importSession(foreign)
	}
	if err != nil {
		return err
	}
	if id == c.agent.Record.ID() {
		c.say("That is this conversation.")
		return nil
	}
	opened, err := c.Sessions.Open(ctx, sessions.Request{Kind: session.Chat, ID: id, Connect: c.clientOf})
	if errors.Is(err, errStay) {
		return nil
	}
	if err != nil {
		return err
	}
	opened.Agent.Record.Touch()
	c.adopt(opened)
	c.announce()
	c.recap()
	return nil
}

var errStay = errors.New("the user stays in this conversation")

// clientOf keeps a conversation with its provider, so that a private one is not sent elsewhere
// unasked. It returns errStay if that cannot be, and the user will not have it go to the present one.
func (c *chat) clientOf(ctx context.Context, flags provider.Flags, _ session.Conversation) (*llm.Client, error) {
	present := c.agent.Client
	isPresent := flags.Provider == present.Endpoint.Provider && flags.Model == present.Model
	if flags.Provider == "" || isPresent {
		return present, nil
	}
	client, err := c.Connect(ctx, flags)
	if err == nil {
		return client, nil
	}
	c.Streams.Notice(fmt.Sprintf("it was held with %s, which cannot be used now: %v", flags.Provider, err))
	agreed, err := c.terminal.Confirm(ctx, "Continue it with "+present.Endpoint.Provider+" instead?", term.No)
	if !agreed {
		return nil, cmp.Or(err, errStay)
	}
	return present, nil
}

// clear asks which is meant, since the word has both meanings in other programs.
func (c *chat) clear(ctx context.Context, _ string) error {
	afresh := term.Choice{Key: "s", Word: "start afresh"}
	deletion := term.Choice{Key: "d", Word: "delete the saved sessions"}
	neither := term.Choice{Key: "n", Word: "neither"}
	choice, err := c.terminal.Choose(ctx, "Clear how?", afresh, afresh, deletion, neither)
	switch {
	case err != nil:
		return err
	case choice == afresh:
		return c.startAnew(ctx, "")
	case choice == deletion:
		return c.deleteSessions(ctx)
	}
	return nil
}

func (c *chat) deleteSessions(ctx context.Context) error {
	listings := c.Sessions.Store.List()
	if len(listings) == 0 {
		c.say("There is no saved session.")
		return nil
	}
	if err := c.archive().ConfirmDeletion(ctx, listings); err != nil {
		return err
	}
	c.agent.Record.Detach()
	err := c.archive().Delete(listings)
	if len(c.conversation.Messages) > 0 && !c.Sessions.Store.Unsaved {
		c.say("This conversation is still open, and is saved again if you go on with it. /new drops it.")
	}
	return err
}
