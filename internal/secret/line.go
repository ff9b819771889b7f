package secret

import (
	"iter"
	"strings"
)

// line is a line of a text, without its break.
type line struct {
	extent
	content int  // the position after its indentation, a list's dash, and the marks of a diff or a plan
	isItem  bool // it has a list's dash
}

func (l line) column() int   { return l.content - l.start }
func (l line) isEmpty() bool { return l.content == l.end }

func lineOf(text string, whole extent) line {
	text = strings.TrimSuffix(text[:whole.end], "\r")
	l := line{extent: extent{whole.start, len(text)}, content: whole.start}
	for {
		l.content = blank.skip(text, l.content)
		isMark := oneOf(byteAt(text, l.content), "-+~") && blank.at(text, l.content+1)
		if !isMark {
			return l
		}
		l.isItem = l.isItem || text[l.content] == '-'
		l.content++
	}
}

// lineAt returns the line that has that position. It keeps the last, which may be very long.
func (s *scanner) lineAt(at int) line {
	if at < s.line.start || at > s.line.end || s.line.end == 0 {
		s.line = lineOf(s.text, extent{strings.LastIndexByte(s.text[:at], '\n') + 1, lineEnd(s.text, at)})
	}
	return s.line
}

func lineEnd(text string, from int) int {
	if length := strings.IndexByte(text[from:], '\n'); length >= 0 {
		return from + length
	}
	return len(text)
}

// linesAfter yields the lines that follow l and begin within reach bytes of it.
func linesAfter(text string, l line, reach int) iter.Seq[line] {
	return func(yield func(line) bool) {
		for end := lineEnd(text, l.end); end+1 < len(text) && end-l.end < reach; {
			start := end + 1
			end = lineEnd(text, start)
			if !yield(lineOf(text, extent{start, end})) {
				return
			}
		}
	}
}

// linesBefore yields, backward, the lines that precede l and end within reach bytes of it.
func linesBefore(text string, l line, reach int) iter.Seq[line] {
	return func(yield func(line) bool) {
		for start := l.start; start > 0 && l.start-start < reach; {
			end := start - 1
			start = strings.LastIndexByte(text[:end], '\n') + 1
			if !yield(lineOf(text, extent{start, end})) {
				return
			}
		}
	}
}

// nextFilled returns the first of the two lines after l that is not empty.
func nextFilled(text string, l line) (line, bool) {
	for next := range linesAfter(text, l, len("\r\n\r\n")) {
		if !next.isEmpty() {
			return next, true
		}
	}
	return line{}, false
}

// trimmed returns e without the blanks at its ends.
func (e extent) trimmed(text string) extent {
	start := blank.skip(text[:e.end], e.start)
	return extent{start, max(start, blank.skipBack(text, e.end))}
}

// unquoted returns e without a pair of quotes, or of the marks of Markdown's code or emphasis.
func (e extent) unquoted(text string) extent {
	for e.end-e.start >= 2 && text[e.start] == text[e.end-1] && oneOf(text[e.start], "\"'`*") {
		e.start++
		e.end--
	}
	return e
}
