// Package suggest finds the names that a mistyped one probably meant. Letter case is ignored.
//
// [Like] is the one policy for nacre's own names, and [Vocabulary] words it. [Typing] is a finer measure,
// for the offline fixes of other programs' commands.
package suggest

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

// likeness is a reason to think that one name was typed for another. The stronger is the lower.
type likeness int

const (
	slipped    likeness = iota // "modle" for "model"
	partial                    // "calc" for "calculator", or "gpt-oss" for "openai/gpt-oss-20b"
	sameFamily                 // "llama-3.3-70b" for "llama4"
	unlike
)

// Like returns up to three of names that are really like typed, the likeliest first. Often there are none.
// If a slip of the fingers explains typed, only the names that take the fewest slips are returned.
func Like(typed string, names []string) []string {
	const most = 3
	type candidate struct {
		name     string
		likeness likeness
		edits    int
	}
	order := func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.likeness, b.likeness), cmp.Compare(a.edits, b.edits))
	}
	typed = strings.ToLower(typed)
	var candidates []candidate
	for _, name := range names {
		lower := strings.ToLower(name)
		if found := compare(typed, lower); found != unlike {
			candidates = append(candidates, candidate{name, found, edits(typed, lower)})
		}
	}
	slices.SortStableFunc(candidates, order)

	var like []string
	for _, c := range candidates {
		outdone := candidates[0].likeness == slipped && order(candidates[0], c) < 0
		if outdone || len(like) == most {
			break
		}
		if !slices.Contains(like, c.name) {
			like = append(like, c.name)
		}
	}
	return like
}

// Slip returns the name that typed is a slip of the fingers for. It is the strictest part of [Like], for
// a caller that would otherwise take typed as an ordinary word.
func Slip(typed string, names []string) (name string, found bool) {
	like := Like(typed, names)
	if len(like) == 0 || compare(strings.ToLower(typed), strings.ToLower(like[0])) != slipped {
		return "", false
	}
	return like[0], true
}

// compare takes both names in lower case.
func compare(typed, name string) likeness {
	switch {
	case typed == "":
		return unlike
	case isSlip(typed, name):
		return slipped
	case isPartial(typed, name):
		return partial
	case family(typed) != "" && family(typed) == family(name):
		return sameFamily
	}
	return unlike
}

// isSlip allows one letter to be added, dropped, changed or swapped, and two in a long name. A short name
// is one letter from many words, as "chat" is from "what" and "run" from "fun", so a slip must keep its
// start. Another number is another name.
func isSlip(typed, name string) bool {
	const (
		tiny  = 2
		short = 4
		long  = 8
	)
	struck, meant := []rune(typed), []rune(name)
	allowed := 1
	if len(meant) >= long {
		allowed = 2
	}
	switch {
	case typed == name:
		return true
	case len(meant) <= tiny, max(len(struck)-len(meant), len(meant)-len(struck)) > allowed:
		return false
	case digits(typed) != "" && digits(name) != "" && digits(typed) != digits(name):
		return false
	}
	swapsStart := struck[0] == meant[1] && struck[1] == meant[0]
	keepsStart := struck[0] == meant[0] || swapsStart
	return (len(meant) > short || keepsStart) && edits(typed, name) <= allowed
}

// The lengths below which a word says too little to go by.
const (
	shortestWord = 3
	shortestStem = 4 // for one that is misspelt, or that something was added to
)

// isPartial reports whether typed is the beginning or some words of name, or name with more added.
func isPartial(typed, name string) bool {
	isPart := strings.HasPrefix(name, typed) || (length(typed) >= shortestWord && holdsWords(name, typed))
	isExtended := length(name) >= shortestStem && (strings.HasPrefix(typed, name) || holdsWords(typed, name))
	return isPart || isExtended
}

// holdsWords reports whether each word of part is a word of whole or a slip for one, in any order.
func holdsWords(whole, part string) bool {
	held, wanted := words(whole), words(part)
	for _, word := range wanted {
		mayBeSlip := length(word) >= shortestStem
		isLike := func(other string) bool { return word == other || (mayBeSlip && isSlip(word, other)) }
		if !slices.ContainsFunc(held, isLike) {
			return false
		}
	}
	return len(wanted) > 0
}

func length(name string) int { return utf8.RuneCountInString(name) }

func words(name string) []string {
	return strings.FieldsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// family returns the letters that begin a name with a version in it, as "llama" does "meta/llama-3.3",
// or "" for any other name.
func family(name string) string {
	name = name[strings.LastIndex(name, "/")+1:]
	end := strings.IndexFunc(name, func(c rune) bool { return !unicode.IsLetter(c) })
	if end < shortestWord || digits(name) == "" {
		return ""
	}
	return name[:end]
}

func digits(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsDigit(c) {
			return c
		}
		return -1
	}, name)
}

func edits(a, b string) int { return edlib.OSADamerauLevenshteinDistance(a, b) }

// HoldsAll returns a test for whether a name holds every one of the words in text, in any order.
func HoldsAll(text string) func(name string) bool {
	wanted := strings.Fields(strings.ToLower(text))
	return func(name string) bool {
		name = strings.ToLower(name)
		return !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(name, word) })
	}
}
