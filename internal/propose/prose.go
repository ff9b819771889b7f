package propose

import (
	"strings"

	"nacre/internal/agent"
	"nacre/internal/markdown"
	"nacre/internal/message"
)

// proseOnly is a Listener that keeps blocks of commands from another, since the gate will show
// them exactly. It holds back a line only while the line could still be a fence.
type proseOnly struct {
	agent.Listener
	line     string // the part of the current line that has not been passed on
	passing  bool   // the current line is known to be prose
	inside   *markdown.Fence
	gap      bool // a blank line is owed before more text
	withheld strings.Builder
}

func (p *proseOnly) Part(part message.Part) error {
	if part.Kind != message.TextPart {
		return p.Listener.Part(part)
	}
	var visible strings.Builder
	for piece := range strings.Lines(part.Text) {
		visible.WriteString(p.filter(piece))
	}
	return p.show(visible.String())
}

// finish passes on an unfinished last line. If the blocks are not going to the gate after all, it
// passes them on too.
func (p *proseOnly) finish(withBlocks bool) error {
	rest := p.filter("\n")
	if withBlocks {
		rest += p.withheld.String()
	}
	return p.show(rest)
}

func (p *proseOnly) show(text string) error {
	if text == "" {
		return nil
	}
	return p.Listener.Part(message.Text(text))
}

// filter takes a piece of one line and returns what can be shown now.
func (p *proseOnly) filter(piece string) string {
	complete := strings.HasSuffix(piece, "\n")
	if p.passing {
		p.passing = !complete
		return piece
	}
	p.line += piece
	start := strings.TrimSpace(p.line)
	if !complete && (markdown.MayOpenFence(start) || p.hiding()) {
		return ""
	}
	line := p.line
	p.line, p.passing = "", !complete

	hidden := p.hiding()
	if opening, opens := markdown.OpenFence(line); p.inside == nil && opens {
		p.inside = &opening
		hidden = p.hiding()
	} else if p.inside != nil && p.inside.ClosedBy(line) {
		p.inside = nil
	}
	switch {
	case hidden:
		p.withheld.WriteString(line)
		return ""
	case start == "":
		p.gap = true
		return ""
	case p.gap:
		p.gap = false
		return "\n" + line
	}
	return line
}

func (p *proseOnly) hiding() bool { return p.inside != nil && p.inside.HoldsShell() }
