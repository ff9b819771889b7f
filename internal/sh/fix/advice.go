package fix

import (
	"path"
	"slices"
	"strings"
)

// advice is a command that the output spells out.
type advice struct {
	words   []string // not yet quoted
	context string   // the lines around it, in lower case
}

// followAdvice takes a command that the output tells the user to run: a better form of the failed one,
// its successor, or a step that must come first.
func followAdvice(a *attempt, c call) Suggestion {
	if !a.output.says("advises") || a.output.aboutCode() || among("readers", c.name()) || among("relays", c.name()) {
		return Suggestion{}
	}
	all := a.output.advice()
	if at := slices.IndexFunc(all, func(v advice) bool { return slices.Contains(v.words, "--dry-run") }); at > 0 {
		all = all[at:]
	}
	for _, v := range all {
		command := a.quoteAll(v.words)
		same := v.words[0] == c.name()
		why := c.name() + " suggests it"
		if same {
			if line := a.rephrase(c, v.words[1:]); line != "" {
				return because(why, line)
			}
		}
		harmful := slices.ContainsFunc(v.words, func(text string) bool { return among("destructive", text) })
		isRelated := same || (len(a.calls) == 1 && isProjectTool(v.words[0]))
		switch {
		case harmful || strings.Contains(a.line, command):
		case same && len(c.args) > 0 && phraseEnd(v.context, "instead") >= 0:
			return because(why, a.splice(span{c.args[0].start, c.last().end}, a.quoteAll(v.words[1:])))
		case isRelated && v.words[1][0] != '-' && phraseEnd(v.context, "first") >= 0:
			return because(command+" must come first", a.precede(c, command))
		}
	}
	return Suggestion{}
}

// isLiteral reports whether text is a plain word. Marks that a branch may have in its name pass, in the middle.
func isLiteral(text string) bool {
	unmarked := strings.NewReplacer("'", "", "#", "", "%", "").Replace(text)
	return isBare(unmarked) && strings.Trim(text, "'#%") == text && strings.Count(text, "'") < 2
}

func isProjectTool(program string) bool {
	folder, name := path.Split(program)
	return among("project-tools", name) && (folder == "" || folder == "bin/" || folder == "./bin/")
}

// rephrase returns the line with args in place of those of c, if they hold all its operands and add something.
// The user's own flags are kept.
func (a *attempt) rephrase(c call, args []string) string {
	from := c.index(args[0])
	if from < 0 || !slices.ContainsFunc(args, func(text string) bool { return !c.has(text) }) {
		return ""
	}
	merged := []string{a.quoteAll(args)}
	for _, arg := range c.args[from:] {
		isSame := func(text string) bool {
			return text == arg.text || (arg.isFlag() && strings.EqualFold(text, arg.text))
		}
		switch {
		case slices.ContainsFunc(args, isSame):
		case arg.text == "-u" && slices.Contains(args, "--set-upstream"):
		case arg.isFlag():
			merged = append(merged, a.source(arg.span))
		default:
			return ""
		}
	}
	return a.splice(span{c.args[from].start, c.last().end}, strings.Join(merged, " "))
}

// advice returns the commands of plain words that are quoted, or set on a line of their own, after a word such
// as "run".
func (o output) advice() (found []advice) {
	const most = 20
	rulesOut := func(text string) bool { return !isLiteral(text) || among("not-advice", text) }
	for i, line := range o.lines {
		lead := lower(o.lines[max(i-1, 0)] + " " + line)
		if phraseEnd(lead, "advises") < 0 || len(found) >= most {
			continue
		}
		pieces := quotations(line)
		if indented(line) {
			pieces = append(pieces, strings.TrimPrefix(strings.TrimSpace(line), "$ "))
		}
		for _, piece := range pieces {
			words := strings.Fields(piece)
			if len(words) > 1 && !slices.ContainsFunc(words, rulesOut) {
				found = append(found, advice{words, lead + " " + lower(o.lines[min(i+1, len(o.lines)-1)])})
			}
		}
	}
	return found
}
