package interp

import (
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/world"
)

// glob returns the names that match a shell pattern, in the form that the shell would give them.
func (w *walker) glob(glob string) []string {
	w.Lists(hole.VaguePath(glob))
	isPlainBash := w.dialect == "bash" && w.customisations.Define == nil // in which ** is the same as *
	usual := !w.customisations.OddGlobs && (isPlainBash || !strings.Contains(glob, "**"))
	if usual && hole.Known(glob) && len(w.dirs) == 1 && (glob[0] == '/' || hole.Known(w.dirs[0])) {
		if matches, complete := w.matches(glob); complete {
			return matches
		}
	}
	vague := hole.VaguePath(glob)
	return []string{vague, vague}
}

func (w *walker) matches(glob string) (paths []string, complete bool) {
	const most = 20_000
	paths = []string{""}
	elements := strings.Split(glob, "/")
	for i, element := range elements {
		separator := "/"
		if i == len(elements)-1 {
			separator = ""
		}
		var next []string
		for _, parent := range paths {
			afterWildcard := i > 0 && pattern.HasMeta(strings.Join(elements[:i], "/"), 0)
			names, foreseeable := w.namesMatching(parent, element, afterWildcard)
			for _, name := range names {
				next = append(next, parent+name+separator)
			}
			if !w.Spend(1) || !foreseeable || len(next) > most {
				return nil, false
			}
		}
		paths = next
	}
	return paths, true
}

// namesMatching returns false if it cannot tell. After a wildcard, even a plain name has to exist.
func (w *walker) namesMatching(parent, element string, afterWildcard bool) (names []string, foreseeable bool) {
	if !pattern.HasMeta(element, 0) && !afterWildcard {
		return []string{unescape(element)}, true
	}
	folder := world.Under(w.dirs[0], parent)
	entries, foreseeable := w.Entries(folder)
	if element == "" || element == "." || element == ".." {
		if w.World.IsFolder(folder) || w.MayMake(folder) {
			names = []string{element}
		}
		return names, true
	}
	hiddenToo := strings.HasPrefix(unescape(element), ".")
	if hiddenToo && w.dialect != "zsh" && w.World.Match(element, "..", 0) {
		names = []string{".."} // as in dash, and in bash before 5.2
	}
	for _, entry := range entries {
		if (hiddenToo || entry.Name[0] != '.') && w.World.Match(element, entry.Name, 0) {
			names = append(names, entry.Name)
		}
	}
	return names, foreseeable
}

func unescape(element string) string {
	if !strings.Contains(element, `\`) {
		return element
	}
	return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(element, `\\`, "\x00"), `\`, ""), "\x00", `\`)
}
