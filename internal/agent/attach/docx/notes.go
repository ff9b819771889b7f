package docx

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
)

// noteKey identifies a footnote, an endnote or a comment.
type noteKey struct{ kind, id string }

// reference is a note's place in the text.
type reference struct {
	label string
	start int    // the output's offset where a comment's range began
	quote string // the text in that range
}

// reference numbers the notes of each kind in the order in which they are first met.
func (r *reader) reference(kind, id string) *reference {
	key := noteKey{kind, id}
	if r.references[key] == nil {
		r.noteCounts[kind]++
		r.references[key] = &reference{label: fmt.Sprintf("[%s %d]", kind, r.noteCounts[kind]), start: r.out.offset()}
	}
	return r.references[key]
}

// refer handles the mark of a note, or of either end of a comment's range.
func (r *reader) refer(mark *element) {
	const longestQuote = 200
	kind, isReference := strings.CutSuffix(mark.name, "Reference")
	if isReference {
		r.out.mark(r.reference(kind, mark.attribute("id")).label)
		return
	}
	comment := r.reference("comment", mark.attribute("id"))
	quote := r.out.since(comment.start)
	if len(quote) > longestQuote { // between words, since the masker would not know a part of a secret
		end := bytes.LastIndexByte(quote[:longestQuote], ' ') + 1
		quote = append(quote[:end:end], "…"...)
	}
	comment.quote = strings.ToValidUTF8(oneLine(quote), "") // a range that leaves a table cell has moved
}

// notes writes a line for each note of that kind.
func (r *reader) notes(part *element, kind string) {
	for note := range part.all(kind) {
		if isSeparator := cmp.Or(note.attribute("type"), "normal") != "normal"; isSeparator {
			continue
		}
		reference := r.reference(kind, note.attribute("id"))
		heading := reference.label
		if author := note.attribute("author"); author != "" {
			heading += " by " + author
		}
		if reference.quote != "" {
			heading += ", on “" + reference.quote + "”"
		}
		r.out.mark(heading + ": " + r.out.capture(func() { r.walk(note, format{}) }) + "\n")
	}
}
