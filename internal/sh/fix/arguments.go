package fix

import (
	"net/url"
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
	return a.moveBefore(m.args[at], m.args[to])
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
	return a.transpose(x, y)
}

// fileLast moves the files that stand where a pattern, a script or a mode belongs to the end.
func (a *attempt) fileLast(m match) string {
	operands := m.operands()
	if len(operands) < 2 {
		return ""
	}
	files, pattern := operands[:len(operands)-1], operands[len(operands)-1]
	isMissing := func(w word) bool { return w.plain && a.missing(w.text) }
	isFileName := isBare(pattern.text) && strings.LastIndex(pattern.text, ".") > 0 && pattern.text[0] != '.'
	mayBeFile := pattern.text != "." && (isFileName || a.locate(pattern.text, false) != "")
	hasItsOwn := files[0].text == "." || (m.has("-e", "-f") && !destructive(m.call))
	if slices.ContainsFunc(files, isMissing) || !files[0].plain || mayBeFile || hasItsOwn {
		return ""
	}
	all := span{files[0].start, files[len(files)-1].end}
	return a.splice(span{all.start, m.last().end}, strings.TrimSpace(a.line[all.end:m.last().end])+" "+a.source(all))
}

// folderFirst moves a folder from the end of find's arguments to their front.
func (a *attempt) folderFirst(m match) string {
	if len(m.args) < 2 || !m.args[0].isFlag() || !a.isFolder(m.last().text) {
		return ""
	}
	return a.moveBefore(m.last(), m.args[0])
}

// enterFolder replaces a file with the folder that it is in.
func (a *attempt) enterFolder(m match) string {
	file := m.last()
	folder := path.Dir(file.text)
	if !file.plain || folder == "." || a.stat(file.text) == nil || a.isFolder(file.text) {
		return ""
	}
	return a.splice(file.span, a.quotePath(folder))
}

// localPackage puts ./ before an operand that the output names, and that is a folder here.
func (a *attempt) localPackage(m match) string {
	for _, operand := range m.operands()[1:] {
		folder := path.Clean(strings.TrimSuffix(operand.text, "/..."))
		isBarePath := operand.plain && strings.IndexAny(operand.text, "./~") != 0
		if isBarePath && a.isFolder(folder) && strings.Contains(a.output.text, folder) {
			return a.replace(operand, "./"+operand.text)
		}
	}
	return ""
}

// beforeNumber puts the argument before a first operand that is a number, or in place of the flag before it.
func (a *attempt) beforeNumber(m match) string {
	at := slices.Index(m.words(), m.anchor)
	if at+1 >= len(m.args) || !isNumber(m.args[at].text) || !a.missing(m.args[at].text) {
		return ""
	}
	if m.anchor.isFlag() {
		return a.splice(m.anchor.span, m.argument)
	}
	return a.insertAfter(m.anchor, m.argument)
}

func isNumber(text string) bool { return text != "" && digits(text) == text }

// splitPort turns HOST:PORT into the flag that the argument names, the port and the host.
func (a *attempt) splitPort(m match) string {
	for _, operand := range m.operands() {
		host, port, _ := strings.Cut(operand.text, ":")
		isBlamed := isNumber(port) && strings.Contains(a.output.text, ":"+port)
		if isBlamed && operand.plain && host != "" && !m.has(m.argument) {
			return a.splice(operand.span, m.argument+" "+port+" "+a.quote(host))
		}
	}
	return ""
}

// hostOnly takes the scheme and the path off an address.
func (a *attempt) hostOnly(m match) string {
	address, err := url.Parse(m.last().text)
	if err != nil || !m.last().plain || address.Hostname() == "" || address.Hostname()[0] == '-' {
		return ""
	}
	return a.replace(m.last(), address.Hostname())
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
