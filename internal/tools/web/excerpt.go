package web

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// omission stands where an excerpt leaves text out.
const omission = "[…]"

const (
	longestPassage = 700
	shortestPiece  = 40
)

// Excerpt returns text if it has at most budget characters. Otherwise it returns the passages that
// best match query, in their order and under their headings, or the beginning if none does. [omission]
// marks each gap and counts toward the budget, but is returned even if nothing else fits.
func Excerpt(text, query string, budget int) string {
	if length(text) <= budget {
		return text
	}
	room := budget - length(omission)
	piece := min(max(room/3, shortestPiece), longestPassage, room-gapCost)
	if piece < 1 {
		return omission
	}
	if wanted := queryTerms(query); len(wanted) > 0 {
		best := newSelection(split(text, piece, room-gapCost), room)
		for _, at := range rank(best.passages, wanted) {
			best.takeWithContext(at)
		}
		if best.room < room {
			return best.String()
		}
	}
	opening := newSelection(split(text, piece, room/2), room)
	for at := range opening.passages {
		if !opening.take(at) {
			break
		}
	}
	return opening.String()
}

// rank returns the passages that match, best first. To its own BM25 score a passage adds a part of
// its heading's and its neighbours', since an answer often follows the words that announce it.
func rank(passages []passage, wanted map[string]int) []int {
	own := bm25(passages, wanted)
	scores := slices.Clone(own)
	var order []int
	for i, p := range passages {
		if p.context >= 0 {
			scores[i] += 0.6 * own[p.context]
		}
		if i > 0 && !p.heading {
			scores[i] += 0.25 * own[i-1]
		}
		if i+1 < len(passages) && !passages[i+1].heading {
			scores[i] += 0.1 * own[i+1]
		}
		// A heading comes with its passages, and by itself only if it has none.
		introduces := i+1 < len(passages) && passages[i+1].context == i
		if scores[i] > 0 && (!p.heading || !introduces) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

func bm25(passages []passage, wanted map[string]int) []float64 {
	// Length counts for less than the usual 0.75, or stray short lines would beat paragraphs.
	const saturation, lengthWeight = 1.2, 0.4
	counts, lengths := make([][]int, len(passages)), make([]int, len(passages))
	holders, total := make([]float64, len(wanted)), 0
	for i, p := range passages {
		counts[i], lengths[i] = countTerms(p.text, wanted)
		total += lengths[i]
		for term, count := range counts[i] {
			holders[term] += float64(min(count, 1))
		}
	}
	scores, n := make([]float64, len(passages)), float64(len(passages))
	for i := range passages {
		for term, count := range counts[i] {
			rarity := math.Log(1 + (n-holders[term]+0.5)/(holders[term]+0.5))
			damping := saturation * (1 - lengthWeight + lengthWeight*float64(lengths[i])*n/float64(total))
			scores[i] += rarity * float64(count) * (saturation + 1) / (float64(count) + damping)
		}
	}
	return scores
}

// gapCost is the length of omission with a blank line on each side.
const gapCost = 7

// selection is a set of passages that fits in a budget.
type selection struct {
	passages []passage
	taken    []bool
	room     int
}

func newSelection(passages []passage, room int) *selection {
	return &selection{passages, make([]bool, len(passages)), room}
}

// take adds a passage if there is room, and reports whether it is now in. Each run of passages pays
// for one gap.
func (s *selection) take(at int) bool {
	if s.taken[at] {
		return true
	}
	cost := length(s.passages[at].text) + gapCost
	if at > 0 && s.taken[at-1] {
		cost += len(s.passages[at].joint) - gapCost
	}
	if at+1 < len(s.taken) && s.taken[at+1] {
		cost += len(s.passages[at+1].joint) - gapCost
	}
	if cost <= s.room {
		s.taken[at], s.room = true, s.room-cost
	}
	return s.taken[at]
}

func (s *selection) takeWithContext(at int) {
	for at >= 0 && s.take(at) {
		at = s.passages[at].context
	}
}

func (s *selection) String() string {
	var text strings.Builder
	for i, p := range s.passages {
		continues := i > 0 && s.taken[i-1] == s.taken[i]
		switch {
		case continues && s.taken[i]:
			text.WriteString(p.joint + p.text)
		case s.taken[i]:
			text.WriteString("\n\n" + p.text)
		case !continues:
			text.WriteString("\n\n" + omission)
		}
	}
	return strings.TrimPrefix(text.String(), "\n\n")
}
