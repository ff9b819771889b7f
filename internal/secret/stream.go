package secret

import "strings"

// Stream masks or restores text that arrives in pieces. It holds back an ending that the next
// piece could complete, so the result does not depend on where the pieces were cut.
type Stream struct {
	convert    func(string) string
	unfinished func(string) int // the length of the ending to hold back
	held       string
}

// Masking returns a Stream that masks.
func (m *Masker) Masking() *Stream {
	return &Stream{convert: m.Mask, unfinished: func(text string) int {
		values := m.held()
		cut := len(text)
		for _, value := range values {
			cut = min(cut, len(text)-overlap(text, value))
		}
		// A secret's last letters may be another's first. It must not be cut in two for that.
		for _, value := range values {
			if at := strings.LastIndex(text, value); at >= 0 && at < cut && cut < at+len(value) {
				cut = at
			}
		}
		return len(text) - cut
	}}
}

// Restoring returns a Stream that restores.
func (m *Masker) Restoring() *Stream {
	var word string // enough of the word in progress to tell whether it is a link
	convert := func(text string) string {
		restored := m.Restore(word + text)[len(word):]
		if word = lastWord(word + text); strings.Contains(word, linkMark) {
			word = linkMark
		}
		word = word[max(0, len(word)-len(linkMark)):]
		return restored
	}
	return &Stream{convert: convert, unfinished: func(text string) int {
		tail := text[max(0, len(text)-placeholderLength+1):]
		if at := strings.LastIndex(tail, placeholderPrefix); at >= 0 {
			return len(tail) - at
		}
		return overlap(tail, placeholderPrefix)
	}}
}

// Write takes the next piece and returns the text that is now settled.
func (s *Stream) Write(piece string) string {
	text := s.held + piece
	settled := len(text) - s.unfinished(text)
	s.held = text[settled:]
	return s.convert(text[:settled])
}

// Flush returns what was held back, once no more will come.
func (s *Stream) Flush() string {
	rest := s.held
	s.held = ""
	return s.convert(rest)
}

// overlap returns the length of the longest ending of text that begins word but is not all of it.
func overlap(text, word string) int {
	for n := min(len(text), len(word)-1); n > 0; n-- {
		if strings.HasSuffix(text, word[:n]) {
			return n
		}
	}
	return 0
}
