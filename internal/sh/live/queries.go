package live

import (
	"slices"
	"strconv"
	"strings"

	"nacre/internal/base/lazy"
	"nacre/internal/sh/script"
)

// State returns the shell's folder and environment.
func (s *Session) State() (script.State, bool) {
	dump, answered := s.request(script.DumpState())
	return script.ParseState(dump), answered
}

// Names returns the shell's aliases, functions and built-in commands.
func (s *Session) Names() []string {
	names, _ := s.request("__nacre_names")
	return slices.DeleteFunc(strings.Fields(names), func(name string) bool { return name[0] == '_' || strings.HasSuffix(name, "()") })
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

// Recreate returns lines of code that give a new instance of the shell a definition.
func Recreate(shell, name string, defined script.Definition) string {
	code := defined.Function + "\n"
	if defined.Alias != "" {
		code += "alias " + script.Quote(shell, name+"="+defined.Alias) + "\n"
	}
	if shell == "bash" {
		code += "shopt -s expand_aliases\n"
	}
	return code
}
