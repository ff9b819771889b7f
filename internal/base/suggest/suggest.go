// Package suggest finds the names that a mistyped one probably meant. Letter case is ignored.
package suggest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"
)

// Closest returns up to limit names, the most similar to typed first.
func Closest(typed string, names []string, limit int) []string {
	scores := make(map[string]float64, len(names))
	for _, name := range names {
		scores[name] = unlikeness(strings.ToLower(typed), strings.ToLower(name))
	}
	ranked := slices.Clone(names)
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(scores[a], scores[b]) })
	return ranked[:min(limit, len(ranked))]
}

// Suggestion returns "did you mean NAME? " if a name is like typed, and otherwise nothing.
func Suggestion(typed string, names []string) string {
	const mostUnlike = 0.5
	for _, name := range Closest(typed, names, 1) {
		if unlikeness(strings.ToLower(typed), strings.ToLower(name)) <= mostUnlike {
			return "did you mean " + name + "? "
		}
	}
	return ""
}

// unlikeness is the share of letters that differ. A name that holds the other whole, as
// "openai/gpt-oss-20b" does "gpt-oss", is much nearer than that share suggests.
func unlikeness(a, b string) float64 {
	share := float64(edlib.OSADamerauLevenshteinDistance(a, b)) / float64(max(len(a), len(b), 1))
	if strings.Contains(a, b) || strings.Contains(b, a) {
		return share / 4
	}
	return share
}

// Slip returns the name that typed differs from by one slip of the fingers, or by two if it is long.
func Slip(typed string, names []string) (string, bool) {
	const longName = 8
	for _, name := range names {
		allowed := 1
		if len(name) >= longName {
			allowed = 2
		}
		if edlib.OSADamerauLevenshteinDistance(strings.ToLower(typed), strings.ToLower(name)) <= allowed {
			return name, true
		}
	}
	return "", false
}

// HoldsAll returns a test for whether a name holds every one of the words in text, in any order.
func HoldsAll(text string) func(name string) bool {
	words := strings.Fields(strings.ToLower(text))
	return func(name string) bool {
		name = strings.ToLower(name)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) })
	}
}
