// Package cite keeps account of what a conversation has read on the web, so that an answer can be
// checked against it.
package cite

import (
	"cmp"
	"slices"
	"sync"

	"nacre/internal/base/lazy"
	"nacre/internal/message"
)

// Ledger is that account. The zero value is a new conversation's. It is safe for concurrent use.
type Ledger struct {
	mu      sync.Mutex
	sources []message.Source
	offered map[string]bool // addresses that the user, a page or a search engine gave
	typed   []string        // those in the user's own words
	local   bool
}

// Note takes in what messages brought.
func (l *Ledger) Note(messages ...message.Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.offered == nil {
		l.offered = map[string]bool{}
	}
	l.local = l.local || message.CountAttachments(messages) > 0
	for _, m := range messages {
		l.local = l.local || m.Local
		var links []string
		if m.Role == message.User {
			links = linksFromUser(m)
			l.typed = append(l.typed, typedLinks(m)...)
		}
		for _, result := range m.Results() {
			l.local = l.local || result.Local
			links = append(links, result.Links...)
			for _, source := range result.Sources {
				links = append(links, source.URL, source.Requested)
				if _, known := l.byNumber(source.Number); !known {
					l.sources = append(l.sources, source)
				}
			}
		}
		for _, link := range links {
			l.offered[canonical(link)] = link != ""
		}
	}
}

// MayCarryData reports whether fetching address could take local data away: the conversation holds
// some, and only the model can have made the address.
func (l *Ledger) MayCarryData(address string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.local && !l.offered[canonical(address)]
}

// AsTyped returns the address in the user's own words that makes the same request as address, if there is one.
func (l *Ledger) AsTyped(address string) (typed string, found bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	wanted := canonical(address)
	for _, link := range slices.Backward(l.typed) {
		if canonical(link) == wanted {
			return link, true
		}
	}
	return "", false
}

// Number returns source with the number that its page has, which is a new one if need be.
func (l *Ledger) Number(source message.Source) message.Source {
	l.mu.Lock()
	defer l.mu.Unlock()
	if known, found := l.byAddress(source.URL); found {
		source.Number = known.Number
		return source
	}
	for _, known := range l.sources {
		source.Number = max(source.Number, known.Number)
	}
	source.Number++
	l.sources = append(l.sources, source)
	return source
}

func (l *Ledger) byNumber(number int) (message.Source, bool) {
	return l.find(func(known message.Source) bool { return known.Number == number })
}

func (l *Ledger) byAddress(address string) (message.Source, bool) {
	wanted := page(address)
	return l.find(func(known message.Source) bool {
		return page(known.URL) == wanted || (known.Requested != "" && page(known.Requested) == wanted)
	})
}

func (l *Ledger) find(matches func(message.Source) bool) (message.Source, bool) {
	if at := slices.IndexFunc(l.sources, matches); at >= 0 {
		return l.sources[at], true
	}
	return message.Source{}, false
}

func (l *Ledger) resolve(ref reference) (message.Source, bool) {
	if ref.number > 0 {
		return l.byNumber(ref.number)
	}
	if source, found := l.byAddress(ref.text); found {
		return source, true
	}
	return l.byAddress(beforeProse(ref.text))
}

var onThisMachine = lazy.Regexp(`^https?://localhost([:/]|$)`)

// Check returns what the text of turn rests on. Its messages must have been noted. Unless it was to be
// researched or the web has been used, neither a number in brackets nor localhost is taken for a citation.
func (l *Ledger) Check(turn []message.Message, researched bool) Backing {
	l.mu.Lock()
	defer l.mu.Unlock()
	var backing Backing
	for _, m := range turn {
		for _, result := range m.Results() {
			backing.Sources = append(backing.Sources, result.Sources...)
			researched = researched || len(result.Links) > 0
		}
		if m.Role != message.Assistant {
			continue
		}
		for _, ref := range references(m.Text()) {
			source, found := l.resolve(ref)
			if found {
				backing.Sources = append(backing.Sources, source)
				continue
			}
			usesTheWeb := researched || len(l.sources) > 0
			isOutsideLink := ref.number == 0 && !onThisMachine().MatchString(ref.text)
			if (usesTheWeb || isOutsideLink) && !slices.Contains(backing.Unfetched, ref.text) {
				backing.Unfetched = append(backing.Unfetched, ref.text)
			}
		}
	}
	slices.SortStableFunc(backing.Sources, func(a, b message.Source) int { return cmp.Compare(a.Number, b.Number) })
	sameNumber := func(a, b message.Source) bool { return a.Number == b.Number }
	backing.Sources = slices.CompactFunc(backing.Sources, sameNumber)
	return backing
}
