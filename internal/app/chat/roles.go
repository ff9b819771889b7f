package chat

import (
	"cmp"
	"context"

	"nacre/internal/agent/role"
	"nacre/internal/term"
)

func (c *chat) pickRole(ctx context.Context, name string) (err error) {
	if name == "" {
		roles, faults := c.Roles.All()
		c.report(faults)
		menu := term.Menu{Title: "Which role?", Current: cmp.Or(c.role, role.None), Panel: true}
		for _, offered := range roles {
			menu.Items = append(menu.Items, []term.Span{term.Plain.Line(offered.Name), term.Dim.Line(offered.Summary)})
		}
		menu.Items = append(menu.Items, []term.Span{term.Plain.Text(role.None)})
		if name, err = c.terminal.Pick(ctx, menu); err != nil {
			return err
		}
	}
	if err := c.takeRole(ctx, name); err != nil {
		return err
	}
	c.say("The role is " + cmp.Or(c.role, role.None) + ".")
	return nil
}

// takeRole gathers the role's live context once, so that the start of each request stays the same.
func (c *chat) takeRole(ctx context.Context, asked string) error {
	system, name, err := c.Sessions.Instructions(ctx, asked, "")
	if err != nil {
		return err
	}
	c.conversation.System = system
	if name != c.role {
		c.role = name
		c.recordChoice()
	}
	return nil
}
