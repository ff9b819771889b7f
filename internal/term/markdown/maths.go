package markdown

import (
	"strings"

	"nacre/internal/term"
	"nacre/internal/term/markdown/latex"
)

// How far to look for the end of a formula.
const (
	longestInline  = 400
	longestDisplay = 4000
)

func (r *Renderer) dollar(text string, beyond horizon) (used int) {
	line := lineView(text, longestInline, beyond)
	switch marks := runLength(line.text); {
	case marks == len(line.text) && line.growing():
		return 0
	case marks == 2:
		if used, isMaths := r.display(text, "$$", "$$", beyond); isMaths {
			return used
		}
		fallthrough
	case marks > 2:
		return r.literal(text[:marks])
	}
	length, known := dollarFormula(line)
	switch {
	case !known:
		return 0
	case length == 0 || endsWord(r.inline.previous, text[:length]):
		return r.literal("$")
	}
	r.inlineFormula(text[:length], text[1:length-1])
	return length
}

// backslashMaths handles \(, \[ and \begin. If it returns 0 and true, it cannot tell yet.
func (r *Renderer) backslashMaths(text string, beyond horizon) (used int, isMaths bool) {
	const begin = `\begin{`
	line := lineView(text, longestInline, beyond)
	switch {
	case strings.HasPrefix(text, `\[`):
		return r.display(text, `\[`, `\]`, beyond)
	case strings.HasPrefix(text, `\(`):
		end := strings.Index(line.text, `\)`)
		if end > 0 && isPattern(r.inline.previous, text[2:end]) {
			return r.literal(text[:end+2]), true
		}
		if end > 0 {
			r.inlineFormula(text[:end+2], text[2:end])
			return end + 2, true
		}
		if line.beyond == guessed {
			return r.hold(text), true
		}
		return 0, line.growing()
	case !strings.HasPrefix(text, begin):
		return 0, line.growing() && strings.HasPrefix(begin, text)
	}
	name, _, named := strings.Cut(line.text[len(begin):], "}")
	if !named || !latex.IsEnvironment(name) {
		return 0, !named && line.growing()
	}
	return r.display(text, "", `\end{`+name+"}", beyond)
}

// hold is the draft of a formula that is still open.
func (r *Renderer) hold(text string) (used int) {
	r.flow.words(term.Dim, "…")
	return len(text)
}

func opensDisplay(content string) bool {
	return strings.HasPrefix(content, "$$") || strings.HasPrefix(content, `\[`) || strings.HasPrefix(content, `\begin{`)
}

const mathFence = "```math\n"

// fencedFormula returns what is in the block labelled math that text begins with, if it does. known is
// false while that block may yet be closed.
func fencedFormula(text string, beyond horizon) (source string, known bool) {
	rest, fenced := strings.CutPrefix(text[:min(len(text), longestDisplay)], mathFence)
	if !fenced {
		return "", true
	}
	source, _, closed := strings.Cut(rest, "```")
	if !closed {
		return "", len(text) >= longestDisplay || beyond == theEnd
	}
	return source, true
}

// converts reports whether display would draw source as mathematics.
func (r *Renderer) converts(source string) bool {
	_, converted := latex.Display(r.withoutMargins("\n" + source))
	return converted && !strings.Contains(source, "`")
}

func (r *Renderer) inlineFormula(whole, source string) {
	if converted, ok := latex.Inline(source); ok {
		whole = converted
	}
	r.inline.recent.skipNext()
	r.literal(whole)
}

// display handles a formula between open and end, which are part of it if open is empty. Only one
// that begins a line or ends one can span lines. If it returns 0 and true, it cannot tell yet.
func (r *Renderer) display(text, open, end string, beyond horizon) (used int, isMaths bool) {
	ahead := text[:min(len(text), longestDisplay)]
	source, _, closed := strings.Cut(ahead[len(open):], end)
	firstLine, _, spansLines := strings.Cut(source, "\n")
	ownLine := r.inline.previous == 0 && !r.inline.inCell
	mayWrap := ownLine || strings.TrimSpace(firstLine) == "" || strings.Contains(firstLine, `\begin`) || open == ""
	switch {
	case spansLines && !mayWrap, strings.Contains(source, "`"), open == "$$" && !ownLine && isProse(firstLine):
		return 0, false
	case !closed && len(text) < longestDisplay && beyond == guessed:
		return r.hold(text), true
	case !closed:
		return 0, len(text) < longestDisplay && beyond == moreToCome
	case open == "$$" && !ownLine && len(text) == len(source)+2*len(open) && beyond == moreToCome:
		return 0, true
	case open == "$$" && !ownLine && !spansLines && isShellOrPrice(source, text[len(source)+2*len(open):]):
		return 0, false
	case open == `\[` && promptEscape().MatchString(source):
		return r.literal(text[:len(open)+len(source)+len(end)]), true
	case open == `\[` && !strings.ContainsAny(source, "\\^_=+<>\n") && source == strings.TrimSpace(source):
		return 0, false // escaped brackets, as in \[1\]
	}
	used = len(open) + len(source) + len(end)
	if open == "" {
		source += end
	}
	source = r.withoutMargins(source)
	r.inline.recent.skipNext()

	rows, converted := latex.Display(source)
	fits := converted && !r.inline.inCell
	for _, row := range rows {
		fits = fits && term.Width(term.Plain.Text(row))+displayIndent <= r.flow.room()
	}
	switch {
	case !converted:
		for i, line := range strings.Split(r.withoutMargins(text[:used]), "\n") {
			if i > 0 {
				r.flow.endLine()
			}
			r.literal(line)
		}
	case fits && (len(rows) > 1 || ownLine):
		for _, row := range rows {
			r.flow.freshLine()
			r.flow.verbatim(r.inline.style(), strings.Repeat(" ", displayIndent)+row)
		}
	default:
		r.inlineFormula(text[:used], source)
	}
	return used, true
}

const displayIndent = 2

// withoutMargins removes the marks of the open containers from each line of source but the first.
func (r *Renderer) withoutMargins(source string) string {
	lines := strings.Split(source, "\n")
	for i, line := range lines[1:] {
		lines[i+1] = line[continueContainers(r.containers, view{text: line}).length:]
	}
	return strings.Join(lines, "\n")
}
