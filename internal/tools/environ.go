package tools

import (
	"slices"
	"strings"

	"nacre/internal/config"
	"nacre/internal/secret"
)

// essentialVariables are inherited even if a password happens to be part of one, such as the user's name.
var essentialVariables = []string{"PATH", "HOME", "PWD", "USER", "LOGNAME", "SHELL", "TMPDIR", "USERPROFILE"}

// holdsSecret reports whether an entry of the environment has a key in it, or anything else that
// would be kept from a model.
func (l *Launcher) holdsSecret(entry string) bool {
	name, value, _ := strings.Cut(entry, "=")
	value = strings.TrimSpace(value)
	if value == "" || slices.Contains(essentialVariables, strings.ToUpper(name)) {
		return false
	}
	isKnown := slices.Contains(l.Keys, value) || l.Masker.MaskKnown(value) != value
	// A masker remembers what it finds, and these values are no part of the conversation.
	return isKnown || secret.NewMasker("", true).Mask(entry) != entry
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
