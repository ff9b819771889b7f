package term

import (
	"slices"
	"strings"

	"nacre/internal/base/lazy"
)

// toType is the style of what advice has in backticks. Where it shows, the backticks do not.
var toType = Style{backticked, cyan}

var (
	inBackticks = lazy.Regexp("(?:^|[ (])(`[^`\n]+`)")
	// shellString is a string of the shell's, which may be unclosed. An apostrophe inside a word opens none.
	shellString = lazy.Regexp(`(?:^|[ =])(?:'[^']*'?|"[^"]*"?)`)
)

// advice gives a style of its own to each part of span that is in backticks and begins with lead.
// Advice may quote a command that has backticks itself, and must stay right to paste: then it is left whole.
func advice(span Span, lead string) (spans []Span) {
	text := span.String()
	if !strings.Contains(text, "`"+lead) {
		return []Span{span}
	}
	quotesBacktick := func(quoted string) bool { return strings.Contains(quoted, "`") }
	parts := inBackticks().FindAllStringSubmatchIndex(text, -1)
	allArePaired := 2*len(parts) == strings.Count(text, "`")
	if !allArePaired || slices.ContainsFunc(shellString().FindAllString(text, -1), quotesBacktick) {
		return []Span{span}
	}
	taken := 0
	for _, part := range parts {
		start, end := part[2], part[3]
		if strings.HasPrefix(text[start+1:], lead) {
			spans = append(spans, span.style.Text(text[taken:start]), toType.Text(text[start:end]))
			taken = end
		}
	}
	return append(spans, span.style.Text(text[taken:]))
}

// withOwnCommands is advice for the commands of nacre's that an aside names.
func withOwnCommands(spans []Span) (marked []Span) {
	for _, span := range spans {
		if span.style == Dim {
			marked = append(marked, advice(span, "nacre ")...)
		} else {
			marked = append(marked, span)
		}
	}
	return marked
}

// hint writes what advice returned. One that marks no command may be a command as a whole, which a line break
// of ours would split when it is pasted, so the terminal is left to wrap that.
func (o *Output) hint(spans []Span) {
	label := []Span{Dim.Text("hint:"), Plain.Text(" ")}
	if len(spans) == 1 {
		o.Line(append(label, spans...)...)
	} else {
		o.Paragraph(append(label, spans...)...)
	}
}
