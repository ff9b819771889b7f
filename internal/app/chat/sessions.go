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
	"nacre/internal/message"
	"nacre/internal/session"
	"nacre/internal/term"
)

// adopt makes record the session, with history as what has been said.
func (c *chat) adopt(record *session.Writer, history []message.Message) (err error) {
	c.closeSession()
	c.agent.Record, c.rejected = record, nil
	c.conversation = c.agent.Resume(c.conversation.System, history)
	c.stopLog, err = c.StartLog(record)
	c.recordChoice()
	return err
}

func (c *chat) closeSession() {
	if c.stopLog != nil {
		c.stopLog()
	}
	if c.agent.Record != nil {
		c.agent.Record.Close()
	}
}

func (c *chat) startAnew(context.Context, string) error {
	note := "A new conversation."
	if id := c.agent.Record.ID(); id != "" {
		note += " /load " + session.Short(id) + " goes back."
	}
	c.say(note)
	return c.adopt(c.Sessions.New(session.Chat), nil)
}

func unquoted(name string) string { return strings.Trim(name, `"'`) }

func (c *chat) save(ctx context.Context, name string) error {
	name = unquoted(name)
	if err := session.CheckName(name); err != nil {
		return err
	}
	if name != c.agent.Record.ID() && c.Sessions.Has(name) {
		if len(c.conversation.Messages) == 0 {
			return problem.WithHint(errors.New("nothing has been said yet, and "+name+" is a saved session"), "/load "+name+" continues it")
		}
		if agreed, err := c.terminal.Confirm(ctx, "There is a session called "+name+". Overwrite it?", term.No); !agreed {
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
	return sessions.Archive{Store: c.Sessions, Display: c.Display}
}

func (c *chat) load(ctx context.Context, name string) (err error) {
	name = unquoted(name)
	if name == "" {
		if name, err = c.archive().Pick(ctx, c.agent.Record.ID()); err != nil {
			return err
		}
	}
	id, err := c.Sessions.Find(name)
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
	record, earlier, err := c.Sessions.Open(id)
	if err != nil {
		return err
	}
	client, err := c.clientOf(ctx, earlier)
	if client == nil {
		record.Close()
		return err
	}
	record.Touch()
	err = c.adopt(record, earlier.Messages)
	c.use(client)
	err = cmp.Or(err, c.takeRole(ctx, "", earlier.Role))
	c.announce()
	c.recap()
	return err
}

// clientOf keeps a conversation with its provider, so that a private one is not sent elsewhere
// unasked. It returns nil if that cannot be, and the user will not have it go to the present one.
func (c *chat) clientOf(ctx context.Context, earlier session.Conversation) (*llm.Client, error) {
	present := c.agent.Client
	if earlier.Provider == "" || (earlier.Provider == present.Endpoint.Provider && earlier.Model == present.Model) {
		return present, nil
	}
	client, err := c.Connect(ctx, provider.Flags{Provider: earlier.Provider, Model: earlier.Model})
	if err == nil {
		return client, nil
	}
	c.Streams.Notice(fmt.Sprintf("it was held with %s, which cannot be used now: %v", earlier.Provider, err))
	if agreed, err := c.terminal.Confirm(ctx, "Continue it with "+present.Endpoint.Provider+" instead?", term.No); !agreed {
		return nil, err
	}
	return present, nil
}

func (c *chat) clear(ctx context.Context, _ string) error {
	listings := c.Sessions.List()
	if len(listings) == 0 {
		c.say("There is no saved session.")
		return nil
	}
	if err := c.archive().ConfirmDeletion(ctx, listings); err != nil {
		return err
	}
	c.agent.Record.Detach()
	err := c.archive().Delete(listings)
	if len(c.conversation.Messages) > 0 && !c.Sessions.Unsaved {
		c.say("This conversation is still open, and is saved again if you go on with it. /new drops it.")
	}
	return err
}
