package risk

import "strings"

// A word is an ordinary string, in which a hole stands for what is known only once the command runs.
// The holes are noncharacters. A word that really has one is just less known than it could be.
const (
	anyText    = "\ufdd0"
	somePath   = "\ufdd1" // the rest of a path, which does not climb out with ".."
	someName   = "\ufdd2" // letters, digits and tame punctuation, as in a date or a user's name
	someNumber = "\ufdd3"

	wildHoles = anyText + somePath
	holes     = wildHoles + someName + someNumber
)

// holeAt returns the index of the first of kinds in word, or -1.
func holeAt(word, kinds string) int {
	if strings.IndexByte(word, anyText[0]) < 0 {
		return -1
	}
	return strings.IndexAny(word, kinds)
}

func known(word string) bool { return holeAt(word, holes) < 0 }

// wild reports whether word may hold spaces, slashes or shell syntax that cannot be seen.
func wild(word string) bool { return holeAt(word, wildHoles) >= 0 }

func mayBeFlag(word string) bool { return holeAt(word, wildHoles) == 0 }

func numeric(word string) bool {
	return strings.Trim(strings.TrimPrefix(word, "-"), "0123456789"+someNumber) == ""
}

// fill returns word with each hole replaced by a character.
func fill(word string, filler rune) string {
	if known(word) {
		return word
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(holes, r) {
			return filler
		}
		return r
	}, word)
}

// shown returns word as a reason quotes it.
func shown(word string) string {
	const longest = 60
	for word = fill(word, '…'); strings.Contains(word, "……"); {
		word = strings.ReplaceAll(word, "……", "…")
	}
	if letters := []rune(word); len(letters) > longest {
		return string(letters[:longest/2]) + "…" + string(letters[len(letters)-longest/2:])
	}
	return word
}

// stream is what a command prints, or is given to read.
type stream struct {
	text string
	// loose means that only some of the lines may come, and in any order.
	loose bool
}

var unknownStream = stream{text: anyText}

func line(text string) stream { return stream{text: text + "\n"} }

// items returns the parts of the stream between any of separators.
func (s stream) items(separators string) []string {
	var items []string
	for item := range strings.FieldsFuncSeq(s.text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if strings.Contains(item, "\x00") {
			item = anyText
		}
		if items = append(items, item); wild(item) && separators != "\x00" {
			items = append(items, anyText) // a separator may be hiding in the hole
		}
	}
	return items
}

// survivesRead reports whether read would leave each item as it is.
func (s stream) survivesRead(separator string) bool {
	for _, item := range s.items(separator) {
		if strings.Contains(item, `\`) || item != strings.TrimSpace(item) {
			return false
		}
	}
	return true
}
