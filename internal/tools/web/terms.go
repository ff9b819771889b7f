package web

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// stopWords say nothing about a query's topic.
const stopWords = " a about an and any are as at be been but by can could did do does for from had has have how i" +
	" if in into is it its me my of on or our please s should so t tell than that the their them then there these" +
	" they this to us was we were what when where which who whom why will with would you your" +
	" das de del der des die du el en es est et ist la le les los que un und une wie y "

// Relevance returns the share of the query's meaningful terms that text holds, from 0 to 1. A query
// with no terms rules nothing out, and gives 1.
func Relevance(text, query string) float64 {
	wanted := queryTerms(query)
	if len(wanted) == 0 {
		return 1
	}
	counts, _ := countTerms(text, wanted)
	found := 0
	for _, count := range counts {
		found += min(count, 1)
	}
	return float64(found) / float64(len(wanted))
}

// queryTerms numbers the distinct terms of query, without stop words unless it has nothing else.
func queryTerms(query string) map[string]int {
	const mostTerms = 64
	all := slices.Collect(words(query, false))
	isStopWord := func(word string) bool { return strings.Contains(stopWords, " "+word+" ") }
	meaningful := slices.DeleteFunc(slices.Clone(all), isStopWord)
	if len(meaningful) == 0 {
		meaningful = all
	}
	terms := map[string]int{}
	for _, word := range meaningful {
		if _, seen := terms[stem(word)]; !seen && len(terms) < mostTerms {
			terms[stem(word)] = len(terms)
		}
	}
	return terms
}

// countTerms returns how often text holds each of wanted, or nil if it holds none, and its length in words.
func countTerms(text string, wanted map[string]int) (counts []int, length int) {
	for word := range words(text, true) {
		length++
		if at, ok := wanted[stem(word)]; ok {
			if counts == nil {
				counts = make([]int, len(wanted))
			}
			counts[at]++
		}
	}
	return counts, length
}

// words yields the words of text in lower case, without Latin accents. Scripts that are written
// without spaces give each pair of characters, and each character if it stands alone or singles is set.
func words(text string, singles bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for run, unspaced := range runs(Fold(text)) {
			if !unspaced {
				if !yield(run) {
					return
				}
				continue
			}
			characters := strings.Split(run, "")
			for i, character := range characters {
				if (singles || len(characters) == 1) && !yield(character) {
					return
				}
				if i > 0 && !yield(characters[i-1]+character) {
					return
				}
			}
		}
	}
}

// Fold returns text in lower case, without Latin accents.
func Fold(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' { // the combining accents
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text)))
}

// runs yields each stretch of letters and digits, and whether its script is written without spaces.
// The signs in C++ and C# belong to the word.
func runs(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		start, unspaced := -1, false
		for i, r := range text + " " {
			letter := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
			if start >= 0 && (r == '+' || r == '#') && slices.Contains([]string{"c", "c+", "f"}, text[start:i]) {
				continue
			}
			if start >= 0 && (!letter || isUnspaced(r) != unspaced) {
				if !yield(text[start:i], unspaced) {
					return
				}
				start = -1
			}
			if start < 0 && letter {
				start, unspaced = i, isUnspaced(r)
			}
		}
	}
}

// isUnspaced includes Hangul, whose particles are joined to the word.
func isUnspaced(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return false
	}
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// stem removes the common English endings. The result need not be a word, only the same for each form.
func stem(word string) string {
	const shortest = 3
	cut := func(endings ...string) {
		for _, ending := range endings {
			if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= shortest {
				word = rest
				return
			}
		}
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		cut("s")
	}
	cut("ation", "ing", "ed")
	cut("ate", "at", "ie", "e", "y", "i")
	if last := len(word) - 1; last >= shortest && word[last] == word[last-1] && word[last] >= 'a' && word[last] <= 'z' {
		return word[:last]
	}
	return word
}

// Stems returns the stems of a query's meaningful terms, to be sought in text that has been through Fold.
func Stems(query string) []string { return slices.Sorted(maps.Keys(queryTerms(query))) }
