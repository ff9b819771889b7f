package chat

import (
	"cmp"
	"context"
	"strings"

	"nacre/internal/term"
)

const noRole = "none"

func (c *chat) pickRole(ctx context.Context, name string) (err error) {
	if name == "" {
		roles, faults := c.Roles.All()
		c.report(faults)
		menu := term.Menu{Title: "Which role?", Current: cmp.Or(c.role, noRole), Panel: true}
		for _, role := range roles {
			menu.Items = append(menu.Items, []term.Span{term.Plain.Line(role.Name), term.Dim.Line(role.Summary)})
		}
		menu.Items = append(menu.Items, []term.Span{term.Plain.Text(noRole)})
		if name, err = c.terminal.Pick(ctx, menu); err != nil {
			return err
		}
	}
	if strings.EqualFold(name, noRole) {
		name = ""
	}
	if err := c.takeRole(ctx, name); err != nil {
		return err
	}
	c.say("The role is " + cmp.Or(c.role, noRole) + ".")
	return nil
}

// takeRole gathers the role's live context once, so that the start of each request stays the same.
func (c *chat) takeRole(ctx context.Context, name string) error {
	instructions, err := c.Instructions(ctx, name)
	if err != nil {
		return err
	}
	c.conversation.System = instructions
	if name = strings.ToLower(name); name != c.role {
		c.role = name
		c.recordChoice()
	}
	return nil
}

// resumeRole goes on without a role that has since been removed.
func (c *chat) resumeRole(ctx context.Context, name string) {
	if err := c.takeRole(ctx, name); err != nil {
		c.Streams.Notice("going on without the conversation's role: " + err.Error())
		_ = c.takeRole(ctx, "") // having none cannot fail
	}
}
