package fix

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/base/suggest"
)

// fixPath corrects a path that does not exist against the disk.
func fixPath(a *attempt, c call) Suggestion {
	makesExecutable := c.name() == "chmod" && c.has("+x", "u+x", "a+x")
	discardsEdits := c.name() == "git" && c.has("checkout")
	if c.moved || discardsEdits || (destructive(c) && !makesExecutable) {
		return Suggestion{}
	}
	complaints := a.output.saying("no-file")
	// With no output, only a lone command whose operands are all files is judged.
	evident := a.output.empty() && len(a.calls) == 1
	takesFiles := among("readers", c.name()) || among("changes-folder", c.name())
	made := c.creates()
	suspects := slices.Concat(c.operands(), c.reads, c.writes)
	if strings.Contains(c.program.text, "/") {
		suspects = append(suspects, c.program)
	}
	for _, w := range suspects {
		mustBeFile := takesFiles || w == c.program
		isBlamedAsPacked := anyMentions(complaints, w.text+".gz") // gzip names the last file that it tried
		blamed := a.blames(complaints, w) || isBlamedAsPacked || (evident && mustBeFile)
		if !blamed || !w.plain || !a.missing(w.text) {
			continue
		}
		typed, leaf := w.text, ""
		if slices.Contains(made, w) { // its own name is new, and must not become that of a file which exists
			typed, leaf = path.Split(w.text)
		}
		wantFolder := leaf != "" || among("changes-folder", c.name())
		meant := a.locate(typed, wantFolder)
		if meant == "" && !wantFolder {
			meant = a.withExtension(typed)
		}
		if meant == "" && !slices.Contains(made, w) && w != c.program {
			meant = a.elsewhere(typed, wantFolder)
		}
		if meant != "" && meant != typed && (leaf == "" || a.missing(meant+leaf)) {
			return because(w.text+" does not exist", a.splice(w.span, a.quotePath(meant+leaf)))
		}
	}
	return Suggestion{}
}

// blames reports whether one of the lines names the path, or a folder on the way to it.
func (w *world) blames(lines []string, file word) bool {
	if len(lines) == 0 {
		return false
	}
	for name := file.text; name != "." && name != "/"; name = path.Dir(name) {
		if anyMentions(lines, name) || anyMentions(lines, "./"+name+"/") || anyMentions(lines, w.resolve(name)) {
			return true
		}
	}
	return false
}

// creates returns the paths that c is to make.
func (c call) creates() []word {
	switch operands := c.operands(); {
	case among("creators", c.name()):
		return append(operands, c.writes...)
	case among("copiers", c.name()) && len(operands) > 1:
		return append(operands[len(operands)-1:], c.writes...)
	}
	return c.writes
}

// locate corrects typed element by element. It returns "" unless each has exactly one answer.
func (w *world) locate(typed string, wantFolder bool) string {
	elements := strings.Split(typed, "/")
	for i, element := range elements {
		if element == "" || element == "..." || !w.missing(strings.Join(elements[:i+1], "/")) {
			continue
		}
		folder := strings.Join(append(elements[:i:i], ""), "/")
		limit := tolerance(strings.TrimSuffix(element, path.Ext(element)) + "x")
		mustBeFolder := wantFolder || i < len(elements)-1
		names := slices.DeleteFunc(suggest.Cheapest(element, w.entries(folder), limit), func(name string) bool {
			return isSibling(element, name) || (mustBeFolder && !w.isFolder(folder+name))
		})
		if len(names) != 1 || (i == 0 && names[0][0] == '-') {
			return ""
		}
		elements[i] = names[0]
	}
	return strings.Join(elements, "/")
}

// isSibling reports whether a, as typed, names another file than b does, as with log1 and log2, or main.c and main.h.
func isSibling(a, b string) bool {
	otherKind := path.Ext(a) != path.Ext(b) && len(a) == len(b)
	onlySwapCounts := otherKind || len(a) < 3 || (len(a) == len(b) && len(a)-len(path.Ext(a)) < 3)
	isOwnKind := among("extensions", path.Ext(a)) && !strings.EqualFold(path.Ext(a), path.Ext(b))
	return digits(a) != digits(b) || isOwnKind || (onlySwapCounts && suggest.Typing(a, b) > suggest.Swap)
}

// makeFolder makes the folder that a new file, or cd, needs.
func makeFolder(a *attempt, c call) Suggestion {
	complaints := a.output.saying("no-file")
	if len(complaints) == 0 || c.moved || a.output.says("no-source") {
		return Suggestion{}
	}
	targets := c.creates()
	entered := c.name() == "cd" || (c.name() == "tar" && c.has("-C") && strings.Contains(c.args[0].text, "x"))
	if entered {
		targets = c.operands()
	}
	if entered && c.name() == "tar" {
		targets = []word{c.value("-C")}
	}
	for _, w := range targets {
		folder := path.Dir(w.text)
		if entered {
			folder = w.text
		}
		isSuspect := len(a.calls) <= 1 || a.blames(complaints, w)
		if !w.plain || strings.Contains(w.text, ":") || !a.missing(folder) || !isSuspect {
			continue
		}
		why := folder + " does not exist"
		switch {
		case a.locate(folder, true) != "": // more likely a slip, which was not safe to correct
		case strings.Trim(folder, "./") == "": // as in cd ..., from a shell where that goes up
		case c.name() == "mkdir":
			return because(why, a.insertAfter(c.program, "-p"))
		case a.blames(complaints, w) || c.name() == "cd":
			return because(why, a.precede(c, a.source(c.sudo)+"mkdir -p "+a.quotePath(folder)))
		}
	}
	return Suggestion{}
}
