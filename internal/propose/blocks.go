package propose

import (
	"strings"

	"nacre/internal/markdown"
)

// block is fenced code.
type block struct {
	markdown.Fence
	lines  []string
	closed bool
	lead   string // the last line of prose before it
}

// splitBlocks separates a reply into its fenced blocks and the prose around them.
func splitBlocks(reply string) (blocks []block, prose string) {
	var (
		open    *block
		outside []string
		lead    string
	)
	for line := range strings.SplitSeq(strings.ReplaceAll(reply, "\r\n", "\n"), "\n") {
		switch opening, opens := markdown.OpenFence(line); {
		case open != nil && open.ClosedBy(line):
			open.closed, open = true, nil
		case open != nil:
			open.lines = append(open.lines, open.Unindent(line))
		case opens:
			blocks = append(blocks, block{Fence: opening, lead: lead})
			open, lead = &blocks[len(blocks)-1], ""
		default:
			// If a stray end of reasoning is still here, what came before it may be only a draft.
			if strings.Contains(codeSpan().ReplaceAllString(line, ""), "</think>") {
				blocks = nil
			}
			if outside = append(outside, line); strings.TrimSpace(line) != "" {
				lead = line
			}
		}
	}
	return blocks, strings.TrimSpace(strings.Join(outside, "\n"))
}
