package secret

import (
	"cmp"
	"slices"
	"strings"
)

// author says who wrote a text.
type author bool

const (
	byUser  author = false
	byModel author = true
)

// shortestNoted is the length from which it is cheaper to look a result up than to scan it again.
const shortestNoted = 1 << 10

func (m *Masker) mask(text string, by author) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	freeOf, scanned := m.masked[text]
	if scanned && freeOf == m.soughtCount() {
		return text
	}
	for {
		plain := withoutColour(text)
		found := m.secretsIn(plain, by, !scanned)
		if len(found) == 0 {
			break
		}
		masked := m.replace(plain, 0, found, by)
		if len(plain) < len(text) {
			masked = recoloured(text, masked, found)
		}
		text = masked
		// Taking a secret out can change how its neighbours read. So a result is either noted as
		// final, or scanned until it is.
		if len(text) >= shortestNoted {
			break
		}
		scanned = false
	}
	if len(text) >= shortestNoted {
		m.masked[text] = m.soughtCount()
	}
	return text
}

// soughtCount grows with each value that is to be masked wherever it appears.
func (m *Masker) soughtCount() int { return len(m.known.values) + len(m.recalled.placeholders) }

// secretsIn returns the spans to mask, in order. It learns from every layer before it looks for
// known values in any, since a value may come before the place that gives it away.
func (m *Masker) secretsIn(text string, by author, applyRules bool) []span {
	top := layer{text: text}
	top.read(applyRules)
	for l := range top.all() {
		m.recognise(l.text)
		if !applyRules {
			continue
		}
		found := l.found
		if by == byModel {
			found = withoutPrefixes(found)
		}
		l.found = m.learn(l.text, outsidePlaceholders(found, l.text, 0), by)
	}
	return m.gather(&top, new(decoder))
}

// gather returns, in order, what the rules found in a layer, its known values, and the secrets of those below it.
func (m *Masker) gather(l *layer, tracer *decoder) []span {
	found := l.found
	for i := range l.below {
		if inner := m.gather(&l.below[i], tracer); len(inner) > 0 {
			found = append(found, l.trace(&l.below[i], inner, tracer)...)
		}
	}
	if len(found) > len(l.found) {
		found = outsidePlaceholders(found, l.text, 0)
	}
	return m.withKnown(found, l.text, 0)
}

// invention is a value that a model made up, with the word before it. Under another name the same
// value is the user's own, which the model has only happened to guess.
type invention struct{ name, value string }

func inventionAt(text string, s span) invention {
	before := lastOf(text[:s.start], longestName)
	end := (^wordChars).skipBack(before, len(before))
	return invention{before[wordChars.skipBack(before, end):end], text[s.start:s.end]}
}

// learn remembers what the rules found, and returns those that are to be masked.
func (m *Masker) learn(text string, found []span, by author) []span {
	kept := found[:0]
	for _, s := range found {
		value := text[s.start:s.end]
		switch {
		case s.certain:
		case len(m.invented) > 0 && m.invented[inventionAt(text, s)]:
			continue
		// A model that is sent secrets in clear may repeat one.
		case by == byModel && (!m.SendsInClear || m.byValue[value] == nil):
			made := inventionAt(text, s)
			m.invented[invention{strings.Clone(made.name), strings.Clone(made.value)}] = true
			continue
		}
		if learnt := m.rememberFrom(by, value); !learnt.met && isDistinctive(value) {
			m.seek(learnt)
			m.meet(learnt)
		}
		kept = append(kept, s)
	}
	return kept
}

func (m *Masker) rememberFrom(by author, value string) *secret {
	count := len(m.byValue)
	found := m.remember(value)
	if len(m.byValue) > count {
		found.fromModel = by == byModel
	}
	return found
}

// withoutPrefixes leaves each token's prefix in a reply. So a stream need not hold back every word
// that could be the start of one.
func withoutPrefixes(spans []span) []span {
	for i, s := range spans {
		spans[i].start = max(s.start, s.lead)
	}
	return spans
}

func byStart(a, b span) int { return cmp.Compare(a.start, b.start) }

// outsidePlaceholders returns, in order, the spans of text[from:] that have no part of a placeholder in them.
func outsidePlaceholders(spans []span, text string, from int) []span {
	if len(spans) == 0 {
		return nil
	}
	slices.SortFunc(spans, byStart)
	at := nextPlaceholder(text, from)
	return slices.DeleteFunc(spans, func(s span) bool {
		for at < len(text) && at+placeholderLength <= s.start {
			at = nextPlaceholder(text, at+placeholderLength)
		}
		return at < s.end
	})
}

// withKnown adds the known values in text[from:] to spans, which are in order, and joins those that overlap.
func (m *Masker) withKnown(spans []span, text string, from int) []span {
	known := make([]span, 0, len(spans))
	for from < len(text) && len(m.known.values) > 0 {
		end := nextPlaceholder(text, from)
		known = m.known.find(known, text[:end], from)
		from = end + placeholderLength
	}
	joined := make([]span, 0, max(len(spans), len(known)))
	for len(spans)+len(known) > 0 {
		var next span
		if len(known) == 0 || (len(spans) > 0 && spans[0].start <= known[0].start) {
			next, spans = spans[0], spans[1:]
		} else {
			next, known = known[0], known[1:]
		}
		if last := len(joined) - 1; last >= 0 && next.start < joined[last].end {
			joined[last].end = max(joined[last].end, next.end)
			joined[last].lead = min(joined[last].lead, next.lead)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// replace returns text[from:] with a placeholder for each span.
func (m *Masker) replace(text string, from int, spans []span, by author) string {
	if len(spans) == 0 {
		return text[from:]
	}
	var out strings.Builder
	out.Grow(len(text) - from + growthBy(spans))
	offsets := make([]int, len(spans))
	for i, s := range spans {
		found := m.rememberFrom(by, text[s.start:s.end])
		found.unreported = found.unreported || by == byUser
		m.meet(found)
		out.WriteString(text[from:s.start])
		offsets[i] = out.Len()
		from = s.end
		out.WriteString(m.name(found))
	}
	out.WriteString(text[from:])
	if by == byUser {
		m.origins.note(out.String(), offsets)
	}
	return out.String()
}

// growthBy returns how much longer a text is with a placeholder for each span.
func growthBy(spans []span) (growth int) {
	for _, s := range spans {
		growth += placeholderLength - (s.end - s.start)
	}
	return growth
}
