package markdown

import (
	"slices"
	"strings"
)

// Fence is the line that opens a block of code.
type Fence struct {
	Language string // in lower case

	indent string // white space as wide as what came before it
	depth  int    // how much of the indent the code has too
	begun  bool   // the code has had a line that is not blank
	marks  string // three or more backticks or tildes
}

// OpenFence allows any indentation, since models nest blocks in lists.
func OpenFence(line string) (Fence, bool) {
	text := strings.TrimLeft(line, " \t")
	marks := leadingMarks(text)
	info := text[len(marks):]
	if len(marks) < 3 || strings.Contains(info, "`") {
		return Fence{}, false
	}
	language, _, _ := strings.Cut(strings.TrimSpace(info), " ")
	return Fence{marks: marks, Language: strings.ToLower(language)}.after(line[:len(line)-len(text)]), true
}

// after returns the fence as it is after margin, which may hold the markers of list items.
func (f Fence) after(margin string) Fence {
	f.indent = strings.Map(func(c rune) rune {
		if c == '\t' {
			return c
		}
		return ' '
	}, margin)
	f.depth = len(f.indent)
	return f
}

// MayOpenFence reports whether a line that begins with start could turn out to be a fence.
func MayOpenFence(start string) bool {
	start = strings.TrimSpace(start)
	return start == leadingMarks(start) || startsFence(start)
}

func startsFence(text string) bool { return len(leadingMarks(text)) >= 3 }

// ClosedBy needs at least as many marks as opened the block, so a longer fence can hold a shorter.
func (f Fence) ClosedBy(line string) bool {
	text := strings.TrimSpace(line)
	return text == leadingMarks(text) && strings.HasPrefix(text, f.marks) && len(line)-len(strings.TrimLeft(line, " \t")) < len(f.indent)+codeIndent
}

// Unindent removes the fence's own indentation from the next line inside it. If the first line has
// less, no more than that is removed, so that code keeps its shape.
func (f *Fence) Unindent(line string) string {
	shared := 0
	for shared < min(f.depth, len(line)) && line[shared] == f.indent[shared] {
		shared++
	}
	if !f.begun && strings.TrimSpace(line) != "" {
		f.depth, f.begun = shared, true
	}
	return line[shared:]
}

// HoldsShell reports whether the fence is labelled as something to run in a shell, or not at all.
func (f Fence) HoldsShell() bool {
	return slices.Contains([]string{"", "sh", "bash", "zsh", "fish", "ksh", "dash", "shell", "shellscript", "shell-script",
		"console", "shell-session", "shellsession", "sh-session", "terminal", "powershell", "pwsh", "ps1", "ps", "cmd"}, f.Language)
}

func leadingMarks(text string) string {
	if text == "" || (text[0] != '`' && text[0] != '~') {
		return ""
	}
	return text[:runLength(text)]
}

// runLength returns how many times text repeats its first byte.
func runLength(text string) int { return len(text) - len(strings.TrimLeft(text, text[:1])) }
