package fence

import (
	"strings"
	"unicode"
)

// document is the here-document that a block of shell source is in the middle of, if any.
type document struct {
	delimiter string // "" outside one
	ends      bool   // its last line has been seen ahead
}

// follow takes the next line of the block. labelled says that the block is known to be shell source.
func (d *document) follow(line string, labelled bool) {
	switch {
	case d.delimiter == "":
		d.delimiter = delimiterIn(line, labelled)
	case d.endsAt(line):
		*d = document{}
	}
}

// endsAt allows for the margin of a quotation, and for the prompt in a transcript.
func (d *document) endsAt(line string) bool { return strings.Trim(line, " \t\r\n>") == d.delimiter }

// claim says whether a line that looks like the closing fence is that, or is Code in the document.
// It is Code only if the document ends in the text after it. Otherwise what looked like the start of
// a document was a fragment, or not shell at all, and must not swallow the rest of the text.
func (d *document) claim(after string, more bool) Kind {
	switch {
	case d.delimiter == "":
		return Closing
	case d.ends:
		return Code
	}
	if more {
		after = after[:strings.LastIndexByte(after, '\n')+1]
	}
	for {
		at := strings.Index(after, d.delimiter)
		if at < 0 {
			break
		}
		var line string
		line, after, _ = strings.Cut(after[strings.LastIndexByte(after[:at], '\n')+1:], "\n")
		if d.endsAt(line) {
			d.ends = true
			return Code
		}
		if delimiterIn(line, true) == d.delimiter { // the end that follows is that of another document
			return Closing
		}
	}
	if more {
		return Undecided
	}
	return Closing
}

// delimiterIn returns the word that ends the last here-document that line opens, or "".
func delimiterIn(line string, labelled bool) string {
	at := strings.LastIndex(line, "<<")
	if at < 0 {
		return ""
	}
	before := line[:at]
	inArithmetic := strings.Count(before, "((") > strings.Count(before, "))")
	if inArithmetic || strings.HasSuffix(before, "<") || strings.HasPrefix(strings.TrimSpace(line), "#") {
		return ""
	}
	word := strings.TrimLeft(strings.TrimPrefix(line[at+len("<<"):], "-"), " \t\\")
	if strings.IndexAny(word, `'"`) == 0 {
		if quoted, _, closed := strings.Cut(word[1:], word[:1]); closed {
			return quoted
		}
	}
	if end := strings.IndexAny(word, " \t\r\n;|&<>()"); end >= 0 {
		word = word[:end]
	}
	endsString := strings.ContainsAny(word, `'"`)
	mayBeShift := !labelled && strings.ContainsFunc(word, unicode.IsLower) // as in cout << endl
	if endsString || mayBeShift || !strings.ContainsFunc(word, unicode.IsLetter) {
		return ""
	}
	return word
}
