package markdown

import (
	"cmp"
	"strconv"
	"strings"

	"nacre/internal/base/fence"
	"nacre/internal/term"
	"nacre/internal/term/markdown/highlight"
)

// CodeBlock is fenced code, exactly as it was written apart from the indentation of its fence.
type CodeBlock struct {
	fence.Fence
	Code   string
	Closed bool // false if the text ends inside it

	gathered []byte
}

// CodeBlocks returns the fenced code in text, as a Renderer numbers it.
func CodeBlocks(text string) []CodeBlock {
	var blocks []CodeBlock
	r := Renderer{pending: strings.ReplaceAll(text, "\r\n", "\n"), collected: &blocks}
	r.Close(80)
	for i := range blocks {
		blocks[i].Code = strings.TrimSuffix(string(blocks[i].gathered), "\n")
		blocks[i].gathered = nil
	}
	return blocks
}

func (r *Renderer) collect(code string) {
	if r.collected != nil && r.inFence {
		block := &(*r.collected)[r.codeCount-1]
		block.gathered = append(block.gathered, code...)
	}
}

func (r *Renderer) beginFence(opening fence.Fence, m margin) {
	r.fence = opening
	r.inFence = true
	r.codeWidth = 0
	r.lexer = highlight.For(opening.Language)
	r.codeCount++
	if r.collected != nil {
		*r.collected = append(*r.collected, CodeBlock{Fence: opening})
	}
	if m.opensItem {
		r.flow.newLine()
	}
	label := opening.Language
	if r.NumberCode {
		label = strings.TrimSpace("[" + strconv.Itoa(r.CodeCount()) + "] " + label)
	}
	r.drawFrame(cmp.Or(label, "code"))
}

func (r *Renderer) endFence() {
	if r.inFence {
		r.inFence = false
		r.drawFrame("")
	}
}

// drawFrame draws a rule above or below code, which is itself at the left edge with nothing beside it, so
// that it copies cleanly. The first is drawn before the code arrives, so both are as wide as prose; the
// second grows to reach a longer line.
func (r *Renderer) drawFrame(label string) {
	if label != "" {
		label = "── " + label + " "
	}
	r.flow.begin(nil, nil)
	width := min(max(r.flow.measure, r.codeWidth), r.flow.width)
	heading := term.Clip([]term.Span{term.Dim.Text(label)}, width, "")
	rule := term.Dim.Text(strings.Repeat("─", width-term.Width(heading...)))
	r.flow.row(append(heading, rule)...)
}

// startCodeLine uses up the margin of a line of code, or ends the block.
func (r *Renderer) startCodeLine(text string, beyond horizon) (used int, progressed bool) {
	kind, margin := r.fence.Classify(text, beyond == moreToCome)
	switch kind {
	case fence.Undecided:
		return 0, false
	case fence.Code:
		r.phase = inCode
		return margin, true
	case fence.Closing:
		if r.collected != nil {
			(*r.collected)[r.codeCount-1].Closed = true
		}
		used = lineView(text, len(text)+1, beyond).afterLine(text)
	}
	r.endFence()
	return used, true
}

// code draws tokens up to the end of the line, or as far as they are certain.
func (r *Renderer) code(text string, beyond horizon) (used int) {
	line, _, ended := strings.Cut(text, "\n")
	whole := ended || beyond != moreToCome
	for used < len(line) {
		style, length := r.lexer.Next(line[used:], whole)
		if length == 0 {
			break
		}
		r.flow.verbatim(r.Base.With(style), line[used:used+length])
		used += length
	}
	r.collect(line[:used])
	if r.inFence {
		r.codeLine += line[:min(used, longestLine-len(r.codeLine))]
	}
	return used
}
