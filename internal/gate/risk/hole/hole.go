// Package hole is the text of a command that has yet to run. A word is an ordinary string, in which a hole stands
// for what is known only once the command runs.
package hole

import (
	"strings"

	"nacre/internal/base/lazy"
)

// The holes are noncharacters. A word that really has one is just less known than it could be.
const (
	AnyText    = "\ufdd0"
	SomePath   = "\ufdd1" // the rest of a path, which does not climb out with ".."
	SomeName   = "\ufdd2" // letters, digits and tame punctuation, as in a date or a user's name
	SomeNumber = "\ufdd3"

	wildHoles = AnyText + SomePath
	All       = wildHoles + SomeName + SomeNumber
)

// Index returns the index of the first of kinds in word, or -1.
func Index(word, kinds string) int {
	if strings.IndexByte(word, AnyText[0]) < 0 {
		return -1
	}
	return strings.IndexAny(word, kinds)
}

// Known reports whether word has no holes.
func Known(word string) bool { return Index(word, All) < 0 }

// Wild reports whether word may hold spaces, slashes or shell syntax that cannot be seen.
func Wild(word string) bool { return Index(word, wildHoles) >= 0 }

// MayBeFlag reports whether word begins with a hole that could hide a dash.
func MayBeFlag(word string) bool { return Index(word, wildHoles) == 0 }

// Numeric reports whether word is a whole number, or is empty.
func Numeric(word string) bool {
	return strings.Trim(strings.TrimPrefix(word, "-"), "0123456789"+SomeNumber) == ""
}

// Fill returns word with each hole replaced by a character.
func Fill(word string, filler rune) string {
	if Known(word) {
		return word
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(All, r) {
			return filler
		}
		return r
	}, word)
}

// holeRun is holes with nothing but punctuation between them, as the parts of a date have.
var holeRun = lazy.Regexp("[" + All + "](?:[-_.: ]?[" + All + "])*")

// Shown returns word as a reason quotes it, with a word such as <name> for what is not known yet.
func Shown(word string) string {
	const longest = 60
	if letters := []rune(word); len(letters) > longest {
		word = string(letters[:longest/2]) + "…" + string(letters[len(letters)-longest/2:])
	}
	if Known(word) {
		return word
	}
	return holeRun().ReplaceAllStringFunc(word, func(run string) string {
		switch {
		case strings.Contains(run, AnyText):
			return "<unknown>"
		case strings.Contains(run, SomePath):
			return "<path>"
		case run == SomeNumber:
			return "<number>"
		}
		return "<name>"
	})
}

// Data is what a command prints, or is given to read.
type Data struct {
	Text string // with holes
	// Loose means that only some of the lines may come, and in any order.
	Loose bool
}

// AnyData is data of which nothing is known.
var AnyData = Data{Text: AnyText}

// Line returns text with a newline after it.
func Line(text string) Data { return Data{Text: text + "\n"} }

// IsTerminal reports whether the data comes from the user, which is what the zero value means.
func (d Data) IsTerminal() bool { return d == Data{} }

// Items returns the parts of the data between any of separators.
func (d Data) Items(separators string) []string {
	var items []string
	for item := range strings.FieldsFuncSeq(d.Text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if strings.Contains(item, "\x00") {
			item = AnyText
		}
		items = append(items, item)
		if Wild(item) && separators != "\x00" {
			items = append(items, AnyText) // a separator may be hiding in the hole
		}
	}
	return items
}

// SurvivesRead reports whether read would leave each item as it is.
func (d Data) SurvivesRead(separator string) bool {
	for _, item := range d.Items(separator) {
		if strings.Contains(item, `\`) || item != strings.TrimSpace(item) {
			return false
		}
	}
	return true
}

// ScratchName is in the names that mktemp makes.
const ScratchName = SomeName + SomeNumber + SomeName

// Blanks are the characters that a shell splits words at.
const Blanks = " \t\n"

// VaguePath returns a word that stands for whatever glob could match.
func VaguePath(glob string) string {
	var word strings.Builder
	for i := 0; i < len(glob); i++ {
		switch glob[i] {
		case '\\':
			i++
			if i < len(glob) {
				word.WriteByte(glob[i])
			}
		case '[':
			i += max(strings.IndexByte(glob[i:], ']'), 0)
			fallthrough
		case '*', '?':
			word.WriteString(SomePath)
		default:
			word.WriteByte(glob[i])
		}
	}
	return word.String()
}
