package risk

import (
	"path"
	"slices"
	"strings"
)

func (w *walker) find(c *call) stream {
	s := parseFind(c.args)
	s.elsewhere = w.world.blank
	for _, word := range s.doubts {
		if wild(word) {
			w.doubt("gives find a word that is not known until it runs, and could be an action")
		} else {
			w.doubt("nacre does not know what find does with " + shown(word))
		}
	}
	if slices.ContainsFunc(s.doubts, func(word string) bool { return !wild(word) }) {
		w.suspect(c.args)
	}
	if !w.listFiles(s) {
		s.sketch(s.expression, nil)
	}
	w.shareInput()
	for _, action := range s.actions {
		w.act(action)
	}
	if only := s.actions[0]; len(s.actions) == 1 && (only.name == "-print" || only.name == "-print0") {
		separator := map[string]string{"-print": "\n", "-print0": "\x00"}[only.name]
		return stream{text: strings.Join(only.reached, separator) + separator, loose: true}
	}
	return unknownStream
}

func (w *walker) act(action *term) {
	if slices.Contains(fileActions, action.name) {
		w.change(writes, action.args[0])
	}
	defer w.repeatedly()()
	for _, file := range action.reached {
		if action.name == "-delete" {
			w.change(removes, file)
		} else if slices.Contains(execActions, action.name) {
			w.execute(action, file)
		}
	}
}

func (w *walker) execute(action *term, file string) {
	if strings.HasSuffix(action.name, "dir") {
		defer func(dirs []string) { w.dirs = dirs }(w.dirs)
		folder, name := path.Split(strings.TrimRight(file, "/"))
		if wild(name) {
			folder += somePath
		}
		w.dirs, file = w.locate(folder), "./"+name
	}
	switch command, end := action.args, len(action.args)-1; {
	case end > 0 && command[end] == "+":
		w.runWithSome(command[:end-1], file, true)
	case end >= 0 && command[end] == ";":
		w.run(substitute(command[:end], "{}", file))
	default: // find will refuse it, but the user should hear what was meant
		w.run(substitute(command, "{}", file))
	}
}

// sketch gives each action words with holes for all that it could reach. names holds the patterns of
// which a file must have matched one to get this far, if it must; the result is the same for after t.
func (s *search) sketch(t *term, names []string) []string {
	switch t.name {
	case "-name", "-iname":
		return t.args
	case "-a":
		for _, operand := range t.operands {
			names = s.sketch(operand, names)
		}
	case "-o":
		var union []string
		unconstrained := false
		for _, operand := range t.operands {
			after := s.sketch(operand, names)
			union, unconstrained = append(union, after...), unconstrained || after == nil
		}
		if !unconstrained {
			return union
		}
	case ",":
		after := names
		for _, operand := range t.operands {
			after = s.sketch(operand, names)
		}
		return after
	case "!":
		s.sketch(t.operands[0], names)
	}
	if slices.Contains(s.actions, t) {
		t.reached = s.sketches(names)
	}
	return names
}

func (s *search) sketches(names []string) (words []string) {
	beneath := somePath
	if s.followsLinks {
		beneath += anyText
	}
	for _, root := range s.roots {
		if names == nil {
			words = append(words, under(root, "")+beneath)
		}
		for _, name := range names {
			if name = vaguePath(name); !strings.HasPrefix(name, somePath) {
				name = "/" + name
			}
			words = append(words, under(root, "")+beneath+strings.TrimPrefix(name, somePath))
		}
		name := path.Base(root)
		ruledOut := s.elsewhere && !mayMatch(names, name)
		if strings.Trim(name, "./") != "" && s.minDepth == 0 && !ruledOut {
			words = append(words, root)
		}
	}
	return words
}

// mayMatch reports whether name could pass one of the tests of its name, or there are none.
func mayMatch(patterns []string, name string) bool {
	return patterns == nil || !known(name) || slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name))
		return matches || !known(pattern) || strings.ContainsAny(pattern, `[\`)
	})
}
