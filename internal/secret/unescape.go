package secret

import (
	"encoding/hex"
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// escaping is a way to write single characters, each of which begins with mark.
type escaping struct {
	mark byte
	// read appends what the escape that text begins with stands for. Its length is 0 if there is none.
	read func(out []byte, text string) (decoded []byte, length int)
}

func readBackslash(out []byte, text string) ([]byte, int) {
	if len(text) < 2 || lineBreak.has(text[1]) {
		return out, 0
	}
	if !alnum.has(text[1]) {
		return append(out, text[1]), 2
	}
	if text[1] == 'n' {
		return append(out, '\n'), 2
	}
	if high, low := codeUnit(text), codeUnit(text[min(len(text), 6):]); utf16.IsSurrogate(high) && low != 0 {
		return utf8.AppendRune(out, utf16.DecodeRune(high, low)), 12
	}
	value, multibyte, rest, err := strconv.UnquoteChar(text, 0)
	switch {
	case err != nil:
		return out, 0
	case multibyte:
		return utf8.AppendRune(out, value), len(text) - len(rest)
	}
	return append(out, byte(value)), len(text) - len(rest)
}

// codeUnit returns the number in the \uXXXX that text begins with, or 0.
func codeUnit(text string) rune {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0
	}
	unit, _ := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit)
}

func readPercent(out []byte, text string) ([]byte, int) {
	decoded, _ := hex.AppendDecode(out, []byte(upTo(text, 3)[1:]))
	return decoded, 3 * (len(decoded) - len(out))
}

func readEntity(out []byte, text string) ([]byte, int) {
	const longestEntity = 10
	entity := text[:strings.IndexByte(upTo(text, longestEntity), ';')+1]
	decoded := html.UnescapeString(entity)
	if utf8.RuneCountInString(decoded) != 1 {
		return out, 0
	}
	return append(out, decoded...), len(entity)
}

// unescape adds a region without its escapes.
func (d *decoder) unescape(region extent, how escaping) {
	text := d.text[:region.end]
	out := doubled(d.out, region.end-region.start) // since no escape is shorter than what it stands for
	d.notePiece(len(out), region)
	for at := region.start; at < len(text); {
		c := text[at]
		if c != how.mark {
			plain := strings.IndexByte(text[at:], how.mark)
			if plain < 0 {
				plain = len(text) - at
			}
			out = append(out, text[at:at+plain]...)
			at += plain
			continue
		}
		before, length := len(out), len(`\"`)
		if c == '\\' && byteAt(text, at+1) == '"' { // which is most of the escapes in JSON
			out = append(out, '"')
		} else {
			out, length = how.read(out, text[at:])
		}
		if length == 0 {
			out = append(out, c)
		} else if d.tracing {
			d.noteEscape(extent{before, len(out)}, extent{at, at + length})
		}
		at += max(length, 1)
	}
	d.out = out
	d.endRegion()
	d.escapesRead = region.end
}

// noteEscape divides the last piece, which runs to the end of its region, at an escape.
func (d *decoder) noteEscape(decoded, escape extent) {
	last := &d.pieces[len(d.pieces)-1].from
	rest := extent{escape.end, last.end}
	last.end = escape.start
	d.notePiece(decoded.start, escape)
	d.notePiece(decoded.end, rest)
}

// around returns the longest region round a position that has none of stops, unless after a backslash.
func (d *decoder) around(at int, stops *byteSet) extent {
	start := at
	for start > d.escapesRead && !stops[d.text[start-1]] {
		start--
	}
	return extent{start, stopAfter(d.text, at, stops)}
}

func stopAfter(text string, at int, stops *byteSet) int {
	for ; at < len(text) && !stops[text[at]]; at++ {
		if text[at] == '\\' && visible.at(text, at+1) {
			at++
		}
	}
	return at
}

// These end the regions that are decoded.
var (
	doubleQuoteEnds = byteSet{'"': true, '\n': true}
	singleQuoteEnds = byteSet{'\'': true, '\n': true}
	lineEnds        = byteSet{'\n': true}
	addressEnds     = byteSet{' ': true, '\t': true, '\r': true, '\n': true, '"': true, '<': true, '>': true}
	markupEnds      = byteSet{'\n': true, '"': true, '<': true, '>': true}
)

// backslashes decodes the string that has a backslash at that position, or else the rest of the line.
func (d *decoder) backslashes(at int) {
	how := escaping{'\\', readBackslash}
	if _, length := how.read(d.out[len(d.out):], d.text[at:]); length == 0 {
		return
	}
	if !d.quotedEscapes(at, '"', &doubleQuoteEnds) && !d.quotedEscapes(at, '\'', &singleQuoteEnds) {
		d.unescape(d.around(at, &lineEnds), how)
	}
}

// quotedEscapes reports whether the backslash at that position is in a string with that mark, and decodes the string.
func (d *decoder) quotedEscapes(at int, mark byte, ends *byteSet) bool {
	before := d.text[d.escapesRead:at]
	for before != "" && !ends[before[len(before)-1]] {
		before = before[:len(before)-1]
	}
	if byteAt(before, len(before)-1) != mark {
		return false
	}
	region := extent{d.escapesRead + len(before), stopAfter(d.text, at, ends)}
	if byteAt(d.text, region.end) != mark {
		return false
	}
	d.unescape(region, escaping{'\\', readBackslash})
	d.supersede(region)
	d.escapesRead++ // the closing quote opens nothing
	return true
}

func (d *decoder) supersede(region extent) {
	if !d.tracing {
		d.superseded = append(doubled(d.superseded, 1), region)
	}
}

// withAttribute widens a page's link to its attribute, by which the rules know it for one.
func (d *decoder) withAttribute(region extent) extent {
	region.start -= linkAttributeLength(d.text[d.escapesRead:region.start])
	return region
}

// percents decodes the word that has a %XX at that position. The word is also read as it stands,
// since a password may have such a thing by chance.
func (d *decoder) percents(at int) {
	d.unescape(d.withAttribute(d.around(at, &addressEnds)), escaping{'%', readPercent})
}

// entities decodes the text or the attribute that has an XML entity at that position.
func (d *decoder) entities(at int) {
	how := escaping{'&', readEntity}
	if _, length := how.read(d.out[len(d.out):], d.text[at:]); length > 0 {
		region := d.around(at, &markupEnds)
		d.unescape(d.withAttribute(region), how)
		d.supersede(region)
	}
}
