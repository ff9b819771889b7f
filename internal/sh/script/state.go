package script

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Quote returns text as one word for the named shell, on a single line.
func Quote(shell, text string) string {
	if shell == "fish" {
		return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `'\n'`).Replace(text) + "'"
	}
	hasEscapes := shell == "bash" || shell == "zsh"
	if !strings.Contains(text, "\n") || !hasEscapes {
		quoted, _ := unquoted(text)
		return quoted
	}
	return "$'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`).Replace(text) + "'"
}

// State is the part of a shell that its children inherit. The zero State is "not known".
type State struct {
	Dir     string
	Environ []string
}

var envProgram = sync.OnceValue(func() string {
	path, _ := exec.LookPath("env") // by the time it is run, the script may have changed PATH
	return cmp.Or(path, "env")
})

const dirEntry = "__nacre_pwd="

// DumpState returns a line of code, for any shell but PowerShell, whose output ParseState reads. It
// names nothing that the user could have redefined.
func DumpState() string { return Quote("sh", envProgram()) + " -0 " + dirEntry + `"$PWD"` }

// ParseState reads the output of DumpState.
func ParseState(dump string) (state State) {
	for entry := range strings.FieldsFuncSeq(dump, func(r rune) bool { return r == 0 }) {
		if dir, isDir := strings.CutPrefix(entry, dirEntry); isDir {
			state.Dir = dir
		} else {
			state.Environ = append(state.Environ, entry)
		}
	}
	return state
}

// builtin returns what goes before a built-in command to pass over an alias or function of that name.
func builtin(shell string) string {
	if shell == "bash" || shell == "zsh" {
		return "builtin "
	}
	return ""
}

// LoadState reads a file that SaveState wrote. A script that replaced its shell has left none.
func LoadState(file string) State {
	dump, _ := os.ReadFile(file)
	return ParseState(string(dump))
}

// SaveState returns code that writes the shell's State to file.
func (s *Shell) SaveState(file string) string {
	if s.Name == "fish" {
		return "begin; " + DumpState() + "; end > " + Quote(s.Name, file)
	}
	return "{ " + DumpState() + "; } >| " + Quote(s.Name, file)
}

// KeepState returns source with code around it that, however it ends, saves its State to file and runs also.
func (s *Shell) KeepState(source, file, also string) string {
	keep := s.SaveState(file) + "; " + also
	if s.Name == "fish" {
		return "function __nacre_keep --on-event fish_exit; " + keep + "; end; " + source
	}
	// The last call is for a script that sets a trap of its own.
	const format = "__nacre_keep() { %[1]sset -- $?; %[1]sset +ex; %s; %[1]sreturn $1; }; " +
		"%[1]strap __nacre_keep EXIT; %[1]seval %[3]s; __nacre_keep"
	return fmt.Sprintf(format, builtin(s.Name), keep, Quote(s.Name, source))
}

// ownVariables are set by each shell for itself.
var ownVariables = []string{"_", "PWD", "OLDPWD", "SHLVL", "SHELLOPTS", "BASHOPTS", "COLUMNS", "LINES"}

func (s State) variables() map[string]string {
	values := map[string]string{}
	for _, entry := range s.Environ {
		if name, value, _ := strings.Cut(entry, "="); syntax.ValidName(name) && !slices.Contains(ownVariables, name) {
			values[name] = value
		}
	}
	return values
}

// Since returns the commands, each on one line, that take the named shell from before to s.
func (s State) Since(before State, shell string) (commands []string) {
	if s.Dir == "" || len(s.Environ) == 0 {
		return nil
	}
	cd := "builtin cd -- %s"
	export := builtin(shell) + "export %s=%s"
	unset := builtin(shell) + "unset %s"
	if shell == "fish" {
		cd = "cd %s"
		export = "set -gx %s %s"
		unset = "set -eg %s"
	}
	if s.Dir != before.Dir {
		commands = append(commands, fmt.Sprintf(cd, Quote(shell, s.Dir)))
	}
	old := before.variables()
	now := s.variables()
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if value, was := old[name]; !was || value != now[name] {
			commands = append(commands, fmt.Sprintf(export, name, Quote(shell, now[name])))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if _, is := now[name]; !is {
			commands = append(commands, fmt.Sprintf(unset, name))
		}
	}
	return commands
}
