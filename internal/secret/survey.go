package secret

import "sort"

// Survey knows where the secrets in a text are, so that any part of the text can be sent. Masking a part
// by itself would miss a secret whose name, heading or first line lies outside that part.
type Survey struct {
	masker *Masker
	text   string
	spans  []span // in order
}

// Survey finds the secrets in text, and remembers them as Outgoing does.
func (m *Masker) Survey(text string) Survey {
	m.mu.Lock()
	defer m.mu.Unlock()
	plain := withoutColour(text)
	spans := m.secretsIn(plain, byUser, true)
	if m.SendsInClear {
		spans = nil
	}
	if len(plain) < len(text) {
		moveAmongColours(spans, text)
	}
	return Survey{m, text, spans}
}

// moveAmongColours moves spans from their places in the plain text of coloured to those in coloured itself.
func moveAmongColours(spans []span, coloured string) {
	var plainEnd, codeBytes, starts, ends int
	for plain, code := range colourRuns(coloured) {
		plainEnd += len(plain)
		for ; starts < len(spans) && spans[starts].start < plainEnd; starts++ {
			spans[starts].start += codeBytes
		}
		for ; ends < starts && spans[ends].end <= plainEnd; ends++ {
			spans[ends].end += codeBytes
		}
		codeBytes += len(code)
	}
}

// Widen returns the least range that holds text[start:end] and cuts no secret.
func (s Survey) Widen(start, end int) (int, int) {
	if spans := s.overlapping(start, end); len(spans) > 0 {
		return min(start, spans[0].start), max(end, spans[len(spans)-1].end)
	}
	return start, end
}

// Masked returns text[start:end], widened, with a placeholder for each secret.
func (s Survey) Masked(start, end int) string {
	start, end = s.Widen(start, end)
	s.masker.mu.Lock()
	defer s.masker.mu.Unlock()
	return s.masker.replace(s.text[:end], start, s.overlapping(start, end), byUser)
}

func (s Survey) overlapping(start, end int) []span {
	first := sort.Search(len(s.spans), func(i int) bool { return s.spans[i].end > start })
	after := sort.Search(len(s.spans), func(i int) bool { return s.spans[i].start >= end })
	return s.spans[first:max(first, after)]
}
