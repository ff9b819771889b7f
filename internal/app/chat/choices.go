package chat

import (
	"context"

	"nacre/internal/base/store"
	"nacre/internal/config"
	"nacre/internal/llm/provider"
)

// choices is what the user has picked in chats.
type choices struct{ memo store.Memo[remembered] }

type remembered struct {
	Thinking *bool             `json:"thinking,omitzero"`
	Tools    *bool             `json:"tools,omitzero"`
	Provider picked            `json:"provider,omitzero"`
	Models   map[string]picked `json:"models,omitempty"` // by provider
}

// picked holds only as long as the setting that it was picked over is unchanged, so that whichever
// the user did last wins.
type picked struct {
	Name string `json:"name"`
	Over string `json:"over"`
}

func loadChoices(cfg *config.Config) choices {
	return choices{store.Memo[remembered]{Path: cfg.Paths.ChatChoices(), Version: 1, ReadOnly: cfg.NoSave}}
}

// change reads the file afresh, since other chats write it too.
func (c choices) change(edit func(*remembered)) {
	saved, _ := c.memo.Load()
	edit(&saved)
	c.memo.Keep(saved)
}

func (c choices) keepThinking(shown bool) {
	c.change(func(saved *remembered) { saved.Thinking = &shown })
}

func (c choices) keepTools(on bool) {
	c.change(func(saved *remembered) { saved.Tools = &on })
}

// apply fills in what flags and the environment leave open.
func (c choices) apply(flags provider.Flags, resolver provider.Resolver) provider.Flags {
	saved, _ := c.memo.Load()
	cfg := resolver.Config
	if flags.Provider == "" && saved.Provider.Over == cfg.Provider && provider.InEnvironment(cfg).Text == "" {
		flags.Provider = saved.Provider.Name
	}
	spec, _ := provider.Describe(cfg, flags.Provider) // connecting reports any fault
	model := saved.Models[spec.Name]
	settingIsUnchanged := model.Over == spec.Model.Text && spec.Model.Text == spec.Table.Model
	if flags.Model == "" && settingIsUnchanged {
		flags.Model = model.Name
	}
	return flags
}

func (c choices) pick(providerName, model string, resolver provider.Resolver) {
	spec, _ := provider.Describe(resolver.Config, providerName) // it has just been used
	c.change(func(saved *remembered) {
		if saved.Models == nil {
			saved.Models = map[string]picked{}
		}
		saved.Provider = picked{providerName, resolver.Config.Provider}
		saved.Models[providerName] = picked{model, spec.Table.Model}
	})
}

// askPreferences asks only what neither an earlier chat, the config nor a flag has settled.
func (c *chat) askPreferences(ctx context.Context, toolsWanted bool) (err error) {
	saved, _ := c.choices.memo.Load()
	if c.Display.ShowReasoning {
		const question = "Show the model's thinking?"
		c.Display.ShowReasoning, err = c.preference(ctx, question, saved.Thinking, c.choices.keepThinking)
	}
	c.useTools = toolsWanted
	if err == nil && !toolsWanted {
		c.useTools, err = c.preference(ctx, "Let the model use tools?", saved.Tools, c.choices.keepTools)
	}
	return err
}

func (c *chat) preference(ctx context.Context, question string, known *bool, keep func(bool)) (bool, error) {
	if known != nil {
		return *known, nil
	}
	answer, err := c.terminal.Select(ctx, question)
	if err == nil {
		keep(answer)
	}
	return answer, err
}

func (c *chat) toggleThinking(context.Context, string) error {
	c.Display.ShowReasoning = !c.Display.ShowReasoning
	c.choices.keepThinking(c.Display.ShowReasoning)
	c.say("Thinking is " + either(c.Display.ShowReasoning, "shown.", "hidden."))
	return nil
}

func (c *chat) toggleTools(context.Context, string) error {
	c.useTools = !c.toolsAreOn()
	c.roleTools = nil
	c.choices.keepTools(c.useTools)
	c.say("Tools are " + either(c.useTools, "on.", "off."))
	return nil
}
