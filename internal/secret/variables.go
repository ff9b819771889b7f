package secret

import (
	"slices"
	"strings"
)

// essentialVariables are never secrets, even if a password happens to be part of one, such as the user's name.
var essentialVariables = []string{"PATH", "HOME", "PWD", "USER", "LOGNAME", "SHELL", "TMPDIR", "USERPROFILE"}

// IsIn reports whether a secret can be told in text. Unlike a Masker, it remembers nothing.
func IsIn(text string) bool { return NewMasker("", true).Mask(text) != text }

// IsSecretVariable reports whether an entry of the environment has anything that would be kept from a model.
func (m *Masker) IsSecretVariable(entry string) bool {
	name, value, _ := strings.Cut(entry, "=")
	value = strings.TrimSpace(value)
	if value == "" || slices.Contains(essentialVariables, strings.ToUpper(name)) {
		return false
	}
	return m.MaskKnown(value) != value || IsIn(entry)
}
