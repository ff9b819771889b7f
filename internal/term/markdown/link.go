package markdown

import (
	"strings"

	"nacre/internal/base/lazy"
	"nacre/internal/term"
)

// How far to look for the end of a link's text, and of its address.
const (
	longestLabel   = 200
	longestAddress = 2000
)

// link shows the address beside the text, always, so that the one cannot disguise the other.
func (r *Renderer) link(text string, beyond horizon) (used int) {
	start := 0
	if text[0] == '!' { // an image
		start = 1
		if len(text) == 1 && beyond == moreToCome {
			return 0
		}
	}
	line := lineView(text[start:], longestLabel, beyond)
	if !strings.HasPrefix(line.text, "[") {
		return r.literal("!")
	}
	labelEnd := matching(line.text, ']')
	if (labelEnd == 0 || labelEnd == len(line.text)) && line.growing() {
		return 0
	}
	if labelEnd > 0 && start == 0 && strings.HasPrefix(line.text[labelEnd:], "[") {
		return r.reference(text, labelEnd, beyond)
	}
	if labelEnd == 0 || !strings.HasPrefix(line.text[labelEnd:], "(") {
		return r.literal(text[:1])
	}
	target := lineView(text[start+labelEnd:], longestAddress, beyond)
	targetEnd := matching(target.text, ')')
	if targetEnd == 0 && target.growing() {
		return 0
	}
	label := line.text[1 : labelEnd-1]
	address, title, _ := strings.Cut(strings.TrimSpace(target.text[1:max(targetEnd-1, 1)]), " ")
	// m[i](x) and f[0](a, b) are code that lacks its backticks.
	if !strings.ContainsAny(address, "./#:") || (title != "" && !strings.ContainsAny(title[:1], `"'(`)) {
		return r.literal(text[:1])
	}

	address = strings.Trim(address, "<>")
	if address == label {
		r.drawLink(label, "")
	} else {
		r.drawLink(label, "("+strings.TrimSpace(address+" "+title)+")")
	}
	return start + labelEnd + targetEnd
}

// referenceLink wants several words, or a word and a number, to leave out [a-z][0-9], [INFO][main] and [1][2].
var referenceLink = lazy.Regexp(`^(?:\[\pL[^\]]* [^\]]+\]\[[\w .-]*\]|\[\pL[\pL.]{2,}\]\[\d+\])$`)

// reference draws [label][name] like a link, with the name in place of the address. That is defined
// on a line of its own, usually a later one, which is shown as it is.
func (r *Renderer) reference(text string, labelEnd int, beyond horizon) (used int) {
	const longestName = 50
	name := lineView(text[labelEnd:], longestName, beyond)
	nameEnd := matching(name.text, ']')
	if nameEnd == 0 && name.growing() {
		return 0
	}
	isIndex := isAlphanumeric(r.inline.previous) || r.inline.previous == ']'
	if isIndex || !referenceLink().MatchString(text[:labelEnd+nameEnd]) {
		return r.literal("[")
	}
	r.drawLink(text[1:labelEnd-1], strings.TrimPrefix(name.text[:nameEnd], "[]"))
	return labelEnd + nameEnd
}

func (r *Renderer) drawLink(label, target string) {
	style := r.inline.style()
	r.drawWhole(label, inline{base: style.With(term.Underline), inCell: r.inline.inCell})
	if target != "" {
		r.flow.words(style, " ")
		r.flow.words(style.With(term.Dim), target)
	}
}

// matching returns the length of line up to the bracket that closes its first, or 0.
func matching(line string, end byte) int {
	for at, depth := 0, 0; at < len(line); at++ {
		switch line[at] {
		case '\\':
			at++
		case line[0]:
			depth++
		case end:
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return 0
}

// angle handles <br> and <https://…>. Any other tag is shown, being more often a placeholder or a
// type than HTML.
func (r *Renderer) angle(text string, beyond horizon) (used int) {
	line := lineView(text, longestAddress, beyond)
	end := strings.IndexAny(line.text, "> ")
	for _, tag := range []string{"<br>", "<br/>", "<br />", "<http://", "<https://", "<mailto:"} {
		switch {
		case line.growing() && len(line.text) < len(tag) && strings.HasPrefix(tag, line.text):
			return 0
		case !strings.HasPrefix(line.text, tag):
		case strings.HasPrefix(tag, "<br") && (r.inline.inCell || r.inline.previous != ' '):
			r.flow.endLine()
			return len(tag)
		case end < 0 && line.growing():
			return 0
		case end > len(tag) && line.text[end] == '>':
			r.flow.words(r.inline.style().With(term.Underline), line.text[1:end])
			return end + 1
		}
	}
	return r.literal("<")
}
