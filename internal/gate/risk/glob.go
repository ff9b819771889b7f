package risk

import (
	"path"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"
)

// glob returns the names that match a shell pattern, in the form that the shell would give them.
func (w *walker) glob(glob string) []string {
	usual := !w.judge.Customisations.OddGlobs && (!strings.Contains(glob, "**") || w.dialect == "bash" && w.judge.Customisations.Define == nil)
	if usual && known(glob) && len(w.dirs) == 1 && (glob[0] == '/' || known(w.dirs[0])) {
		if matches, complete := w.matches(glob); complete {
			return matches
		}
	}
	vague := vaguePath(glob)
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
			names, foreseeable := w.namesMatching(parent, element, i > 0 && pattern.HasMeta(strings.Join(elements[:i], "/"), 0))
			for _, name := range names {
				next = append(next, parent+name+separator)
			}
			if w.steps++; !foreseeable || len(next) > most || w.exhausted() {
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
	folder := under(w.dirs[0], parent)
	entries, foreseeable := w.entries(folder)
	if element == "" || element == "." || element == ".." {
		if w.world.isFolder(folder) || w.folders[path.Clean(folder)] {
			names = []string{element}
		}
		return names, true
	}
	hiddenToo := strings.HasPrefix(unescape(element), ".")
	if hiddenToo && w.dialect != "zsh" && w.world.match(element, "..", 0) {
		names = []string{".."} // as in dash, and in bash before 5.2
	}
	for _, entry := range entries {
		if (hiddenToo || entry.name[0] != '.') && w.world.match(element, entry.name, 0) {
			names = append(names, entry.name)
		}
	}
	return names, foreseeable
}

// vaguePath returns a word that stands for whatever glob could match.
func vaguePath(glob string) string {
	var word strings.Builder
	for i := 0; i < len(glob); i++ {
		switch glob[i] {
		case '\\':
			if i++; i < len(glob) {
				word.WriteByte(glob[i])
			}
		case '[':
			i += max(strings.IndexByte(glob[i:], ']'), 0)
			fallthrough
		case '*', '?':
			word.WriteString(somePath)
		default:
			word.WriteByte(glob[i])
		}
	}
	return word.String()
}

func unescape(element string) string {
	if !strings.Contains(element, `\`) {
		return element
	}
	return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(element, `\\`, "\x00"), `\`, ""), "\x00", `\`)
}

type globKey struct {
	glob string
	mode pattern.Mode
}

// match reports whether text matches a shell pattern, in which a star may stand for slashes too. A
// pattern that cannot be read matches everything.
func (d *disk) match(glob, text string, mode pattern.Mode) bool {
	if !strings.Contains(glob, "[") && !strings.Contains(text, "/") {
		if mode == pattern.NoGlobCase {
			glob, text = strings.ToLower(glob), strings.ToLower(text)
		}
		matched, err := path.Match(glob, text)
		return matched || err != nil
	}
	key := globKey{glob, mode}
	compiled, seen := d.globs[key]
	if !seen {
		if expression, err := pattern.Regexp(glob, mode|pattern.EntireString); err == nil {
			compiled, _ = regexp.Compile(expression)
		}
		d.globs[key] = compiled
	}
	return compiled == nil || compiled.MatchString(text)
}
