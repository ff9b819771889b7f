package programs

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
)

func (a *Analyzer) find(c *Call) hole.Data {
	s := parseFind(c.Args)
	s.elsewhere = a.World.Blank
	for _, word := range s.doubts {
		if hole.Wild(word) {
			a.Doubt("gives find a word that is not known until it runs, and could be an action")
		} else {
			a.Doubt("nacre does not know what find does with " + hole.Shown(word))
		}
	}
	if slices.ContainsFunc(s.doubts, func(word string) bool { return !hole.Wild(word) }) {
		a.skimArgs(c.Args)
	}
	if !a.listFiles(s) {
		s.sketch(s.expression, nil)
	}
	if !a.shell.Input().IsTerminal() { // each command may take a part of it
		a.shell.SetInput(hole.AnyData)
	}
	for _, action := range s.actions {
		a.act(action)
	}
	if only := s.actions[0]; len(s.actions) == 1 && (only.name == "-print" || only.name == "-print0") {
		separator := map[string]string{"-print": "\n", "-print0": "\x00"}[only.name]
		return hole.Data{Text: strings.Join(only.reached, separator) + separator, Loose: true}
	}
	return hole.AnyData
}

func (a *Analyzer) act(action *term) {
	if slices.Contains(fileActions, action.name) {
		a.Change(report.Writing, action.args[0])
	}
	defer a.Repeatedly()()
	for _, file := range action.reached {
		if action.name == "-delete" {
			a.Change(report.Removing, file)
		} else if slices.Contains(execActions, action.name) {
			a.execute(action, file)
		}
	}
}

func (a *Analyzer) execute(action *term, file string) {
	if strings.HasSuffix(action.name, "dir") {
		folder, name := path.Split(strings.TrimRight(file, "/"))
		if hole.Wild(name) {
			folder += hole.SomePath
		}
		back := a.shell.Chdir(folder)
		defer back()
		file = "./" + name
	}
	switch command, end := action.args, len(action.args)-1; {
	case end > 0 && command[end] == "+":
		a.runWithSome(command[:end-1], file, true)
	case end >= 0 && command[end] == ";":
		a.shell.Run(substitute(command[:end], "{}", file))
	default: // find will refuse it, but the user should hear what was meant
		a.shell.Run(substitute(command, "{}", file))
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
			union = append(union, after...)
			unconstrained = unconstrained || after == nil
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
	beneath := hole.SomePath
	if s.followsLinks {
		beneath += hole.AnyText
	}
	for _, root := range s.roots {
		if names == nil {
			words = append(words, world.Under(root, "")+beneath)
		}
		for _, name := range names {
			name = hole.VaguePath(name)
			if !strings.HasPrefix(name, hole.SomePath) {
				name = "/" + name
			}
			words = append(words, world.Under(root, "")+beneath+strings.TrimPrefix(name, hole.SomePath))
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
	return patterns == nil || !hole.Known(name) || slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name))
		return matches || !hole.Known(pattern) || strings.ContainsAny(pattern, `[\`)
	})
}
