package propose

import (
	"strings"

	"nacre/internal/agent"
	"nacre/internal/base/fence"
	"nacre/internal/message"
)

// proseOnly is a Listener that keeps blocks of commands from another, since the gate will show
// them exactly. It holds back a line of prose only while the line could still be a fence.
type proseOnly struct {
	agent.Listener
	scanner  fence.Scanner
	pending  string // what has been neither passed on nor withheld
	passing  bool   // the current line is known to be prose
	gap      bool   // a blank line is owed before more text
	withheld strings.Builder
}

func (p *proseOnly) Part(part message.Part) error {
	if part.Kind != message.TextPart {
		return p.Listener.Part(part)
	}
	p.pending += part.Text
	return p.show(p.filter(true))
}

// finish passes on an unfinished last line. If the blocks are not going to the gate after all, it
// passes them on too.
func (p *proseOnly) finish(withBlocks bool) error {
	p.pending += "\n"
	rest := p.filter(false)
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

// filter uses up as much of the pending text as can be decided, and returns what is to be shown.
func (p *proseOnly) filter(more bool) string {
	var visible strings.Builder
	for p.pending != "" {
		line := p.nextLine(more)
		if line.Kind == fence.Undecided {
			break
		}
		p.pending = p.pending[len(line.Text):]
		switch {
		case line.Kind != fence.Prose && line.Fence.HoldsShell():
			p.withheld.WriteString(line.Text)
		case !p.passing && strings.TrimSpace(line.Text) == "":
			p.gap = true
		case p.gap:
			p.gap = false
			visible.WriteString("\n" + line.Text)
		default:
			visible.WriteString(line.Text)
		}
		p.passing = !strings.HasSuffix(line.Text, "\n")
	}
	return visible.String()
}

// nextLine returns the next line, or as much as has arrived of one that can only be prose.
func (p *proseOnly) nextLine(more bool) fence.Line {
	start, _, ended := strings.Cut(p.pending, "\n")
	switch {
	case p.passing && ended:
		return fence.Line{Kind: fence.Prose, Text: start + "\n"}
	case p.passing, !ended && !p.scanner.Inside() && strings.TrimSpace(start) != "" && !fence.MayOpen(start):
		return fence.Line{Kind: fence.Prose, Text: start}
	}
	return p.scanner.Next(p.pending, more)
}
