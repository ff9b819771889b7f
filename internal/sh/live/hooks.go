package live

import (
	"embed"
	"strings"

	"nacre/internal/config"
	"nacre/internal/sh/script"
)

//go:embed hooks
var hookFiles embed.FS

// Shells are those that have hooks.
var Shells = []string{"bash", "zsh", "fish"}

// hook joins files of hooks, and fills in their blanks, which are written as @NAME@.
func hook(names []string, blanks ...string) string {
	var text []byte
	for _, name := range names {
		part, _ := hookFiles.ReadFile("hooks/" + name)
		text = append(text, part...)
	}
	return strings.NewReplacer(blanks...).Replace(string(text))
}

// Integration returns the code that `nacre init` prints for one of Shells.
func Integration(shell string, writeKey config.Shortcut) string {
	names := []string{"init.sh", "init." + shell}
	if shell == "fish" {
		names = []string{"init.fish", "remember.fish"}
	}
	return hook(names, "@SHELL@", shell, "@WRITEKEY@", keyFor(shell, writeKey))
}

// keyFor spells keys as a word for the shell's command that binds them.
func keyFor(shell string, keys config.Shortcut) string {
	var spelt strings.Builder
	for _, key := range []byte(keys) {
		switch {
		case key == '\x1b':
			spelt.WriteString(`\e`)
		case key >= ' ':
			spelt.WriteByte(key)
		case shell == "fish":
			spelt.WriteString(`\c` + string(key+'a'-1))
		default:
			spelt.WriteString(`\C-` + string(key+'a'-1))
		}
	}
	if shell == "fish" {
		return spelt.String()
	}
	return script.Quote(shell, spelt.String())
}
