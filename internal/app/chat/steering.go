package chat

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"nacre/internal/agent/role"
	"nacre/internal/app/sessions"
	"nacre/internal/base/lazy"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/llm/provider"
	"nacre/internal/term"
)

// pickRole takes a role's name, and then values for its variables as /set does.
func (c *chat) pickRole(ctx context.Context, typed string) error {
	name, assignments := typed, ""
	if strings.Contains(typed, "=") {
		name, assignments = firstWord(typed)
	}
	set, err := splitAssignments(assignments)
	if err == nil && name == "" {
		name, err = c.offerRoles(ctx)
	}
	if err != nil {
		return err
	}
	steering, err := c.steering.With(sessions.Change{Role: name, Set: set}, c.Sessions.Roles)
	if err != nil {
		return err
	}
	client := c.agent.Client
	if wanted := steering.Role; wanted.Provider != "" || wanted.Model != "" {
		flags, err := provider.Flags{Provider: wanted.Provider, Model: wanted.Model}.Expand(c.Resolver().Config)
		if err != nil {
			return err
		}
		flags.Provider = cmp.Or(flags.Provider, client.Endpoint.Provider)
		if client, err = c.Connect(ctx, flags); err != nil {
			return err
		}
	}
	if err := c.steer(ctx, steering); err != nil {
		return err
	}
	c.say("The role is " + cmp.Or(steering.Role.Name, role.None) + ".")
	if client != c.agent.Client {
		c.use(client)
	} else if steering.Role.Tools != nil {
		c.announce()
	}
	return nil
}

func (c *chat) offerRoles(ctx context.Context) (string, error) {
	roles, faults := c.Sessions.Roles.All()
	c.report(faults)
	menu := term.Menu{Title: "Which role?", Current: cmp.Or(c.steering.Role.Name, role.None), Panel: true}
	for _, offered := range roles {
		menu.Items = append(menu.Items, []term.Span{term.Plain.Line(offered.Name), term.Dim.Line(offered.Summary)})
	}
	menu.Items = append(menu.Items, []term.Span{term.Plain.Text(role.None)})
	return c.terminal.Pick(ctx, menu)
}

// steer gathers the role's live context once, so that the start of each request stays the same.
func (c *chat) steer(ctx context.Context, steering sessions.Steering) error {
	system, err := c.Sessions.Instructions(ctx, steering)
	if err != nil {
		return err
	}
	c.conversation.System = system
	c.conversation.Sampling = steering.Sampling()
	c.takeSteering(steering)
	c.recordChoice()
	return nil
}

// takeSteering lets a new role turn tools on or off, for as long as it lasts or until /toggletools.
func (c *chat) takeSteering(steering sessions.Steering) {
	if steering.Role.Name != c.steering.Role.Name {
		c.roleTools = steering.Role.Tools
	}
	c.steering = steering
}

func (c *chat) toolsAreOn() bool { return *cmp.Or(c.roleTools, &c.useTools) }

func (c *chat) setSystem(ctx context.Context, text string) error {
	steering := c.steering
	switch text {
	case "":
		standing := *cmp.Or(steering.System, &c.Resolver().Config.SystemPrompt)
		c.terminal.Paragraph(term.Plain.Text(cmp.Or(standing, "There is no system prompt.")))
		c.say("/system TEXT replaces it, /system none drops it, and /system default takes the config's.")
		return nil
	case "default":
		steering.System = nil
	case "none":
		steering.System = new("")
	default:
		steering.System = &text
	}
	if err := c.steer(ctx, steering); err != nil {
		return err
	}
	c.say("The system prompt is changed from the next message on.")
	return nil
}

func (c *chat) setSettings(ctx context.Context, typed string) error {
	set, err := splitAssignments(typed)
	if err != nil {
		return err
	}
	steering, err := c.steering.With(sessions.Change{Set: set}, c.Sessions.Roles)
	if err == nil && len(set) > 0 {
		err = c.steer(ctx, steering)
	}
	if err != nil {
		return err
	}
	inEffect := steering.Sampling().Over(c.agent.Client.Sampling).List()
	for _, name := range slices.Sorted(maps.Keys(steering.Variables)) {
		inEffect = append(inEffect, name+"="+steering.Variables[name])
	}
	c.terminal.Paragraph(term.Plain.Line(strings.Join(inEffect, " · ")))
	if len(set) == 0 {
		keys := strings.Join(c.settable(), ", ")
		c.say("/set KEY=VALUE changes one, and /set KEY= puts it back. The keys: " + keys + ".")
	}
	return nil
}

var nextAssignment = lazy.Regexp(`\s+[\w-]+=`)

// splitAssignments reads "a=1 b=two words c='d=e'". A value runs up to the next KEY=, and needs quotes only
// if it holds one. One assignment alone may have a space for its "=".
func splitAssignments(typed string) (assignments []string, _ error) {
	if key, value := firstWord(typed); value != "" && !strings.Contains(typed, "=") {
		typed = key + "=" + value
	}
	for typed != "" {
		key, rest, assigns := strings.Cut(typed, "=")
		if !assigns {
			return append(assignments, typed), nil // for the error that says what it lacks
		}
		value, rest, err := cutValue(rest)
		if err != nil {
			return nil, err
		}
		assignments = append(assignments, key+"="+value)
		typed = strings.TrimSpace(rest)
	}
	return assignments, nil
}

func cutValue(text string) (value, rest string, _ error) {
	if trimmed := strings.TrimSpace(text); strings.IndexAny(trimmed, `"'`) == 0 {
		value, rest, isClosed := strings.Cut(trimmed[1:], trimmed[:1])
		if !isClosed {
			return "", "", problem.Usage("a value's quote is never closed", "close it, or leave the quotes out")
		}
		return value, rest, nil
	}
	end := len(text)
	if next := nextAssignment().FindStringIndex(text); next != nil {
		end = next[0]
	}
	return strings.TrimSpace(text[:end]), text[end:], nil
}

func (c *chat) settable() []string {
	return append(config.SamplingKeys(), c.steering.Role.Variables()...)
}

func (c *chat) completeSetting(typed string) term.Completions {
	keys := c.settable()
	for i := range keys {
		keys[i] += "="
	}
	return startingWith(typed[strings.LastIndexByte(typed, ' ')+1:], keys)
}
