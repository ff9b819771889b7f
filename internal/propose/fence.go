package propose

import (
	"slices"
	"strings"
)

// fence is the line that opens a block of code in Markdown.
type fence struct {
	indent   int
	marks    string // three or more backticks or tildes
	language string
}

// shellLanguages are the labels of a block that holds something to run.
var shellLanguages = []string{"", "sh", "bash", "zsh", "fish", "ksh", "dash", "shell", "shellscript", "shell-script",
	"console", "shell-session", "shellsession", "sh-session", "terminal", "powershell", "pwsh", "ps1", "ps", "cmd"}

func (f fence) holdsShell() bool { return slices.Contains(shellLanguages, f.language) }

// opensFence allows any indentation, since models nest blocks in lists.
func opensFence(line string) (fence, bool) {
	text := strings.TrimLeft(line, " \t")
	marks := leadingMarks(text)
	info := text[len(marks):]
	if len(marks) < 3 || strings.Contains(info, "`") {
		return fence{}, false
	}
	language, _, _ := strings.Cut(strings.TrimSpace(info), " ")
	return fence{indent: len(line) - len(text), marks: marks, language: strings.ToLower(language)}, true
}

// closedBy needs at least as many marks as opened the block, so a longer fence can hold a shorter.
func (f fence) closedBy(line string) bool {
	text := strings.TrimSpace(line)
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	return text == leadingMarks(text) && strings.HasPrefix(text, f.marks) && indent < f.indent+4
}

func leadingMarks(text string) string {
	if text == "" || (text[0] != '`' && text[0] != '~') {
		return ""
	}
	return text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
}

// block is fenced code.
type block struct {
	fence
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
		switch opening, opens := opensFence(line); {
		case open != nil && open.closedBy(line):
			open.closed, open = true, nil
		case open != nil:
			indent := len(line) - len(strings.TrimLeft(line, " \t"))
			open.lines = append(open.lines, line[min(indent, open.indent):])
		case opens:
			blocks = append(blocks, block{fence: opening, lead: lead})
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
