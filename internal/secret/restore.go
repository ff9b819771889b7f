package secret

import "strings"

// placed is a secret's position in a link, as linkReader.place gives it.
type placed struct{ placeholder, place string }

// Restore returns an answer with the secret for each placeholder. Those it cannot resolve stay.
// So do those in a link, where one click would send the secret away, unless it was found in just
// that position of a link to that host.
func (m *Masker) Restore(text string) string {
	if nextPlaceholder(text, 0) == len(text) {
		return text
	}
	return m.Restoring().advance(text, true)
}

// Restoring returns a Stream that restores.
func (m *Masker) Restoring() *Stream {
	var links linkReader
	read := 0 // most answers have no placeholder, and are never read for links
	return &Stream{settle: func(text string, from int, last bool) (string, int) {
		var restored strings.Builder
		for at := nextPlaceholder(text, from); at < len(text); at = nextPlaceholder(text, from) {
			links.read(text[read:at])
			restored.WriteString(text[from:at])
			read, from = at, at+placeholderLength
			place, decided := links.place(text[from:])
			if !decided && !last {
				return restored.String(), at
			}
			restored.WriteString(m.valueAt(placed{text[at:from], place}, text[:at]))
		}
		cut := len(text)
		if !last {
			cut = from + unfinishedPlaceholder(text[from:])
		}
		if restored.Len() == 0 {
			return text[from:cut], cut
		}
		return restored.String() + text[from:cut], cut
	}}
}

// valueAt returns the secret if it may stand there, and otherwise the placeholder.
func (m *Masker) valueAt(at placed, before string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if found := m.resolve(at.placeholder); found != nil && (at.place == noLink || found.fromModel || m.places[at]) {
		return found.after(before)
	}
	return at.placeholder
}

// notePlaces records the links that secrets have just been taken out of. A placeholder that was in
// the text already is not among the offsets, so a web page cannot name a place for one.
func (m *Masker) notePlaces(masked string, offsets []int) {
	var links linkReader
	read := 0
	for _, at := range offsets {
		if word := visible.skipBack(masked[read:at], at-read); word > 0 {
			links, read = linkReader{word: links.word[:0]}, read+word
		}
		end := at + placeholderLength
		if !links.inAddress && isPlainSetting(masked[read:at], upTo(masked[end:], 3)) {
			read = end
			continue
		}
		links.read(masked[read:at])
		read = at
		if place, _ := links.place(masked[end:]); place != noLink && place != unknownPlace {
			if key := (placed{masked[at:end], place}); !m.places[key] {
				m.places[placed{strings.Clone(key.placeholder), place}] = true
			}
		}
	}
}

// isPlainSetting passes quickly over NAME="value", given the word up to the value and what follows it.
func isPlainSetting(before, after string) bool {
	return (wordChars | plusOrEquals | quote).all(before) && space.at(strings.TrimLeft(after, `"',`), 0)
}
