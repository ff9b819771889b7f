package markdown

import (
	"cmp"
	"strconv"
	"strings"

	"nacre/internal/markdown/highlight"
	"nacre/internal/term"
)

// CodeBlock is fenced code, exactly as it was written apart from the indentation of its fence.
type CodeBlock struct {
	Fence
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

// frameWidth is the length of the rules above and below code, which is itself at the left edge with
// nothing beside it, so that it copies cleanly.
const frameWidth = 40

func (r *Renderer) beginFence(fence Fence, m margin) {
	r.fence, r.inFence, r.lexer = fence, true, highlight.For(fence.Language)
	if r.codeCount++; r.collected != nil {
		*r.collected = append(*r.collected, CodeBlock{Fence: fence})
	}
	if m.opensItem {
		r.flow.newLine()
	}
	label := fence.Language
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

func (r *Renderer) drawFrame(label string) {
	if label != "" {
		label = "── " + label + " "
	}
	r.flow.begin(nil, nil)
	rule := []term.Span{term.Dim.Text(label), term.Dim.Text(strings.Repeat("─", frameWidth))}
	r.flow.row(term.Clip(rule, min(max(frameWidth, term.Width(rule[0])), r.flow.width), "")...)
}

// startCodeLine stays in the block however little a line is indented, as models' code in lists
// needs, but leaves it along with a quotation.
func (r *Renderer) startCodeLine(text string, line view) (used int, progressed bool) {
	if line.growing() && strings.Trim(line.text, " \t\r>"+r.fence.marks[:1]) == "" {
		return 0, false
	}
	for _, c := range r.containers {
		if !c.quote {
			continue
		}
		rest, quoted := strings.CutPrefix(strings.TrimLeft(line.text[used:], " \t"), ">")
		if !quoted {
			r.endFence()
			return 0, true
		}
		used = len(line.text) - len(strings.TrimPrefix(rest, " "))
	}
	if line.wholeLine() && r.fence.ClosedBy(line.text[used:]) {
		if r.collected != nil {
			(*r.collected)[r.codeCount-1].Closed = true
		}
		r.endFence()
		return line.afterLine(text), true
	}
	r.phase = inCode
	return len(line.text) - len(r.fence.Unindent(line.text[used:])), true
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
	return used
}
