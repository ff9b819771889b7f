package live

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"nacre/internal/base/lazy"
	"nacre/internal/base/problem"
	"nacre/internal/sh/host"
	"nacre/internal/sh/script"
)

// Workspace returns the shell's folder and environment as they are now, with the shell itself.
func (s *Session) Workspace() (host.Workspace, error) {
	state, answered := s.state()
	if !answered || len(state.Environ) == 0 {
		return host.Workspace{}, errors.New("the shell does not answer")
	}
	if _, err := os.Stat(state.Dir); err != nil {
		return host.Workspace{}, problem.WithHint(fmt.Errorf("entering the shell's folder: %w", err),
			"cd to a folder that exists")
	}
	return host.Workspace{Dir: state.Dir, Environ: state.Environ, Shell: s.started}.WithShell(s.Name())
}

// Dir returns the shell's folder, which may have been deleted. It is "" if the shell does not answer.
func (s *Session) Dir() string {
	state, _ := s.state()
	return state.Dir
}

func (s *Session) state() (script.State, bool) {
	dump, answered := s.request(script.DumpState())
	return script.ParseState(dump), answered
}

// Names returns the shell's aliases, functions and built-in commands.
func (s *Session) Names() []string {
	names, _ := s.request("__nacre_names")
	isHelperOrVerb := func(name string) bool { return name[0] == '_' || strings.HasSuffix(name, "()") }
	return slices.DeleteFunc(strings.Fields(names), isHelperOrVerb)
}

// History returns up to count of the latest lines in the shell's history, the oldest first.
func (s *Session) History(count int) []string {
	listing, _ := s.request("__nacre_history " + strconv.Itoa(count))
	return ParseHistory(listing)
}

var historyNumber = lazy.Regexp(`(?m)^ *\d+\*? +`)

// ParseHistory splits a numbered listing of history into its entries.
func ParseHistory(listing string) []string {
	entries := historyNumber().Split(listing, -1)[1:]
	for i, entry := range entries {
		entries[i] = strings.TrimSuffix(entry, "\n")
	}
	return entries
}

// Customisations returns what the user has made of the shell, as far as that changes what a command does.
func (s *Session) Customisations() script.Customisations {
	quirks, answered := s.request("__nacre_quirks")
	fields := append(strings.Split(quirks, "\x00"), "")
	known := map[string]script.Definition{}
	return script.Customisations{
		SearchesForFolders: fields[0] != "", OddGlobs: fields[1] != "" || !answered, GlobalAliases: fields[2:],
		Define: func(name string) script.Definition {
			definition, seen := known[name]
			if !seen {
				text, answered := s.request("__nacre_define " + s.quote(name))
				definition.Alias, definition.Function, _ = strings.Cut(text, "\x00")
				definition.Unknown = !answered
				known[name] = definition
			}
			return definition
		},
	}
}
