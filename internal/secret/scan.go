package secret

import "slices"

// span is where a secret is in a text.
type span struct {
	start, end int
	lead       int // the end of the anchor of a certain span, and otherwise its start
	// certain is for a value that is a secret by its own form, and not by what stands around it.
	certain bool
	// named is for the value of a name, which begins at nameAt.
	named  bool
	nameAt int
}

// scanner is one pass over a text. It is linear because a rule either looks a bounded distance, or
// notes how far it has read and is not tried again before there.
type scanner struct {
	text  string
	found []span
	// undecided is the end of the first anchor at which more text could change what a certain rule finds.
	undecided int

	// Each of these is how far one kind of rule has read.
	tokensRead, jwtsRead, keysRead, namesRead, urlsRead      int
	hashesRead, blocksRead, tablesRead, callsRead, wordsRead int
	// recordsRead is how many bytes have been read in search of fields.
	recordsRead int
	// weighed holds recent names, since the same few come again and again.
	weighed *[rememberedNames]weighedName

	line line // the last that was asked for
	row  row  // the last that was cut into cells
	// header is the start of the last line that has proved to head a table.
	header int
	// valueHeader is the line with a column called "value" that is in force at valuesSought.
	valueHeader  line
	valuesSought int
}

// scanText applies every rule to text.
func scanText(text string) []span { return scanPart(text, extent{0, len(text)}) }

// scanPart applies the rules whose anchors are in a part of text, which may read the rest too. The part that
// begins the text also gets the rules that have no anchor.
func scanPart(text string, part extent) []span {
	s := newScanner(text)
	s.applyRules(part, false)
	if part.start == 0 {
		s.accountLines()
		s.unarmouredKeys()
	}
	s.wrappedTails()
	return s.found
}

// scanCertain applies the certain rules to text[from:]. What comes before is only context.
func scanCertain(text string, from int) (found []span, undecided int) {
	if _, buckets := loadAnchors().next(text, from); buckets == 0 { // as for most pieces of a stream
		return nil, len(text)
	}
	s := newScanner(text)
	s.applyRules(extent{from, len(text)}, true)
	return s.found, s.undecided
}

func newScanner(text string) *scanner { return &scanner{text: text, undecided: len(text), header: -1} }

// applyRules tries the rule of each anchor that begins in a part of the text.
func (s *scanner) applyRules(part extent, certainOnly bool) {
	table, heads := loadAnchors(), upTo(s.text, part.end+headLength)
	for at, buckets := table.next(heads, part.start); buckets != 0; at, buckets = table.next(heads, at+1) {
		if at >= part.end {
			return
		}
		table.matches(s.text, at, buckets, func(a *anchor) {
			if a.certain || !certainOnly {
				a.rule(s, at)
			}
		})
	}
}

// add notes a value that is a secret because of where it stands.
func (s *scanner) add(start, end int) {
	s.note(span{start: start, end: end, lead: start})
}

func (s *scanner) addCertain(lead, start, end int) {
	s.note(span{start: start, end: end, lead: lead, certain: true})
}

func (s *scanner) note(found span) { s.found = append(doubled(s.found, 1), found) }

// doubled returns list with room for more. The smaller steps of append copy a long list five times over.
func doubled[T any](list []T, more int) []T {
	if cap(list)-len(list) < more {
		return slices.Grow(list, len(list)+more)
	}
	return list
}

// readTo notes that the certain rule whose anchor ends at lead has looked at position.
func (s *scanner) readTo(lead, position int) {
	if position >= len(s.text) {
		s.undecided = min(s.undecided, lead)
	}
}
