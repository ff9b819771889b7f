package tools

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
)

// Selection chooses tools. Each entry is the name of a tool or of an MCP server, in which * stands for any text.
// One that begins with a minus leaves those out. With no other kind of entry, it starts from all that are on.
type Selection []string

// ParseSelection reads entries that are separated by commas or spaces.
func ParseSelection(text string) Selection { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

func (s Selection) split() (taken, dropped []string) {
	for _, entry := range s {
		if pattern, drops := strings.CutPrefix(entry, "-"); drops {
			dropped = append(dropped, pattern)
		} else {
			taken = append(taken, entry)
		}
	}
	return taken, dropped
}

func anyMatches(patterns []string, names ...string) bool {
	for _, pattern := range patterns {
		for _, name := range names {
			if matched, _ := path.Match(pattern, name); matched && name != "" { // a bad pattern matches nothing
				return true
			}
		}
	}
	return false
}

// takes reports whether a tool that goes by those names is chosen.
func (s Selection) takes(names ...string) bool {
	taken, dropped := s.split()
	return (len(taken) == 0 || anyMatches(taken, names...)) && !anyMatches(dropped, names...)
}

// needs reports whether any tool of a server could be chosen. One that is off must be named in full.
func (s Selection) needs(server string, isOn bool) bool {
	taken, dropped := s.split()
	if anyMatches(dropped, server) {
		return false
	}
	prefix := server + "_"
	return (isOn && len(taken) == 0) || slices.ContainsFunc(taken, func(pattern string) bool {
		start, _, hasStar := strings.Cut(pattern, "*")
		isNamed := pattern == server || strings.HasPrefix(pattern, prefix)
		return isNamed || (isOn && hasStar && strings.HasPrefix(prefix, start))
	})
}

// Only returns the tools that chosen takes. An entry that matches neither a tool nor one of servers is an error.
func (r Registry) Only(chosen Selection, servers []string) (Registry, error) {
	known := slices.Concat(r.Names(), servers)
	for _, entry := range chosen {
		pattern, drops := strings.CutPrefix(entry, "-")
		isOfAbsentServer := drops && slices.ContainsFunc(servers, func(server string) bool {
			return strings.HasPrefix(pattern, server+"_") && len(r.Of(server).Tools) == 0
		})
		if !anyMatches([]string{pattern}, known...) && !isOfAbsentServer {
			names := suggest.Vocabulary{Names: known, List: hint.Text("`nacre tool` lists them")}
			return Registry{}, problem.Usage(fmt.Sprintf("there is no tool %q", pattern), names.Hint(pattern))
		}
	}
	return r.keeping(func(tool Tool) bool { return chosen.takes(tool.spec.Name, tool.server) }), nil
}

// Of returns the tools of an MCP server, or for "" those of none.
func (r Registry) Of(server string) Registry {
	return r.keeping(func(tool Tool) bool { return tool.server == server })
}

func (r Registry) keeping(keep func(Tool) bool) Registry {
	r.Tools = slices.DeleteFunc(slices.Clone(r.Tools), func(tool Tool) bool { return !keep(tool) })
	return r
}
