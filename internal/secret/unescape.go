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
	text, copied := d.text[:region.end], region.start
	for at := region.start; at < len(text); {
		skipped := strings.IndexByte(text[at:], how.mark)
		if skipped < 0 {
			break
		}
		at += skipped
		d.copy(extent{copied, at})
		copied = at
		decoded, length := how.read(d.out[len(d.out):], text[at:])
		if length > 0 {
			copied += length
			d.emit(extent{at, copied}, decoded...)
		}
		at += max(length, 1)
	}
	d.copy(extent{copied, region.end})
	d.endRegion()
	d.escapesRead = region.end
}

// around returns the longest region round a position that has none of stops, unless after a backslash.
func (d *decoder) around(at int, stops string) extent {
	region := extent{at, at}
	text := d.text
	isStop := func(at int) bool { return !nameChars.has(text[at]) && oneOf(text[at], stops) }
	for region.start > d.escapesRead && !isStop(region.start-1) {
		region.start--
	}
	for region.end < len(text) && !isStop(region.end) {
		if text[region.end] == '\\' && visible.at(text, region.end+1) {
			region.end++
		}
		region.end++
	}
	return region
}

// backslashes decodes the string that has a backslash at that position, or else the rest of the line.
func (d *decoder) backslashes(at int) {
	how := escaping{'\\', readBackslash}
	if _, length := how.read(d.out[len(d.out):], d.text[at:]); length == 0 {
		return
	}
	before := d.text[d.escapesRead:at]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	for _, stops := range [...]string{"\"\n", "'\n"} {
		if strings.IndexByte(before, stops[0]) < 0 {
			continue
		}
		if region := d.around(at, stops); byteAt(d.text, region.end) == stops[0] {
			d.unescape(region, how)
			d.superseded = append(d.superseded, region)
			d.escapesRead++ // the closing quote opens nothing
			return
		}
	}
	d.unescape(d.around(at, "\n"), how)
}

// percents decodes the word that has a %XX at that position. The word is also read as it stands,
// since a password may have such a thing by chance.
func (d *decoder) percents(at int) {
	d.unescape(d.around(at, " \t\r\n\"<>"), escaping{'%', readPercent})
}

// entities decodes the text or the attribute that has an XML entity at that position.
func (d *decoder) entities(at int) {
	how := escaping{'&', readEntity}
	if _, length := how.read(d.out[len(d.out):], d.text[at:]); length > 0 {
		region := d.around(at, "\n\"<>")
		d.unescape(region, how)
		d.superseded = append(d.superseded, region)
	}
}
