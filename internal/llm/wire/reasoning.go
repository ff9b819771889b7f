package wire

import (
	"slices"
	"strings"
)

// reasoningSplitter separates the reasoning that a reply begins with from its answer, wherever the
// chunks cut the markers. Once the answer has begun it costs nothing, unless the answer is wrapped.
type reasoningSplitter struct {
	ends      []string // while in reasoning, the markers that end it
	answering bool
	wrapped   bool   // the answer came after one of answerOpeners, so answerClosers are dropped
	held      string // text that may be the start of a marker
}

func (s *reasoningSplitter) write(chunk string) (reasoning, answer string) {
	if s.answering && !s.wrapped {
		return "", chunk
	}
	return s.split(s.held+chunk, true)
}

func (s *reasoningSplitter) flush() (reasoning, answer string) { return s.split(s.held, false) }

// split takes the next text. If more may come, it holds back what cannot be decided yet.
func (s *reasoningSplitter) split(text string, more bool) (reasoning, answer string) {
	s.held = ""
	for text != "" {
		var before, marker string
		switch {
		case s.ends != nil:
			before, marker, text = s.cut(text, s.ends, more)
			reasoning += before
			if marker != "" {
				s.ends = nil
				s.wrapped = slices.Contains(answerOpeners, marker)
			}
		case !s.answering:
			text = s.begin(text, more)
		case s.wrapped:
			before, _, text = s.cut(text, answerClosers, more)
			answer += before
		default:
			return reasoning, text
		}
	}
	return reasoning, answer
}

// begin takes a marker from the start of text, or finds that the answer starts there, and returns the rest.
func (s *reasoningSplitter) begin(text string, more bool) (rest string) {
	start := strings.TrimLeft(text, " \t\r\n")
	undecided := func(marker string) bool {
		return more && len(start) < len(marker) && strings.HasPrefix(marker, start)
	}
	for _, family := range reasoningMarkers {
		if undecided(family.open) {
			s.held = text
			return ""
		}
		if rest, opens := strings.CutPrefix(start, family.open); opens {
			s.ends = family.ends
			return rest
		}
	}
	for _, opener := range answerOpeners {
		if rest, opens := strings.CutPrefix(start, opener); opens {
			s.wrapped = true
			return rest
		}
	}
	if slices.ContainsFunc(answerOpeners, undecided) {
		s.held = text
		return ""
	}
	s.answering = true
	return text
}

// cut slices text around the first of markers. If it has none, an end that may begin one is held back.
func (s *reasoningSplitter) cut(text string, markers []string, more bool) (before, marker, after string) {
	if at, found := indexAny(text, markers); at >= 0 {
		return text[:at], found, text[at+len(found):]
	}
	if !more {
		return text, "", ""
	}
	for _, marker := range markers {
		for length := min(len(marker)-1, len(text)); length > len(s.held); length-- {
			if text[len(text)-length] == marker[0] && strings.HasSuffix(text, marker[:length]) {
				s.held = marker[:length]
			}
		}
	}
	return text[:len(text)-len(s.held)], "", ""
}

// indexAny returns the first of markers in text with its index, or -1.
func indexAny(text string, markers []string) (first int, found string) {
	first = -1
	for _, marker := range markers {
		if at := strings.Index(text, marker); at >= 0 && (first < 0 || at < first) {
			first = at
			found = marker
		}
	}
	return first, found
}
