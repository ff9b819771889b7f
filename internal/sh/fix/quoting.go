package fix

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// These work on the text of the line, since a line that lacks quotes may not parse, or not as it was meant.

// fields returns the pieces of the line that spaces part, whatever quotes they hold.
func (a *attempt) fields() (found []word) {
	at := 0
	for text := range strings.SplitSeq(a.line, " ") {
		if text != "" {
			found = append(found, word{span: span{at, at + len(text)}, text: text})
		}
		at += len(text) + 1
	}
	return found
}

// requote adds the quotes that the line lacks.
func (w *world) requote(line string, out output) Suggestion {
	const mostFields = 40
	a := &attempt{world: w, line: line, output: out}
	var err error
	a.calls, err = parse(line)
	if strings.Contains(line, "\n") || len(a.fields()) > mostFields {
		return Suggestion{}
	}
	tries := []func() Suggestion{a.quoteFileName, a.joinAssignment}
	if err != nil {
		tries = append(tries, a.closeQuote)
	}
	for _, try := range tries {
		found := try()
		if _, err := parse(found.Command); found.Command != "" && err == nil {
			return found
		}
	}
	return Suggestion{}
}

// quoteFileName quotes each run of fields that is the name of one file, the longest first.
func (a *attempt) quoteFileName() Suggestion {
	const mostParts = 10
	if slices.ContainsFunc(a.calls, func(c call) bool { return c.moved }) {
		return Suggestion{}
	}
	fields := a.fields()
	edited := *a
	var why string
	for last := len(fields) - 1; last > 0; last-- { // from the end, so that the spans of the others hold
		for first := max(last-mostParts, 1); first <= last; first++ {
			if name := a.unquotedFile(fields[first : last+1]); name != "" {
				edited.line = edited.splice(span{fields[first].start, fields[last].end}, a.quotePath(name))
				why = name + " needs quotes"
				last = first
				break
			}
		}
	}
	if why == "" {
		return Suggestion{}
	}
	return because(why, edited.line)
}

// unquotedFile returns the file that the fields name together, if the shell took that name apart.
func (a *attempt) unquotedFile(fields []word) string {
	typed := a.source(span{fields[0].start, fields[len(fields)-1].end})
	isQuoted := strings.ContainsAny(typed, `"\`) || typed[0] == '\''
	if isQuoted || typed[0] == '-' || !strings.ContainsAny(typed, " '()&;$") {
		return ""
	}
	pieces := strings.FieldsFunc(typed, func(r rune) bool { return strings.ContainsRune(" &;$", r) })
	isBlamed := func(piece string) bool {
		return a.missing(piece) && (a.output.says("too-many") || a.blames(a.output.lines, word{text: piece}))
	}
	allMissing := len(pieces) > 0 && !slices.ContainsFunc(pieces, func(piece string) bool { return !a.missing(piece) })
	unreadable := len(a.calls) == 0 || strings.Contains(typed, "'")
	isEvident := unreadable || slices.ContainsFunc(pieces, isBlamed) || (a.output.empty() && allMissing)
	leavesNoTarget := slices.ContainsFunc(a.calls, func(c call) bool {
		isAll := len(c.operands()) == len(fields) && c.last().end == fields[len(fields)-1].end
		return isAll && among("copiers", c.name())
	})
	folder, leaf := path.Split(typed)
	switch {
	case !isEvident || leavesNoTarget:
		return ""
	case a.stat(typed) != nil:
		return typed
	case len(a.calls) != 1 || destructive(a.calls[0]):
		return ""
	}
	if meant := a.locate(typed, false); len(fields) > 1 && strings.Count(meant, " ") == len(fields)-1 && allMissing {
		return meant
	}
	if isBare(leaf) && strings.Contains(folder, " ") && a.isFolder(folder) { // a new file in such a folder
		return typed
	}
	return ""
}

// joinAssignment takes the spaces out of NAME = VALUE.
func (a *attempt) joinAssignment() Suggestion {
	fields := a.fields()
	declares := len(fields) > 0 && among("declarers", fields[0].text)
	if declares {
		fields = fields[1:]
	}
	if len(fields) < 2 || a.Shell == "fish" {
		return Suggestion{}
	}
	name, value, found := strings.Cut(a.line[fields[0].start:], "=")
	bare := strings.TrimSpace(name)
	isSpaced := bare != name || (strings.HasPrefix(value, " ") && declares)
	if !found || !isSpaced || !syntax.ValidName(bare) || (!declares && a.runs(bare)) {
		return Suggestion{}
	}
	value = strings.TrimSpace(value)
	if calls, _ := parse(": " + value); len(calls) != 1 || len(calls[0].args) != 1 {
		return Suggestion{}
	}
	return because("an assignment has no spaces", a.line[:fields[0].start]+bare+"="+value)
}

// closeQuote mends a line in which one quote has no partner.
func (a *attempt) closeQuote() Suggestion {
	const why = "a quote is not closed"
	mark := `"`
	if strings.Count(a.line, mark)%2 == 0 {
		mark = "'"
	}
	if strings.Count(a.line, mark)%2 == 0 || strings.Contains(a.line, `\`+mark) {
		return Suggestion{}
	}
	first, last := strings.Index(a.line, mark), strings.LastIndex(a.line, mark)
	opens := func(at int) bool { return at > 0 && strings.ContainsAny(a.line[at-1:at], " =") }
	closes := last+1 == len(a.line) || a.line[last+1] == ' '
	inner := a.line[min(first+1, last):last]
	switch {
	case opens(last) && !closes:
		if end := a.quotationEnd(last); end > 0 {
			return because(why, a.splice(span{end, end}, mark))
		}
	case mark == `"`:
	case first == last && !opens(last) && !closes:
		return because("the apostrophe opens a quotation", a.splice(span{last, last}, `\`))
	case opens(first) && closes && strings.Count(inner, mark) == 1 && isApostrophe(inner) &&
		!strings.ContainsAny(inner, "$`\\!\""):
		return because("the apostrophe ends the quotation", a.splice(span{first, last + 1}, `"`+inner+`"`))
	}
	return Suggestion{}
}

// isApostrophe reports whether the single quote in text stands within a word.
func isApostrophe(text string) bool {
	before, after, _ := strings.Cut(text, "'")
	return before != "" && after != "" && isBare(before[len(before)-1:]+after[:1])
}

// quotationEnd returns where the quotation that opens at start should end: before the files that close the line.
// It returns 0 if what follows may hold more of the command, such as a flag or a pipe.
func (a *attempt) quotationEnd(start int) int {
	fields := slices.DeleteFunc(a.fields(), func(w word) bool { return w.end <= start })
	before := strings.TrimSpace(a.line[:start])
	isText := strings.HasSuffix(before, "m") || before == "echo" // as after -m and -am
	for len(fields) > 1 && !isText && a.stat(fields[len(fields)-1].text) != nil {
		fields = fields[:len(fields)-1]
	}
	if slices.ContainsFunc(fields[1:], func(w word) bool { return strings.IndexAny(w.text, "-|&;<>") == 0 }) {
		return 0
	}
	return fields[len(fields)-1].end
}

// quotePattern quotes a pattern that was meant for the program, and that the shell expanded or could not.
func quotePattern(a *attempt, c call) Suggestion {
	for i, arg := range c.args {
		source := a.source(arg.span)
		if source != arg.text || !strings.ContainsAny(source, "*?[^") || strings.ContainsAny(source, "$`~{") {
			continue
		}
		flag, _, _ := strings.Cut(arg.text, "=")
		isForProgram := among("takes-pattern", flag) || among("takes-pattern", c.words()[i].text)
		isNoFile := strings.Contains(source, ":") || c.has("install") || strings.HasPrefix(source, "HEAD")
		unmatched := anyMentions(a.output.saying("no-match"), source)
		if (isForProgram && a.output.says("expanded")) || (unmatched && (isForProgram || isNoFile)) {
			return because("the shell took "+source+" for its own pattern", a.replace(arg, source))
		}
	}
	return Suggestion{}
}

// join quotes the words after the anchor as one: up to a flag, or up to the files at the end if keepFiles is set.
func (a *attempt) join(m match, keepFiles bool) string {
	words := m.args[slices.Index(m.words(), m.anchor):]
	for keepFiles && len(words) > 0 && words[0].isFlag() {
		words = words[1:]
	}
	if end := slices.IndexFunc(words, word.isFlag); end >= 0 {
		words = words[:end]
	}
	for keepFiles && len(words) > 0 && (!words[len(words)-1].plain || !a.missing(words[len(words)-1].text)) {
		words = words[:len(words)-1]
	}
	for keepFiles && len(words) > 1 && !a.blames(a.output.lines, words[1]) { // the value of a flag
		words = words[1:]
	}
	if len(words) < 2 || (keepFiles && words[len(words)-1] == m.last()) {
		return ""
	}
	for i, w := range words {
		mayBeFile := i > 0 && (a.locate(w.text, false) != "" || path.Ext(w.text) != "" || strings.Contains(w.text, "/"))
		isOnlyOther := keepFiles || len(words) == 2
		if !w.plain || a.source(w.span) != w.text || (mayBeFile && isOnlyOther) {
			return ""
		}
	}
	whole := span{words[0].start, words[len(words)-1].end}
	return a.splice(whole, a.quote(a.source(whole)))
}
