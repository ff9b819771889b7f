package fix

import (
	"strings"
)

// edit carries out a verb of tables/rules.txt. It returns "" if the verb does not apply after all.
func (a *attempt) edit(verb string, m match) string {
	first, _, _ := strings.Cut(m.argument, " ")
	rest := a.line[m.anchor.end:m.last().end]
	switch verb {
	case "insert":
		if !m.has(first) {
			return a.insertAfter(m.anchor, m.argument)
		}
	case "prefix":
		return a.splice(span{m.anchor.start, m.anchor.start}, m.argument+" ")
	case "append":
		if !m.has(first) {
			return a.insertAfter(m.last(), m.argument)
		}
	case "swap":
		return a.splice(m.anchor.span, m.argument)
	case "become":
		return a.splice(span{m.program.start, m.last().end}, strings.ReplaceAll(m.argument, " ...", rest))
	case "before":
		return a.precede(m.call, strings.ReplaceAll(m.argument, " ...", rest))
	case "around":
		before, after, _ := strings.Cut(m.argument, " ... ")
		if !m.guarded {
			return a.splice(m.pipeline, before+" && "+a.source(m.pipeline)+" && "+after)
		}
	case "extend":
		return a.extend(m)
	case "shorten":
		return a.shorten(m)
	case "hoist":
		return a.hoist(m)
	case "exchange":
		return a.exchange(m)
	case "file-last":
		return a.fileLast(m)
	case "folder-first":
		return a.folderFirst(m)
	case "enter-folder":
		return a.enterFolder(m)
	case "local":
		return a.localPackage(m)
	case "number":
		return a.beforeNumber(m)
	case "count-first":
		if file := m.value(m.anchor.text); isNumber(m.last().text) && file != m.last() && !a.missing(file.text) {
			return a.transpose(file, m.last())
		}
	case "port":
		return a.splitPort(m)
	case "host":
		return a.hostOnly(m)
	case "join":
		return a.join(m, m.argument == "before-files")
	case "message":
		return a.markMessage(m)
	case "local-branch":
		return a.localBranch(m)
	case "help":
		if len(m.args) == 1 || strings.Contains(a.output.text, "-- 'h'") {
			return a.replace(m.anchor, "--help")
		}
	case "clone":
		if isRepository(m.last().text) {
			return a.replace(m.anchor, "clone")
		}
	case "address":
		return a.addScheme(m)
	case "leave-branch":
		return a.leaveBranch(m)
	case "unsudo":
		return a.splice(m.sudo, "")
	case "close-sed":
		return a.closeSed(m)
	case "track":
		return a.track(m)
	case "pull":
		return a.pullFirst(m)
	}
	return ""
}
