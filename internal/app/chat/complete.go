package chat

import (
	"context"
	"slices"
	"strings"
	"time"

	"nacre/internal/agent/role"
	"nacre/internal/app/picker"
	"nacre/internal/base/suggest"
	"nacre/internal/llm/provider"
	"nacre/internal/session"
	"nacre/internal/term"
)

func (c *chat) complete(line string) term.Completions {
	word, argument, spaced := strings.Cut(strings.TrimLeft(line, " "), " ")
	name, slashed := strings.CutPrefix(word, "/")
	switch command, _ := findCommand(name); {
	case slashed && !spaced && !strings.Contains(name, "/"):
		var typeable []string
		for _, command := range commands() {
			typeable = append(typeable, "/"+command.name+strings.Repeat(" ", min(len(command.argument), 1)))
		}
		return startingWith(word, typeable)
	case slashed && command.complete != nil:
		return command.complete(c, strings.TrimLeft(argument, " "))
	}
	if found, isMention := c.Attachments.CompleteMention(line); isMention {
		return found
	}
	// In a message, only a word with a slash in it is taken for a path.
	if last := line[strings.LastIndexAny(line, " \n")+1:]; strings.Contains(last, "/") {
		return c.completePath(last)
	}
	return term.Completions{}
}

func startingWith(typed string, names []string) term.Completions {
	return term.Completions{Typed: typed, Candidates: slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !strings.HasPrefix(strings.ToLower(name), strings.ToLower(typed))
	})}
}

func (c *chat) completePath(typed string) term.Completions { return c.Attachments.Complete(typed) }

func (c *chat) completeRole(typed string) term.Completions {
	return startingWith(typed, append(c.Sessions.Roles.Names(), role.None))
}

func (c *chat) completeProvider(typed string) term.Completions {
	return startingWith(typed, provider.Names(c.Resolver().Config))
}

// completeSession offers the ids of unnamed sessions only once one is being typed.
func (c *chat) completeSession(typed string) term.Completions {
	ids := slices.DeleteFunc(c.Sessions.Store.IDs(), func(id string) bool { return typed == "" && !session.IsName(id) })
	return startingWith(typed, slices.Compact(slices.Sorted(slices.Values(append(ids, c.importable()...)))))
}

// completeModel falls back on ids that merely hold the words, since many begin with a vendor.
func (c *chat) completeModel(typed string) term.Completions {
	if c.modelIDs == nil {
		models := c.agent.Client.HostedModels()
		if models == nil {
			ctx, cancel := context.WithTimeout(c.lifetime, 2*time.Second)
			defer cancel()
			models, _ = c.agent.Client.Models(ctx) // there is no place for an error here
		}
		for _, model := range picker.Matching(picker.ForChat(models), "") {
			c.modelIDs = append(c.modelIDs, model.ID)
		}
	}
	found := startingWith(typed, c.modelIDs)
	if len(found.Candidates) == 0 {
		holdsAll := suggest.HoldsAll(typed)
		found.Candidates = slices.DeleteFunc(slices.Clone(c.modelIDs), func(id string) bool { return !holdsAll(id) })
	}
	return found
}
