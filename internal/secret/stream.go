package secret

import (
	"slices"
	"strings"
)

// Stream masks or restores text that arrives in pieces. It holds back an ending that the next
// piece could complete, so the result does not depend on where the pieces were cut.
type Stream struct {
	// settle converts text[from:cut], which is as much as it can, or all that is left if last is set.
	settle  func(text string, from int, last bool) (converted string, cut int)
	text    strings.Builder
	settled int
	tried   int // the length of text at the last attempt
}

// Write takes the next piece and returns the text that is now settled.
func (s *Stream) Write(piece string) string { return s.advance(piece, false) }

// Flush returns what was held back, once no more will come.
func (s *Stream) Flush() string { return s.advance("", true) }

func (s *Stream) advance(piece string, last bool) (converted string) {
	s.text.Grow(len(piece)) // which doubles it, and so leaves less behind
	s.text.WriteString(piece)
	// Reading a huge token again for each piece would take quadratic time.
	const patience = 16 << 10
	if held := s.tried - s.settled; held > patience && s.text.Len()-s.tried < held && !last {
		return ""
	}
	s.tried = s.text.Len()
	converted, s.settled = s.settle(s.text.String(), s.settled, last)
	return converted
}

// Masking returns a Stream that masks a reply. The whole reply should go through MaskReply
// afterwards, which learns from it.
func (m *Masker) Masking() *Stream {
	values := m.maskingValues()
	if !m.SendsInClear {
		return values
	}
	// The model may repeat a weak password, which is known only by the line that it stands in.
	var line strings.Builder
	return &Stream{settle: func(text string, from int, last bool) (lines string, cut int) {
		masked := values.advance(text[from:], last)
		end := strings.LastIndexByte(masked, '\n') + 1
		if last {
			end = len(masked)
		}
		if end > 0 || last {
			lines = m.MaskReply(line.String() + masked[:end])
			line.Reset()
		}
		line.WriteString(masked[end:])
		return lines, len(text)
	}}
}

// maskingValues holds text back only from the end of a token's prefix, or from what may begin a
// known value or a placeholder. An anchor may thus lie in text that has been let through.
func (m *Masker) maskingValues() *Stream {
	table := loadAnchors()
	scanFrom := 0 // no anchor that still matters lies before scanFrom
	return &Stream{settle: func(text string, from int, last bool) (string, int) {
		m.mu.Lock()
		defer m.mu.Unlock()
		scanFrom, _ = table.next(text, max(scanFrom, from-longestAnchor))
		tokens, cut := scanCertain(text, scanFrom)
		if last {
			cut = len(text)
		} else {
			cut = max(from, min(cut, m.known.unfinished(text, from), from+unfinishedPlaceholder(text[from:])))
		}
		if cut == len(text) && len(tokens) == 0 && cut-from < shortestKnown {
			return text[from:], cut
		}
		tokens = slices.DeleteFunc(withoutPrefixes(tokens), func(s span) bool { return !s.certain || s.start < from })
		found := m.withKnown(outsidePlaceholders(slices.Clone(tokens), text, from), text, from)
		found, cut = settledBefore(cut, found, text, from)
		for _, token := range tokens {
			if token.end <= cut {
				scanFrom = max(scanFrom, token.end)
			}
		}
		return m.replace(text[:cut], from, found, byModel), cut
	}}
}

// settledBefore moves cut back until it parts neither a span nor a placeholder, and returns the spans before it.
func settledBefore(cut int, spans []span, text string, from int) ([]span, int) {
	for {
		if at := nextPlaceholder(upTo(text, cut+placeholderLength), max(from, cut-placeholderLength+1)); at < cut {
			cut = at
		}
		last := len(spans) - 1
		if last < 0 || spans[last].end <= cut {
			return spans, cut
		}
		cut = max(from, min(cut, spans[last].lead))
		spans = spans[:last]
	}
}
