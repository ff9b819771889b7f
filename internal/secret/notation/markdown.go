package notation

import (
	"strings"

	"nacre/internal/base/fence"
	"nacre/internal/base/lazy"
)

// markup is what a Markdown renderer may take out of prose. It leaves an underscore inside a word.
var markup = lazy.Regexp("[\\\\`$*~[<&]|\\b_|_\\b")

// AsDrawn returns value so that it is unchanged when it is drawn as Markdown after before. In prose,
// that takes a code span.
func AsDrawn(before, value string) string {
	lead := before[lineStart(before, len(before)):]
	const codeIndent = 4
	isVerbatim := indentOf(lead) >= codeIndent || inCodeSpan(lead) || isInURL(lead)
	if isVerbatim || hasControl(value) || !markup().MatchString(value) || inFence(before) {
		return value
	}
	if !strings.Contains(value, "`") {
		return "`" + value + "`"
	}
	marks := "``"
	for strings.Contains(value, marks) {
		marks += "`"
	}
	return marks + " " + value + " " + marks
}

func inCodeSpan(lead string) bool { return strings.Count(lead, "`")%2 == 1 }

// inFence reports whether text that follows before on its last line is in a block of code.
func inFence(before string) bool {
	var last fence.Line
	for line := range fence.Lines(before + "x") {
		last = line
	}
	return last.Kind == fence.Code
}
