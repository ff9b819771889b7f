package sessions

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"nacre/internal/agent/role"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
	"nacre/internal/config"
	"nacre/internal/llm"
	"nacre/internal/session"
	"nacre/internal/tools"
)

// Steering is all that the user has told a conversation apart from its messages and its model.
type Steering struct {
	// Role has its variables filled in.
	Role role.Role
	// System takes the place of the config's system prompt, unless it is nil.
	System *string
	// Settings go over the role's.
	Settings  llm.Sampling
	Variables map[string]string

	template role.Role // Role as it was read
}

// Change is what the user asks to be different. The zero value asks nothing.
type Change struct {
	Role   string
	System *string
	// Set has a KEY=VALUE for each setting, and each variable of the role. An empty value unsets it.
	Set []string
}

// With returns s after change. A role that is named is read afresh.
func (s Steering) With(change Change, roles role.Library) (_ Steering, err error) {
	variables := map[string]string{}
	before := s.template.Name
	if change.Role != "" {
		if s.template, err = roles.Read(change.Role); err != nil {
			return s, err
		}
	}
	if s.template.Name == before {
		maps.Copy(variables, s.Variables)
	}
	s.Variables = variables
	if change.System != nil {
		s.System = change.System
	}
	for _, assignment := range change.Set {
		if err := s.set(assignment); err != nil {
			return s, err
		}
	}
	s.Role, err = s.template.Fill(s.Variables)
	return s, err
}

func (s *Steering) set(assignment string) error {
	key, value, assigns := strings.Cut(assignment, "=")
	key = strings.TrimSpace(key)
	variables := s.template.Variables()
	switch {
	case !assigns:
		return problem.Usage(fmt.Sprintf("%q is not KEY=VALUE", assignment), "write it as in temperature=0.2")
	case role.IsSetting(key):
		return s.Settings.Set(key, value)
	case !slices.Contains(variables, key):
		list := "The settings are " + strings.Join(config.SamplingKeys(), ", ")
		if len(variables) > 0 {
			list += ", and the role's variables are " + strings.Join(variables, ", ")
		}
		keys := suggest.Vocabulary{Names: append(variables, config.SamplingKeys()...), List: hint.Text(list)}
		return problem.Usage(fmt.Sprintf("there is no setting or variable %q", key), keys.Hint(key))
	case value == "":
		delete(s.Variables, key)
	default:
		s.Variables[key] = value
	}
	return nil
}

// Sampling returns the settings that go with each request.
func (s Steering) Sampling() llm.Sampling { return s.Settings.Over(s.Role.Sampling) }

// Choice returns the entry from which the conversation is resumed as it is now.
func (s Steering) Choice(provider, model string) session.Entry {
	return session.Entry{
		Type: session.Choice, Provider: provider, Model: model, Role: s.Role.Name,
		System: s.System, Settings: s.Settings.List(), Variables: s.Variables,
	}
}

// resumed returns the steering that a conversation had. If its role cannot be used any longer, the
// error says why, and the steering is whole apart from that.
func resumed(earlier session.Conversation, roles role.Library) (Steering, error) {
	steering := Steering{System: earlier.System}
	for _, assignment := range earlier.Settings {
		_ = steering.set(assignment) // one that a later release wrote is left out
	}
	template, err := roles.Read(earlier.Role)
	if err != nil {
		return steering, err
	}
	filled, err := template.Fill(earlier.Variables)
	if err == nil {
		steering.template = template
		steering.Role = filled
		steering.Variables = earlier.Variables
	}
	return steering, err
}

// Tools returns the user's choice of tools, or the role's if they have made none.
func (s Steering) Tools(chosen tools.Selection) tools.Selection {
	if len(chosen) > 0 {
		return chosen
	}
	return s.Role.ToolNames
}
