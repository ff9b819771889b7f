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

// connectFirst fills in what the command line and the conversation being resumed leave open, from what
// was last picked and then from the settings.
func (c *chat) connectFirst(
	ctx context.Context, flags provider.Flags, earlier session.Conversation,
) (*llm.Client, error) {
	remembered := flags
	if flags.Provider == "" || flags.Provider != earlier.Provider {
		remembered = c.choices.apply(flags, c.Resolver())
	}
	client, err := c.Connect(ctx, remembered)
	if problem.Status(err) == problem.StatusUsage && remembered.Provider != flags.Provider {
		c.Streams.Notice("going back to the default provider: " + err.Error())
		return c.Connect(ctx, flags)
	}
	return client, err
}

func (c *chat) recordChoice() {
	client := c.agent.Client
	c.agent.Record.Write(c.steering.Choice(client.Endpoint.Provider, client.Model))
}

// announce shows what the user is talking to.
func (c *chat) announce() {
	client := c.agent.Client
	details := " on " + client.Endpoint.Provider +
		" · thinking " + either(c.Display.ShowReasoning, "shown", "hidden") +
		" · tools " + either(c.toolsAreOn(), "on", "off")
	if c.Sessions.Store.Unsaved {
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
	named, _ := provider.Flags{Model: words}.Expand(c.Resolver().Config) // which fails only if it is given a provider
	if named.Provider != "" {
		return c.pickProvider(ctx, named.Provider+" "+named.Model)
	}
	client, err := c.switchModel(ctx, c.agent.Client, named.Model)
	if err == nil {
		c.use(client)
	}
	return err
}

func (c *chat) pickProvider(ctx context.Context, typed string) (err error) {
	name, words := firstWord(typed)
	if name == "" {
		if name, err = picker.Provider(ctx, c.terminal, c.Resolver(), c.agent.Client.Endpoint.Provider); err != nil {
			return err
		}
	}
	client, err := c.switchProvider(ctx, provider.Flags{Provider: name}, words)
	if err == nil {
		c.use(client)
	}
	return err
}

// use moves the conversation to another model, and says so.
func (c *chat) use(client *llm.Client) {
	c.agent = c.Sessions.NewAgent(client, c.agent.Record)
	c.modelIDs = nil
	c.recordChoice()
	c.announce()
	c.warnOfDeparture()
}

// switchProvider returns a client for the model that the user picks. It sets the provider up first if
// it needs that.
func (c *chat) switchProvider(ctx context.Context, flags provider.Flags, words string) (*llm.Client, error) {
	spec, _ := provider.Describe(c.Resolver().Config, flags.Provider) // Select reports any fault
	isNewEndpoint := spec.Name == "" && flags.Provider == picker.OwnEndpoint
	if spec.WantedKey != "" || isNewEndpoint {
		if err := c.SetUp(ctx, flags.Provider); err != nil {
			return nil, err
		}
		flags.Provider = c.Resolver().Config.Provider
		if words == "" { // set-up has asked for a model
			return c.Connect(ctx, flags)
		}
	}
	words = cmp.Or(words, flags.Model)
	selection, err := c.Resolver().Select(ctx, c.choices.apply(flags, c.Resolver()))
	if err != nil {
		return nil, err
	}
	selection.Client.Model = cmp.Or(selection.Client.Model, selection.Service.Model)
	return c.switchModel(ctx, selection.Client, words)
}

// switchModel returns a client for the one of client's models that the user picks. A server that has
// no list is taken at the user's word.
func (c *chat) switchModel(ctx context.Context, client *llm.Client, words string) (_ *llm.Client, err error) {
	name := client.Endpoint.Provider
	models := client.HostedModels()
	if len(picker.Matching(models, words)) == 0 { // there is no cache, or the model is newer than it
		stop := c.terminal.Spin("Fetching the models")
		models, err = client.DescribedModels(ctx)
		stop()
	}
	model := cmp.Or(words, client.Model)
	failure, answered := errors.AsType[*llm.Error](err)
	hasNoList := answered && !failure.BadKey()
	isOneWord := model != "" && !strings.Contains(model, " ")
	switch {
	case hasNoList && isOneWord:
		c.Streams.Notice(name + " gives no list of models, so " + model + " is unchecked")
	case err != nil:
		return nil, err
	default:
		if model, err = picker.Model(ctx, c.terminal, name, models, words, client.Model); err != nil {
			return nil, err
		}
	}
	c.choices.pick(name, model, c.Resolver())
	return client.For(model), nil
}
