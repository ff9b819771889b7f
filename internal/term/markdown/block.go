package markdown

import (
	"strings"

	"nacre/internal/base/fence"
	"nacre/internal/base/lazy"
	"nacre/internal/term"
	"nacre/internal/term/markdown/highlight"
)

const (
	// longestLine is as far as any decision looks along one line.
	longestLine = 16 << 10
	// glance is how much of a line's own text is seen before deciding what kind of line it is.
	glance = 32
	// markers are the characters that can come before a line's own text, or make up the whole of it.
	markers = " \t\r>-+*_=#.)0123456789"
)

// startLine decides what kind of line text begins with, and uses up its markers.
func (r *Renderer) startLine(text string, beyond horizon) (used int, progressed bool) {
	if r.inFence {
		return r.startCodeLine(text, beyond)
	}
	line := lineView(text, longestLine, beyond)
	if r.table.rows != nil {
		return r.continueTable(text, line)
	}
	if strings.Trim(line.text, " \t\r>") != "" {
		r.payGap() // at once, so that the draft has its line
	}
	enough := len(line.text) - len(strings.TrimLeft(line.text, markers)) + glance
	head := lineView(text, min(enough, longestLine), beyond)
	if head.growing() {
		return 0, false
	}

	margin := readMargin(r.containers, head)
	content := head.text[margin.length:]
	if strings.TrimSpace(content) == "" && head.wholeLine() && !margin.opensItem {
		r.containers = margin.containers
		r.gapOwed = r.begun
		r.inParagraph = false
		return head.afterLine(text), true
	}
	lead := lineView(text[margin.length:], longestLine, beyond)
	if fence.Begins(content) && lead.growing() {
		return 0, false
	}
	header, known := opensTable(text, margin, content, beyond)
	formula, settled := fencedFormula(text[margin.length:], beyond)
	if !known || !settled {
		return 0, false
	}

	continues := r.inParagraph
	r.containers = margin.containers
	r.begun = true
	r.inParagraph = false
	r.flow.begin(margin.lead(), hangOf(r.containers))
	opening, fenced := fence.Open(text[:margin.length+len(lead.text)])
	switch level := headingLevel(content); {
	case formula != "" && r.converts(formula):
		r.beginProse(inline{base: r.Base})
		used, _ := r.display(text[margin.length:], strings.TrimSpace(mathFence), "```", beyond)
		return margin.length + used, true
	case fenced && fence.Begins(content) && lead.wholeLine():
		r.beginFence(opening, margin)
	case header.rows != nil:
		r.table = header
		return header.length, true
	case head.wholeLine() && len(r.containers) > 0 && alert().MatchString(content):
		r.flow.row(r.Base.With(term.Caution).With(term.Bold).Text(strings.Trim(content, "[!] \t\r")))
	case head.wholeLine() && isRule(content):
		r.drawRule(content[0])
	case level > 0 && margin.indent < codeIndent:
		return margin.length + r.beginHeading(level), true
	case margin.indent >= codeIndent && !continues && !margin.opensItem && !opensDisplay(content):
		r.phase = inCode
		r.lexer = highlight.Lexer{}
		r.flow.verbatim(r.Base, strings.Repeat(" ", margin.indent))
		return margin.length, true
	default:
		indent := term.Gap(margin.indent)
		r.flow.begin(append(margin.lead(), indent), append(hangOf(r.containers), indent))
		r.beginProse(inline{base: r.Base})
		r.inParagraph = true
		return margin.length, true
	}
	return margin.length + lead.afterLine(text[margin.length:]), true
}

func (r *Renderer) beginProse(state inline) {
	r.phase = inProse
	r.inline = state
}

// alert is the first line of a quotation that GitHub sets off.
var alert = lazy.Regexp(`^\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]\s*$`)

// codeIndent makes a line code, if it does not continue a paragraph.
const codeIndent = 4

// payGap draws the blank line that is owed. Owing it keeps blank lines from the end, and from doubling.
func (r *Renderer) payGap() {
	if !r.gapOwed {
		return
	}
	last := 0
	for i, c := range r.containers {
		if c.quote {
			last = i + 1
		}
	}
	r.flow.begin(hangOf(r.containers[:last]), nil)
	r.flow.newLine()
	r.gapOwed = false
}

func headingLevel(content string) int {
	const deepest = 6
	rest := strings.TrimLeft(content, "#")
	if level := len(content) - len(rest); level <= deepest && (rest == "" || rest[0] == ' ' || rest[0] == '\t') {
		return level
	}
	return 0
}

func (r *Renderer) beginHeading(level int) (used int) {
	style := term.Bold
	switch level {
	case 1:
		style = term.Model.With(term.Underline)
	case 2, 3:
		style = term.Model
	}
	r.beginProse(inline{base: r.Base.With(style), heading: true})
	if r.Unstyled {
		r.flow.words(term.Plain, strings.Repeat("#", level))
	}
	return level
}

// isRule also accepts the line of equals signs that underlines a heading.
func isRule(content string) bool {
	marks := strings.Join(strings.Fields(content), "")
	return len(marks) >= 3 && strings.ContainsAny(marks[:1], "-*_=") && strings.Trim(marks, marks[:1]) == ""
}

func (r *Renderer) drawRule(mark byte) {
	stroke := "─"
	if mark == '=' {
		stroke = "═"
	}
	r.flow.row(term.Dim.Text(strings.Repeat(stroke, min(r.flow.room(), term.Measure))))
}
