// Package fence finds the fenced code in Markdown, whole or while it arrives.
//
// It follows CommonMark as far as models do. A fence may have any indentation, and its code may have
// less. And in a block of shell source, a fence inside a here-document is part of the command.
package fence

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Fence is the opening line of a block of code, with what is needed to read the lines after it.
// A copy is a snapshot.
type Fence struct {
	Language string // in lower case

	marks    string // three or more backticks or tildes
	quotes   int    // how many quotations it is in
	indent   string // white space as wide as what came before it, inside those quotations
	depth    int    // how much of the indent the code has too
	begun    bool   // the code has had a line that is not blank
	document document
}

const (
	fewestMarks = 3
	// codeIndent is how much further in than its fence a line of marks is code.
	codeIndent = 4
	// lookahead is as much text as any decision reads.
	lookahead = 32 << 10
)

// Open reports whether line opens a block, perhaps after the markers of quotations and list items.
func Open(line string) (Fence, bool) {
	text := withoutMarkers(line)
	marks := leadingMarks(text)
	info := text[len(marks):]
	if len(marks) < fewestMarks || strings.Contains(info, "`") {
		return Fence{}, false
	}
	margin := line[:len(line)-len(text)]
	language, _, _ := strings.Cut(strings.TrimSpace(info), " ")
	f := Fence{Language: strings.ToLower(language), marks: marks, quotes: strings.Count(margin, ">")}
	if f.quotes > 0 {
		margin = strings.TrimPrefix(margin[strings.LastIndexByte(margin, '>')+1:], " ")
	}
	f.indent = strings.Map(blankOut, margin)
	f.depth = len(f.indent)
	return f, true
}

// Marks returns the backticks or tildes that opened the block, and that would close it.
func (f *Fence) Marks() string { return f.marks }

func blankOut(c rune) rune {
	if c == '\t' {
		return c
	}
	return ' '
}

// withoutMarkers returns line from the end of its indentation, quotation marks and list markers.
func withoutMarkers(line string) string {
	for {
		line = strings.TrimLeft(line, " \t>")
		length := markerLength(line)
		if length == 0 || length == len(line) || (line[length] != ' ' && line[length] != '\t') {
			return line
		}
		line = line[length:]
	}
}

// markerLength returns the length of the bullet, number or task box that text begins with, or 0.
func markerLength(text string) int {
	for _, marker := range [...]string{"-", "*", "+", "•", "[ ]", "[x]", "[X]"} {
		if strings.HasPrefix(text, marker) {
			return len(marker)
		}
	}
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	if digits > 0 && digits < len(text) && (text[digits] == '.' || text[digits] == ')') {
		return digits + 1
	}
	return 0
}

// MayOpen reports whether a line that begins with start could turn out to open a block.
func MayOpen(start string) bool {
	text := withoutMarkers(start)
	mayBeMarker := strings.Trim(text, "-*+•[ ]xX0123456789.)") == "" || !utf8.FullRuneInString(text)
	return mayBeMarker || text == leadingMarks(text) || Begins(text)
}

// Begins reports whether text begins with enough marks for a fence.
func Begins(text string) bool { return len(leadingMarks(text)) >= fewestMarks }

func leadingMarks(text string) string {
	if text == "" || (text[0] != '`' && text[0] != '~') {
		return ""
	}
	return text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
}

// Kind is what a line is to the blocks of a document.
type Kind int

// The kinds of line.
const (
	Undecided Kind = iota // it depends on text that has yet to arrive
	Prose                 // in no block
	Opening
	Code
	Closing
)

// Classify says what the first line of text is, given that the block was open before it. The line is
// Prose if the block has ended with its quotation. For Code, margin is how much of the line is not
// code, and the caller must give the rest to Took once it is whole. more says that text may grow.
func (f *Fence) Classify(text string, more bool) (kind Kind, margin int) {
	if len(text) >= lookahead {
		text = text[:lookahead]
		more = false
	}
	line, after, ended := strings.Cut(text, "\n")
	if more && !ended && strings.Trim(line, " \t\r>`~") == "" {
		return Undecided, 0
	}
	inner := line
	for range f.quotes {
		rest, quoted := strings.CutPrefix(strings.TrimLeft(inner, " \t"), ">")
		if !quoted {
			return Prose, 0
		}
		inner = strings.TrimPrefix(rest, " ")
	}
	if f.closedBy(inner) {
		kind = f.document.claim(after, more)
		if kind != Code {
			return kind, 0
		}
	}
	return Code, len(line) - len(f.unindent(inner))
}

// Took tells the fence a whole line of its code.
func (f *Fence) Took(code string) {
	if f.HoldsShell() {
		f.document.follow(code, f.Language != "")
	}
}

// closedBy needs at least as many marks as opened the block, so a longer fence can hold a shorter.
func (f *Fence) closedBy(line string) bool {
	text := strings.TrimSpace(line)
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	return strings.HasPrefix(text, f.marks) && text == leadingMarks(text) && indent < len(f.indent)+codeIndent
}

// unindent removes the fence's own indentation from the next line inside it. If the first line has
// less, no more than that is removed, so that code keeps its shape.
func (f *Fence) unindent(line string) string {
	shared := 0
	for shared < min(f.depth, len(line)) && line[shared] == f.indent[shared] {
		shared++
	}
	if !f.begun && strings.TrimSpace(line) != "" {
		f.depth = shared
		f.begun = true
	}
	return line[shared:]
}

var shellLanguages = []string{
	"", "sh", "bash", "zsh", "fish", "ksh", "dash", "shell", "shellscript", "shell-script", "console",
	"shell-session", "shellsession", "sh-session", "terminal", "powershell", "pwsh", "ps1", "ps", "cmd",
}

// HoldsShell reports whether the fence is labelled as something to run in a shell, or not at all.
func (f *Fence) HoldsShell() bool { return slices.Contains(shellLanguages, f.Language) }
