package secret

import (
	"hash/maphash"
	"slices"
)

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
	weighed *[64]weighedName
	seed    maphash.Seed

	line line // the last that was asked for
	row  row  // the last that was cut into cells
	// header is the start of the last line that has proved to head a table.
	header int
	// valueHeader is the line with a column called "value" that is in force at valuesSought.
	valueHeader  line
	valuesSought int
}

// scan applies the rules to text[from:]. What comes before is only context.
func scan(text string, from int, certainOnly bool) (found []span, undecided int) {
	table := loadAnchors()
	var s *scanner // most pieces of a stream never need one
	begin := func() *scanner {
		if s == nil {
			s = &scanner{text: text, undecided: len(text), header: -1}
		}
		return s
	}
	for at, buckets := table.next(text, from); buckets != 0; at, buckets = table.next(text, at+1) {
		table.matches(text, at, buckets, func(a *anchor) {
			if a.certain || !certainOnly {
				a.rule(begin(), at)
			}
		})
	}
	if !certainOnly {
		begin().accountLines(from)
	}
	if s == nil {
		return nil, len(text)
	}
	return s.found, s.undecided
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
