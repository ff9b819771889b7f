package secret

import (
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// span is where a secret is in a text.
type span struct {
	start, end int
	lead       int // the end of the anchor of a certain span, and otherwise its start
	// certain is for a value that is a secret by its own form, and not by what stands around it.
	certain bool
}

const longestAnchor = 32

// anchor is a short text at which a rule is tried. The rule gets its position.
type anchor struct {
	text    string
	anyCase bool
	certain bool // the rule reads forward only, and all that it finds is certain
	// anywhere lets a certain anchor stand inside a word.
	anywhere bool
	rule     func(s *scanner, at int)
}

// anchorTable finds anchors by their first three bytes. Each anchor belongs to one of 64 buckets,
// and bit b of byPosition[i][c] says that one in bucket b has c at position i.
type anchorTable struct {
	byPosition [3][256]uint64
	buckets    [64][]anchor
	size       int
}

var anchors struct {
	once  sync.Once
	table *anchorTable
}

func loadAnchors() *anchorTable {
	anchors.once.Do(func() {
		table := new(anchorTable)
		for i := range formats {
			table.add(anchor{text: formats[i].prefix, certain: true, anywhere: formats[i].prefix == telegramPrefix, rule: formats[i].find})
		}
		table.add(anchor{text: jwtPrefix, certain: true, rule: (*scanner).jwt})
		table.add(anchor{text: privateKeyLabel, certain: true, rule: (*scanner).armouredKey})
		table.add(anchor{text: puttyLabel, certain: true, rule: (*scanner).puttyKey})
		for _, stem := range nameStems.all() {
			table.add(anchor{text: stem, anyCase: true, rule: (*scanner).namedValue})
		}
		table.add(anchor{text: "bearer ", anyCase: true, rule: (*scanner).bearer})
		table.add(anchor{text: "://", rule: (*scanner).userInfo})
		table.add(anchor{text: "@tcp(", rule: (*scanner).bareDSN})
		table.add(anchor{text: "@unix(", rule: (*scanner).bareDSN})
		table.add(anchor{text: identifiedBy, anyCase: true, rule: (*scanner).sqlPassword})
		for _, flag := range []string{" -u", "-su ", "--user "} {
			table.add(anchor{text: flag, rule: (*scanner).curlUser})
		}
		for _, flag := range []string{" -p", `"-p`, " -a ", " -k ", " -P "} {
			table.add(anchor{text: flag, rule: (*scanner).passwordFlag})
		}
		anchors.table = table
	})
	return anchors.table
}

func (t *anchorTable) add(a anchor) {
	bucket := t.size % len(t.buckets)
	t.buckets[bucket] = append(t.buckets[bucket], a)
	t.size++
	for i := range t.byPosition {
		allowed := &t.byPosition[i]
		if i >= len(a.text) {
			for c := range allowed {
				allowed[c] |= 1 << bucket
			}
			continue
		}
		c := a.text[i]
		if allowed[c] |= 1 << bucket; a.anyCase && lower.has(c) {
			allowed[c-'a'+'A'] |= 1 << bucket
		}
	}
}

// next returns the first position from at on where an anchor may be, and its buckets, or no buckets.
// Nearly all of a scan's time is spent here.
func (t *anchorTable) next(text string, at int) (int, uint64) {
	first, second, third := &t.byPosition[0], &t.byPosition[1], &t.byPosition[2]
	for ; at >= 0 && at < len(text)-2; at++ {
		if buckets := first[text[at]] & second[text[at+1]] & third[text[at+2]]; buckets != 0 {
			return at, buckets
		}
	}
	return at, 0
}

// scanner is one pass over a text. It is linear because a rule either looks a bounded distance, or
// notes how far it has read and is not tried again before there.
type scanner struct {
	text  string
	found []span
	// undecided is the end of the first anchor at which more text could change what a certain rule finds.
	undecided int

	tokensRead, jwtsRead, keysRead, namesRead, urlsRead int
}

// scan applies the rules to text[from:]. What comes before is only context.
func scan(text string, from int, certainOnly bool) (found []span, undecided int) {
	table := loadAnchors()
	var s *scanner // most pieces of a stream never need one
	for at, buckets := table.next(text, from); buckets != 0; at, buckets = table.next(text, at+1) {
		for ; buckets != 0; buckets &= buckets - 1 {
			bucket := table.buckets[bits.TrailingZeros64(buckets)]
			for i := range bucket {
				if a := &bucket[i]; (a.certain || !certainOnly) && a.isAt(text, at) {
					if s == nil {
						s = &scanner{text: text, undecided: len(text)}
					}
					a.rule(s, at)
				}
			}
		}
	}
	if s == nil {
		return nil, len(text)
	}
	return s.found, s.undecided
}

func (a *anchor) isAt(text string, at int) bool {
	if a.anyCase {
		return hasPrefixFold(text[at:], a.text)
	}
	return strings.HasPrefix(text[at:], a.text) && (!a.certain || a.mayStart(text, at))
}

// mayStart reports whether a word begins at that position, perhaps after an escape such as \n or %20.
func (a *anchor) mayStart(text string, at int) bool {
	switch {
	case a.anywhere || !base64URL.at(text, at-1):
		return true
	case !alnum.at(text, at-1):
		// A short prefix turns up by chance after a - or _ in base64.
		return len(a.text) > 3 || !alnum.at(text, at-2)
	}
	return byteAt(text, at-2) == '\\' || byteAt(text, at-3) == '%' || endsInColour(text[:at])
}

// endsInColour reports whether text ends in a terminal's escape sequence for a style.
func endsInColour(text string) bool {
	rest, styled := strings.CutSuffix(lastOf(text, 24), "m")
	return styled && strings.HasSuffix(strings.TrimRight(rest, "0123456789;"), "\x1b[")
}

// add notes a value that is a secret because of where it stands.
func (s *scanner) add(start, end int) {
	s.note(span{start: start, end: end, lead: start})
}

func (s *scanner) addCertain(lead, start, end int) {
	s.note(span{start: start, end: end, lead: lead, certain: true})
}

// note doubles the room when it runs out. The smaller steps of append copy a long list five times over.
func (s *scanner) note(found span) {
	if len(s.found) == cap(s.found) {
		s.found = slices.Grow(s.found, len(s.found))
	}
	s.found = append(s.found, found)
}

// readTo notes that the certain rule whose anchor ends at lead has looked at position.
func (s *scanner) readTo(lead, position int) {
	if position >= len(s.text) {
		s.undecided = min(s.undecided, lead)
	}
}
