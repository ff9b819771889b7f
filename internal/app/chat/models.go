package chat

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"nacre/internal/app/picker"
	"nacre/internal/base/problem"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/session"
	"nacre/internal/term"
)

// connectFirst goes by the command line, then the conversation being resumed, then what was last
// picked, and then the settings.
func (c *chat) connectFirst(ctx context.Context, start Start, earlier session.Conversation) error {
	if start.PickModel {
		return c.switchProvider(ctx, start.Flags, start.Filter)
	}
	flags := start.Flags.Continuing(earlier.Provider, earlier.Model)
	remembered := flags
	if flags.Provider == "" || flags.Provider != earlier.Provider {
		remembered = c.choices.apply(flags, c.Resolver())
	}
	client, err := c.Connect(ctx, remembered)
	if problem.Status(err) == problem.StatusUsage && remembered.Provider != flags.Provider {
		c.Streams.Notice("going back to the default provider: " + err.Error())
		client, err = c.Connect(ctx, flags)
	}
	if err == nil {
		c.use(client)
	}
	return err
}

func (c *chat) use(client *llm.Client) {
	c.agent, c.modelIDs = c.NewAgent(client, c.agent.Record), nil
	c.recordChoice()
}

func (c *chat) recordChoice() {
	if client := c.agent.Client; client != nil {
		c.agent.Record.Write(session.Entry{Type: session.Choice, Provider: client.Endpoint.Provider, Model: client.Model, Role: c.role})
	}
}

// announce shows what the user is talking to.
func (c *chat) announce() {
	client := c.agent.Client
	details := " on " + client.Endpoint.Provider + " · thinking " + either(c.Display.ShowReasoning, "shown", "hidden") + " · tools " + either(c.useTools, "on", "off")
	if c.Sessions.Unsaved {
		details += " · not saved"
	}
	c.terminal.Paragraph(term.Model.Line(client.Model), term.Dim.Text(details))
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (c *chat) pickModel(ctx context.Context, words string) error {
	return c.announceSwitch(c.switchModel(ctx, c.agent.Client, words))
}

func (c *chat) pickProvider(ctx context.Context, typed string) (err error) {
	name, words := firstWord(typed)
	if name == "" {
		if name, err = picker.Provider(ctx, c.terminal, c.Resolver(), c.agent.Client.Endpoint.Provider); err != nil {
			return err
		}
	}
	return c.announceSwitch(c.switchProvider(ctx, provider.Flags{Provider: name}, words))
}

func (c *chat) announceSwitch(err error) error {
	if err == nil {
		c.announce()
		c.warnOfDeparture()
	}
	return err
}

// switchProvider sets the provider up first if it needs that.
func (c *chat) switchProvider(ctx context.Context, flags provider.Flags, words string) error {
	if spec, _ := provider.Describe(c.Resolver().Config, flags.Provider); spec.WantedKey != "" || (spec.Name == "" && flags.Provider == picker.OwnEndpoint) {
		if err := c.SetUp(ctx, flags.Provider); err != nil {
			return err
		}
		flags.Provider = c.Resolver().Config.Provider
		if words == "" { // set-up has asked for a model
			client, err := c.Connect(ctx, flags)
			if err == nil {
				c.use(client)
			}
			return err
		}
	}
	words = cmp.Or(words, flags.Model)
	selection, err := c.Resolver().Select(ctx, c.choices.apply(flags, c.Resolver()))
	if err != nil {
		return err
	}
	selection.Client.Model = cmp.Or(selection.Client.Model, selection.Service.Model)
	return c.switchModel(ctx, selection.Client, words)
}

// switchModel picks among client's models. A server that has no list is taken at the user's word.
func (c *chat) switchModel(ctx context.Context, client *llm.Client, words string) (err error) {
	name := client.Endpoint.Provider
	models := client.HostedModels()
	if len(picker.Matching(models, words)) == 0 { // there is no cache, or the model is newer than it
		stop := c.terminal.Spin("Fetching the models")
		models, err = client.DescribedModels(ctx)
		stop()
	}
	model := cmp.Or(words, client.Model)
	if failure, answered := errors.AsType[*llm.Error](err); answered && !failure.BadKey() && model != "" && !strings.Contains(model, " ") {
		c.Streams.Notice(name + " gives no list of models, so " + model + " is unchecked")
	} else if err != nil {
		return err
	} else if model, err = picker.Model(ctx, c.terminal, name, models, words, client.Model); err != nil {
		return err
	}
	c.use(client.For(model))
	c.choices.pick(name, model, c.Resolver())
	return nil
}
