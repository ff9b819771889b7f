package live

import (
	"embed"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"nacre/internal/config"
	"nacre/internal/sh/script"
)

//go:embed hooks
var hookFiles embed.FS

// Shells are those that have hooks.
var Shells = []string{"bash", "zsh", "fish"}

// hook joins files of hooks.
func hook(names ...string) string {
	var text []byte
	for _, name := range names {
		part, _ := hookFiles.ReadFile("hooks/" + name)
		text = append(text, part...)
	}
	return string(text)
}

// fill fills in the blanks of hooks, which are written as @NAME@.
func fill(hooks string, blanks ...string) string {
	return strings.NewReplacer(blanks...).Replace(hooks)
}

// Integration is the code that `nacre init` prints.
type Integration struct {
	Shell    string // one of Shells
	WriteKey config.Shortcut
	Typed    config.Typed
	// Wrap makes each interactive terminal an assisted shell.
	Wrap bool
	// Runtime is the folder to make a private one in.
	Runtime string
}

// unlessHooked surrounds the hooks for typed lines, which a shell must load only once.
var unlessHooked = map[string][2]string{
	"bash": {
		"if [[ $- == *i* && ! ${__nacre_typed-} ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then", "fi",
	},
	"zsh":  {"if [[ -o interactive && -z ${__nacre_typed-} ]]; then", "fi"},
	"fish": {"if status is-interactive; and not set -q __nacre_typed", "end"},
}

// Code returns the code, and readies the private folder that it uses.
func (i Integration) Code() string {
	var code string
	if i.Wrap {
		code = hook("wrap." + i.Shell)
	}
	typed := hook("typed."+i.Shell, "words.sh", "alone."+i.Shell)
	if i.Shell == "fish" {
		code += hook("init.fish", "remember.fish")
		typed = hook("typed.fish", "alone.fish")
	} else {
		code += hook("init.sh", "init."+i.Shell)
	}
	folder := filepath.Join(i.Runtime, "nacre-"+strconv.Itoa(os.Getuid()))
	if i.Typed != config.TypedOff {
		guard := unlessHooked[i.Shell]
		code += "\n" + guard[0] + "\n\n" + typed + "\n" + guard[1] + "\n"
		if ensurePrivate(folder) == nil { // if not, the first checkpoint says so
			removeStale(folder, "")
		}
	}
	blanks := typedBlanks(i.Shell, i.Typed, folder)
	return fill(code, append(blanks, "@SHELL@", i.Shell, "@WRITEKEY@", keyFor(i.Shell, i.WriteKey))...)
}

// ownPath returns the path by which nacre was started. Unlike the program's real path, that outlasts
// an upgrade by a package manager.
func ownPath() string {
	path, err := exec.LookPath(os.Args[0])
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return "nacre"
	}
	return path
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
