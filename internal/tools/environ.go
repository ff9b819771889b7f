package tools

import (
	"slices"
	"strings"

	"nacre/internal/config"
)

// holdsSecret reports whether an entry of the environment has a key in it, or anything else that
// would be kept from a model.
func (l *Launcher) holdsSecret(entry string) bool {
	_, value, _ := strings.Cut(entry, "=")
	value = strings.TrimSpace(value)
	return (value != "" && slices.Contains(l.Keys, value)) || l.Masker.IsSecretVariable(entry)
}

// granted returns the variables of a table as entries of an environment, with each ${NAME} filled in.
func (l *Launcher) granted(variables config.Variables) (entries []string) {
	for name, value := range variables {
		value, _ = l.Config.Env.Expand(value)
		l.Masker.HoldVariable(name, value)
		entries = append(entries, name+"="+value)
	}
	return entries
}
