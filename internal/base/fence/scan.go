package fence

import (
	"iter"
	"strings"
)

// Line is one line of a document.
type Line struct {
	Kind Kind
	Text string // as it was written, with its end
	Code string // of a Code line: Text without its margin and its end
	// Fence is that of the block which the line opens, is in or closes.
	Fence Fence
}

// Scanner reads a document a line at a time. The zero value is at the start of one.
type Scanner struct {
	fence  Fence
	inside bool
}

// Inside reports whether a block is open after the lines so far.
func (s *Scanner) Inside() bool { return s.inside }

// Next reads the first line of text. If more says that text may grow, the line may be Undecided,
// and must then be given again.
func (s *Scanner) Next(text string, more bool) Line {
	end := strings.IndexByte(text, '\n') + 1
	if end == 0 && more {
		return Line{}
	}
	if end == 0 {
		end = len(text)
	}
	line := Line{Kind: Prose, Text: text[:end]}
	if s.inside {
		kind, margin := s.fence.Classify(text, more)
		if kind == Undecided {
			return Line{}
		}
		if kind == Code {
			line.Code = strings.TrimSuffix(line.Text[margin:], "\n")
			s.fence.Took(line.Code)
		}
		s.inside = kind == Code
		if kind != Prose {
			line.Kind = kind
			line.Fence = s.fence
			return line
		}
	}
	s.fence, s.inside = Open(line.Text)
	if s.inside {
		line.Kind = Opening
		line.Fence = s.fence
	}
	return line
}

// Lines returns the lines of a whole document.
func Lines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var scanner Scanner
		for rest := text; rest != ""; {
			line := scanner.Next(rest, false)
			if !yield(line) {
				return
			}
			rest = rest[len(line.Text):]
		}
	}
}
