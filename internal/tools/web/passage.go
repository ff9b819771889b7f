package web

import (
	"strings"
	"unicode/utf8"

	"nacre/internal/base/fence"
	"nacre/internal/base/lazy"
)

// passage is the smallest part of a text that an excerpt keeps or leaves out.
type passage struct {
	text    string
	joint   string // what comes between the passage before and this one
	context int    // the passage without which this one is unclear, a heading or a table's head, or -1
	heading bool
}

var headingLine = lazy.Regexp(`^#{1,6} \S`)

// split divides Markdown into passages. Code blocks and tables stay whole up to longestBlock
// characters, and anything else up to piece.
func split(text string, piece, longestBlock int) []passage {
	var passages []passage
	heading := -1
	for _, block := range blocks(text) {
		first, rest, _ := strings.Cut(block, "\n")
		opening, isCode := fence.Open(first)
		marks := opening.Marks()
		table := strings.HasPrefix(first, "|") && strings.HasPrefix(rest, "|")
		structured := isCode || table
		whole := length(block) <= piece || (structured && length(block) <= longestBlock)
		context, joint := heading, "\n\n"
		switch {
		case whole && headingLine().MatchString(block):
			heading = len(passages)
			passages = append(passages, passage{text: block, joint: joint, context: -1, heading: true})
			continue
		case whole:
			passages = append(passages, passage{text: block, joint: joint, context: context})
			continue
		case isCode && length(first)+len(marks) < piece/2:
			code := strings.TrimSuffix(strings.TrimRight(rest, " "), marks)
			for _, part := range pieces(code, piece-length(first)-len(marks)-2) {
				fenced := first + "\n" + strings.TrimRight(part, "\n") + "\n" + marks
				passages = append(passages, passage{text: fenced, joint: joint, context: context})
			}
			continue
		case table:
			rule, rows, _ := strings.Cut(rest, "\n")
			if head := first + "\n" + rule; length(head) <= piece {
				passages = append(passages, passage{text: head, joint: joint, context: context})
				block = rows
				context, joint = len(passages)-1, "\n"
			}
		}
		for _, part := range pieces(block, piece) {
			trimmed := strings.TrimRight(part, " \n")
			passages = append(passages, passage{text: trimmed, joint: joint, context: context})
			joint = part[len(trimmed):]
		}
	}
	return passages
}

// blocks returns the paragraphs, headings and fenced code blocks of text.
func blocks(text string) []string {
	var found []string
	var start, end int
	closeAt := func(at int) {
		if block := strings.Trim(text[start:at], "\n"); strings.TrimSpace(block) != "" {
			found = append(found, block)
		}
		start = at
	}
	for line := range fence.Lines(text) {
		end += len(line.Text)
		switch {
		case line.Kind == fence.Code:
		case line.Kind == fence.Closing:
			closeAt(end)
		case line.Kind == fence.Opening:
			closeAt(end - len(line.Text))
		case strings.TrimSpace(line.Text) == "" || headingLine().MatchString(line.Text):
			closeAt(end - len(line.Text))
			closeAt(end)
		}
	}
	closeAt(end)
	return found
}

// pieces cuts text into parts of at most limit characters: after a line if it can, else after a
// sentence, a clause or a word.
func pieces(text string, limit int) []string {
	var parts []string
	for text != "" {
		part := prefix(text, max(limit, 1))
		if len(part) < len(text) {
			for _, boundary := range []string{"\n", ". ", "。", ", ", "，", " ", ","} {
				if at := strings.LastIndex(part, boundary); at > len(part)/4 {
					part = part[:at+len(boundary)]
					break
				}
			}
		}
		parts = append(parts, part)
		text = text[len(part):]
	}
	return parts
}

// prefix returns the first count characters of text.
func prefix(text string, count int) string {
	for at := range text {
		if count <= 0 {
			return text[:at]
		}
		count--
	}
	return text
}

func length(text string) int { return utf8.RuneCountInString(text) }
