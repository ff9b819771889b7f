package propose

import (
	"strings"

	"nacre/internal/base/fence"
	"nacre/internal/llm"
)

// block is fenced code.
type block struct {
	fence.Fence
	lines  []string
	closed bool
	lead   string // the last line of prose before it
}

// splitBlocks separates a reply into its fenced blocks and the prose around them.
func splitBlocks(reply string) (blocks []block, prose string) {
	var (
		outside strings.Builder
		lead    string
	)
	for line := range fence.Lines(strings.ReplaceAll(reply, "\r\n", "\n")) {
		last := len(blocks) - 1
		switch line.Kind {
		case fence.Opening:
			blocks = append(blocks, block{Fence: line.Fence, lead: lead})
			lead = ""
		case fence.Code:
			blocks[last].lines = append(blocks[last].lines, line.Code)
		case fence.Closing:
			blocks[last].closed = true
		default:
			// If a stray end of reasoning is still here, what came before it may be only a draft.
			if llm.EndsReasoning(codeSpan().ReplaceAllString(line.Text, "")) {
				blocks = nil
			}
			outside.WriteString(line.Text)
			if strings.Trim(line.Text, " \t\n>") != "" {
				lead = strings.TrimSuffix(line.Text, "\n")
			}
		}
	}
	return blocks, strings.TrimSpace(outside.String())
}
