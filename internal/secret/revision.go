package secret

import (
	"cmp"
	"strings"
)

// A document marks its tracked changes as in [deleted by Ann: old][inserted by Bob: new], or strikes
// out as in ~~old~~ new. A mark may part a name from its value, so such a passage is also read without
// marks, once as it was and once as it is.

// versions is a set of the versions of a document.
type versions uint8

const (
	oldVersion versions = 1 << iota
	newVersion
)

const strikeMark = "~~"

// revisionMarks open a bracket, and say which versions have its text.
var revisionMarks = [...]struct {
	opening string
	in      versions
}{
	{"[inserted", newVersion}, {"[moved here", newVersion},
	{"[deleted", oldVersion}, {"[moved away", oldVersion},
	{"[hidden", oldVersion | newVersion},
}

// revisionMark returns the length of the mark that text begins with, or 0.
func revisionMark(text string) (length int, in versions) {
	for _, mark := range revisionMarks {
		rest, opens := strings.CutPrefix(upTo(text, 2*longestName), mark.opening)
		if !opens {
			continue
		}
		author, _, isClosed := strings.Cut(rest, ": ")
		if isClosed && (author == "" || strings.HasPrefix(author, " by ")) {
			return len(mark.opening) + len(author) + len(": "), mark.in
		}
	}
	return 0, 0
}

// revisions decodes the paragraph or the table that has a mark at that position.
func (d *decoder) revisions(at int) {
	length, _ := revisionMark(d.text[at:])
	endsStrike := strings.HasPrefix(d.text[at:], strikeMark) && visible.at(d.text, at-1) && d.text[at-1] != '~'
	if at < d.revisionsRead || (length == 0 && !endsStrike) {
		return
	}
	earliest := max(d.revisionsRead, at-longestRow)
	before := d.text[earliest:at]
	after, _, _ := strings.Cut(d.text[at:], "\n\n")
	passage := extent{earliest + max(strings.LastIndex(before, "\n\n"), 0), at + len(after)}
	d.version(passage, oldVersion)
	d.version(passage, newVersion)
	d.revisionsRead = passage.end
}

// version adds one version of a passage.
func (d *decoder) version(passage extent, wanted versions) {
	type bracket struct {
		isMark bool
		in     versions // those that have the text inside it
	}
	text := d.text[:passage.end]
	open := []bracket{{in: oldVersion | newVersion}}
	isStruck := false
	for at := passage.start; at < len(text); {
		innermost := open[len(open)-1]
		length, in := revisionMark(text[at:])
		isShown := false
		switch {
		case length > 0:
			// What was inserted and then deleted is in neither version, so it is read with the outer mark's.
			open = append(open, bracket{true, cmp.Or(in&innermost.in, innermost.in)})
		case strings.HasPrefix(text[at:], strikeMark):
			length = len(strikeMark)
			isStruck = !isStruck
		case text[at] == ']' && len(open) > 1:
			length = 1
			isShown = !innermost.isMark
			open = open[:len(open)-1]
		default:
			if text[at] == '[' {
				open = append(open, bracket{in: innermost.in})
			}
			length = 1 + upToAny(text[at+1:], "[]~")
			isShown = true
		}
		if isShown && innermost.in&wanted != 0 && (!isStruck || wanted == oldVersion) {
			d.copy(extent{at, at + length})
		}
		at += length
	}
	d.endRegion()
}
