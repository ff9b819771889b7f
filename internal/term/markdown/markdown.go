// Package markdown draws Markdown on a terminal while it is still arriving.
//
// Text is settled once nothing that may follow could change how it looks, and each decision looks
// only a bounded way ahead. So what is settled does not depend on where the text was cut into
// pieces, is never drawn again, and costs time in proportion to its length. What is not yet settled
// is shown as a draft, as far as the end of the current line.
//
// It follows CommonMark and GitHub's tables as far as that allows, and as models write them: a line
// break is kept, and emphasis, code spans and links end with their line.
package markdown

import (
	"strings"
	"unicode/utf8"

	"nacre/internal/base/amount"
	"nacre/internal/base/fence"
	"nacre/internal/base/safetext"
	"nacre/internal/term"
	"nacre/internal/term/markdown/highlight"
)

// Options says how to draw.
type Options struct {
	// Base lies under all other styles.
	Base term.Style
	// Unstyled keeps the marks of headings and inline code, for a terminal that shows no styles.
	Unstyled bool
	// NumberCode labels each block of code with its place in CodeBlocks, counting from 1.
	NumberCode bool
	// CodeBefore is added to those numbers, for a document that continues another.
	CodeBefore int
}

// Renderer draws one document. It is a value, which a draft is made by copying: so its slices are
// never changed in place.
type Renderer struct {
	Options
	pending string // what has arrived and is not settled
	phase   phase

	begun, gapOwed, inParagraph bool

	containers []container
	inline     inline
	flow       flow
	table      table

	fence     fence.Fence
	codeLine  string // the start of the line of fenced code in hand
	inFence   bool
	codeWidth int // of its widest line so far
	lexer     highlight.Lexer
	codeCount int
	collected *[]CodeBlock // set only by CodeBlocks
}

// phase is where the next text falls in its line.
type phase int

const (
	atLineStart phase = iota
	inProse
	inCode
)

// horizon is what lies beyond the text that has arrived.
type horizon int

const (
	moreToCome horizon = iota
	guessed            // for a draft: nothing more, except that what is open will be closed
	theEnd
)

// New returns a Renderer at the start of a line.
func New(options Options) *Renderer { return &Renderer{Options: options} }

// Write takes the next piece of the document, for a terminal that is now that wide. The draft
// replaces the last one, and fits on the line that settled ends on.
func (r *Renderer) Write(text string, width int) (settled []term.Span, draft term.Draft) {
	r.pending += text
	settled = r.run(moreToCome, width)
	return settled, r.draft(width)
}

// Close settles the rest, and ends the last line.
func (r *Renderer) Close(width int) []term.Span { return r.run(theEnd, width) }

// Interrupt tells the Renderer that something else has been written, and has ended the line.
func (r *Renderer) Interrupt() { r.flow.restart() }

// CodeCount returns the number of the last block of code so far.
func (r *Renderer) CodeCount() int { return r.CodeBefore + r.codeCount }

func (r *Renderer) run(beyond horizon, width int) []term.Span {
	r.flow.out = &page{}
	r.flow.width = max(width, 2)
	r.flow.measure = min(r.flow.width, term.Measure)
	text, cut := r.pending, 0
	if beyond != theEnd {
		cut = incompleteRune(text)
	}
	text = text[:len(text)-cut]
	for text != "" {
		used, progressed := r.step(text, beyond)
		text = text[used:]
		if !progressed || (beyond == guessed && r.flow.out.lines > 0) {
			break
		}
	}
	r.pending = r.pending[len(r.pending)-cut-len(text):]
	switch beyond {
	case guessed:
		r.flow.place()
	case theEnd:
		r.endTable()
		if r.phase != atLineStart {
			r.endLine()
		}
		r.endFence()
	}
	return r.flow.out.finish()
}

func (r *Renderer) step(text string, beyond horizon) (used int, progressed bool) {
	switch {
	case r.phase == atLineStart:
		return r.startLine(text, beyond)
	case text[0] == '\n':
		r.endLine()
		return 1, true
	case r.phase == inCode:
		used = r.code(text, beyond)
	default:
		used = r.prose(text, beyond)
	}
	return used, used > 0
}

func (r *Renderer) endLine() {
	if r.inFence {
		r.codeWidth = max(r.codeWidth, r.flow.column)
	}
	r.flow.endLine()
	r.lexer.EndLine()
	r.collect("\n")
	if r.inFence {
		r.fence.Took(r.codeLine)
		r.codeLine = ""
	}
	r.phase = atLineStart
}

func (r *Renderer) draft(width int) term.Draft {
	var spans []term.Span
	if rows := len(r.table.rows); rows > 0 {
		spans = []term.Span{term.Dim.Text("… a table, " + amount.Of(rows-1, "row") + " so far")}
	} else {
		trial := *r
		spans = trial.run(guessed, width)
	}
	for i, span := range spans {
		if end := strings.IndexAny(span.String(), "\n\t"); end >= 0 {
			spans = append(spans[:i], span.Style().Text(span.String()[:end]))
			break
		}
	}
	spans = term.Clip(spans, max(width-r.flow.column, 0), "")
	return term.Draft{Spans: spans, Column: r.flow.column, FillsLine: r.flow.column+term.Width(spans...) == width}
}

// incompleteRune returns the length of a character that text ends in the middle of.
func incompleteRune(text string) int {
	for n := 1; n < utf8.UTFMax && n <= len(text); n++ {
		if tail := text[len(text)-n:]; utf8.RuneStart(tail[0]) {
			if utf8.FullRuneInString(tail) {
				break
			}
			return n
		}
	}
	return 0
}

// view is the part of the text that a decision may look at.
type view struct {
	text   string
	beyond horizon // theEnd if the line ends here
	capped bool    // the line goes on, further than the decision may look
}

// lineView returns up to limit bytes of the first line of text.
func lineView(text string, limit int, beyond horizon) view {
	ahead := text[:min(len(text), limit)]
	if end := strings.IndexByte(ahead, '\n'); end >= 0 {
		return view{text: ahead[:end], beyond: theEnd}
	}
	if len(text) >= limit {
		return view{text: ahead, beyond: theEnd, capped: true}
	}
	return view{text: ahead, beyond: beyond}
}

func (v view) growing() bool { return v.beyond == moreToCome }

func (v view) wholeLine() bool { return !v.growing() && !v.capped }

// afterLine returns the length of the view's line with its end, within text.
func (v view) afterLine(text string) int { return min(len(v.text)+1, len(text)) }

// runLength returns how many times text repeats its first byte.
func runLength(text string) int { return len(text) - len(strings.TrimLeft(text, text[:1])) }

func inert(text string) string { return safetext.Prose(text).String() }
