package live

import (
	"embed"
	"strings"

	"nacre/internal/config"
	"nacre/internal/script"
)

//go:embed hooks
var hookFiles embed.FS

// Shells are those that have hooks.
var Shells = []string{"bash", "zsh", "fish"}

// hook returns a file of hooks with its blanks, written as @NAME@, filled in.
func hook(name string, blanks ...string) string {
	text, _ := hookFiles.ReadFile("hooks/" + name)
	if strings.HasSuffix(name, ".fish") {
		shared, _ := hookFiles.ReadFile("hooks/remember.fish")
		text = append(text, shared...)
	}
	return strings.NewReplacer(blanks...).Replace(string(text))
}

// Integration returns the code that `nacre init` prints for one of Shells.
func Integration(shell string, writeKey config.Shortcut) string {
	return hook("init."+shell, "@WRITEKEY@", keyFor(shell, writeKey))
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
