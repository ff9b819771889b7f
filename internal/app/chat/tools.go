package chat

import (
	"context"
	"maps"
	"slices"
	"strings"

	"nacre/internal/term"
	"nacre/internal/tools"
)

func (c *chat) tools(ctx context.Context) (tools.Registry, error) {
	return c.Tools(ctx, c.steering.Tools(c.chosenTools))
}

// chooseTools shows which tools the model gets. With names, it first turns on just those.
func (c *chat) chooseTools(ctx context.Context, typed string) error {
	chosen := c.chosenTools
	if typed == "default" {
		chosen = nil
	} else if typed != "" {
		chosen = tools.ParseSelection(typed)
	}
	registry, err := c.Tools(ctx, c.steering.Tools(chosen))
	if err != nil {
		return err
	}
	if typed != "" {
		c.chosenTools = chosen
		c.useTools = true
		c.roleTools = nil
	}
	var rows [][]term.Span
	for _, server := range slices.Concat([]string{""}, c.serverNames()) {
		names := strings.Join(registry.Of(server).Names(), ", ")
		label := term.Accent.Line(either(server == "", "nacre", server))
		rows = append(rows, []term.Span{label, term.Plain.Line(either(names == "", "off", names))})
	}
	c.terminal.Glossary(rows)
	if !c.toolsAreOn() {
		c.say("Tools are off. /toggletools turns these on.")
	}
	c.say(registry.Cost() + ". /tools NAME... keeps to those tools or servers, -NAME leaves one out, " +
		"and /tools default goes back.")
	return nil
}

func (c *chat) serverNames() []string { return slices.Sorted(maps.Keys(c.Resolver().Config.MCP)) }

func (c *chat) completeServer(typed string) term.Completions {
	return startingWith(typed[strings.LastIndexAny(typed, " ,")+1:], append(c.serverNames(), "default"))
}
