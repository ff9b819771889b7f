package secret

import (
	"strings"

	"nacre/internal/secret/notation"
)

// origins remembers where secrets were taken out of the user's text. Noting a text costs next to
// nothing: it is read only once an answer quotes one of its placeholders.
type origins struct {
	noted  map[string]bool
	unread []maskedText
	of     map[string]*origin // by the digits of a placeholder
}

// maskedText has a placeholder at each of offsets. One that was in the text already is not among
// them, so a web page cannot name a place for a secret.
type maskedText struct {
	text    string
	offsets []int
}

// sighting is the position of a placeholder that took the place of a secret.
type sighting struct {
	text string
	at   int
}

// origin is all the sightings of one secret, with what has been worked out from them so far.
type origin struct {
	sightings []sighting
	spots     []notation.Spot // of the first sightings
	places    map[string]bool // in links, as linkReader.place gives them
	placed    int             // how many sightings places covers
}

func (o *origins) note(masked string, offsets []int) {
	if o.noted == nil {
		o.noted, o.of = map[string]bool{}, map[string]*origin{}
	}
	if !o.noted[masked] {
		o.noted[masked] = true
		o.unread = append(o.unread, maskedText{masked, offsets})
	}
}

func (o *origins) isEmpty() bool { return len(o.noted) == 0 }

// find returns the origin of the secret whose placeholder has those digits. It has no sightings if
// the secret has only been held.
func (o *origins) find(digits string) *origin {
	for _, masked := range o.unread {
		for _, at := range masked.offsets {
			key := digitsOf(masked.text[at : at+placeholderLength])
			if o.of[key] == nil {
				o.of[key] = &origin{}
			}
			o.of[key].sightings = append(o.of[key].sightings, sighting{masked.text, at})
		}
	}
	o.unread = nil
	if found := o.of[digits]; found != nil {
		return found
	}
	return &origin{}
}

// spotsOf returns how the secret was written where it was found. The first few are enough to know its value.
func (m *Masker) spotsOf(s *secret) []notation.Spot {
	const most = 16
	found := m.origins.find(digitsOf(s.placeholder))
	for _, seen := range found.sightings[len(found.spots):min(len(found.sightings), most)] {
		found.spots = append(found.spots, notation.At(seen.text, seen.at, seen.at+placeholderLength))
	}
	return found.spots
}

// wasFoundAt reports whether the secret was taken out of that place in a link.
func (m *Masker) wasFoundAt(s *secret, place string) bool {
	found := m.origins.find(digitsOf(s.placeholder))
	if found.places == nil {
		found.places = map[string]bool{}
	}
	for !found.places[place] && found.placed < len(found.sightings) {
		found.places[m.placeOf(found.sightings[found.placed])] = true
		found.placed++
	}
	return place != unknownPlace && found.places[place]
}

// placeOf reads the word around a sighting as it was before it was masked.
func (m *Masker) placeOf(seen sighting) string {
	before := lastOf(seen.text[:seen.at], 2*longestAddress)
	after := upTo(seen.text[seen.at+placeholderLength:], 2*longestHost)
	var links linkReader
	links.read(m.unmasked(before[visible.skipBack(before, len(before)):]))
	return links.place(m.unmasked(after))
}

// unmasked returns text with each secret as it was found.
func (m *Masker) unmasked(text string) string {
	for _, placeholder := range Placeholders(text) {
		if found := m.resolve(placeholder); found != nil {
			text = strings.ReplaceAll(text, placeholder, found.value)
		}
	}
	return text
}
