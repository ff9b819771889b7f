package fix

import (
	"path"
	"slices"
	"strings"
)

// These are the verbs of tables/rules.txt that must study the arguments.

// extend adds an extension to the operand after the anchor, if it has none and there is no such file.
func (a *attempt) extend(m match) string {
	at := slices.Index(m.words(), m.anchor)
	if at >= len(m.args) {
		return ""
	}
	file := m.args[at]
	if file.isFlag() || !file.plain || path.Ext(file.text) != "" || !a.missing(file.text) {
		return ""
	}
	if a.missing(file.text+m.argument) && !a.secondhand() {
		return ""
	}
	return a.splice(file.span, a.quotePath(file.text+m.argument))
}

func (a *attempt) shorten(m match) string {
	name, found := strings.CutSuffix(m.last().text, m.argument)
	hasEvidence := !a.output.empty() || a.secondhand()
	if !found || !m.last().plain || !hasEvidence {
		return ""
	}
	return a.replace(m.last(), name)
}

// hoist moves the flag that the argument names ahead of the operands.
func (a *attempt) hoist(m match) string {
	at := m.index(m.argument)
	to := slices.IndexFunc(m.args, func(w word) bool { return !w.isFlag() && w.start > m.operands()[0].start })
	if to < 0 || at <= to {
		return ""
	}
	between := span{m.args[to].start, m.args[at-1].end}
	return a.splice(span{between.start, m.args[at].end}, a.source(m.args[at].span)+" "+a.source(between))
}

// exchange swaps the last two operands: if the last is a subcommand, or else if only the last is a file.
func (a *attempt) exchange(m match) string {
	operands := m.operands()
	if len(operands) != 2 {
		return ""
	}
	x, y := operands[0], operands[1]
	known := subcommands(m.name())
	if slices.Contains(known, x.text) {
		return ""
	}
	onlySecondExists := known == nil && a.missing(x.text) && !a.missing(y.text)
	if !slices.Contains(known, y.text) && !onlySecondExists {
		return ""
	}
	return a.splice(span{x.start, y.end}, a.source(y.span)+a.line[x.end:y.start]+a.source(x.span))
}

// fileLast moves a file that stands where the pattern belongs to the end.
func (a *attempt) fileLast(m match) string {
	operands := m.operands()
	if len(operands) != 2 {
		return ""
	}
	file, pattern := operands[0], operands[1]
	if a.missing(file.text) || !a.missing(pattern.text) || a.locate(pattern.text, false) != "" {
		return ""
	}
	next := m.args[slices.Index(m.args, file)+1]
	return a.splice(span{file.start, m.last().end}, a.line[next.start:m.last().end]+" "+a.source(file.span))
}

// closeSed adds the last delimiter to each s command that lacks it.
func (a *attempt) closeSed(m match) string {
	edited := *a
	for _, arg := range slices.Backward(m.args) {
		script := strings.TrimPrefix(arg.text, "-e")
		if len(script) < 3 || script[0] != 's' || !strings.ContainsAny(script[1:2], "/|#,:@") || !a.missing(script) {
			continue
		}
		delimiter := script[1:2]
		if strings.Count(script, delimiter)-strings.Count(script, `\`+delimiter) != 2 {
			continue
		}
		end := arg.end
		if strings.ContainsAny(a.line[end-1:end], `'"`) {
			end--
		} else {
			delimiter = a.quote(delimiter)
		}
		edited.line = edited.splice(span{end, end}, delimiter)
	}
	return edited.line
}

func (a *attempt) addScheme(m match) string {
	host, _, _ := strings.Cut(m.last().text, "/")
	isDomain := strings.HasPrefix(host, "www.") || among("domains", path.Ext(host))
	if !a.missing(host) || strings.Contains(host, ":") || !isDomain || !m.last().plain {
		return ""
	}
	return a.replace(m.last(), "http://"+m.last().text)
}
