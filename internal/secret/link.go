package secret

import (
	"slices"
	"strings"
)

const longestAddress = 512

var (
	// addressAttributes take an address wherever they stand, and tagAttributes inside an HTML tag.
	addressAttributes = wordList{text: "href src srcset"}
	tagAttributes     = wordList{text: "action formaction poster data background ping cite style content srcdoc " +
		"longdesc manifest imagesrcset"}
	// bareSchemes make a link without two slashes.
	bareSchemes = wordList{text: "http https ftp mailto tel sms xmpp javascript"}
)

// linkReader follows text a byte at a time, to know whether the next would be part of something
// that a terminal, a Markdown viewer or a browser could take as an address. In doubt, it is.
type linkReader struct {
	// word is the address so far, or else the end of the word in progress.
	word []byte

	inAddress bool
	awaited   bool // an address begins at the next byte that is not white space
	closer    byte // ends the address
	enclosed  bool // nothing but closer does
	depth     int  // of parentheses in the address

	previous                 byte
	inAngle, inTag           bool // in the first word after a <, and anywhere before its >
	inCode                   bool
	lineBegun, labelIsAtLine bool
	afterBlank               bool
}

func (r *linkReader) clone() linkReader {
	copied := *r
	copied.word = slices.Clone(r.word)
	return copied
}

func (r *linkReader) read(text string) {
	for i := range len(text) {
		c := text[i]
		if c == '`' && r.previous != c {
			r.inCode = !r.inCode
		}
		// A renderer drops the spaces that a code span begins with, which joins it to the word before.
		if c == ' ' && r.previous == '`' && r.inCode {
			continue
		}
		switch {
		case r.awaited:
			r.await(c)
		case r.inAddress:
			r.readAddress(c)
		default:
			r.readText(c)
		}
		r.previous = c
		if c == '\n' {
			r.inCode = false
			r.lineBegun = false
		} else if !r.lineBegun {
			r.lineBegun = !(blank | digit).has(c) && !oneOf(c, ">-+*.)")
		}
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

// isUnseen is for what a renderer may drop from the middle of an address.
func isUnseen(c byte) bool { return c < ' ' || c == '*' || c == '~' || c == '\\' || c == '`' }

func (r *linkReader) readText(c byte) {
	if isSpace(c) {
		r.afterBlank = true
		r.inAngle = false
		return
	}
	if r.afterBlank && c != '=' {
		r.word = r.word[:0]
	} else if len(r.word) > longestAddress {
		r.keep(longestName)
	}
	r.afterBlank = false
	if alnum.has(c) {
		r.word = append(r.word, c)
		if r.previous == '<' {
			r.inAngle, r.inTag = true, true
		}
		return
	}
	if isUnseen(c) {
		return
	}
	before := string(r.word[max(len(r.word)-32, 0):])
	name := before[nameChars.skipBack(before, len(before)):]
	r.word = append(r.word, c)
	definesLabel := c == ':' && r.previous == ']' && r.labelIsAtLine
	setsAddress := c == '=' && (addressAttributes.hasFold(name) || (r.inTag && tagAttributes.hasFold(name)))
	endsScheme := c == ':' && bareSchemes.hasFold(name)
	followsHost := (c == '.' && hasSuffixFold(name, "www")) || (oneOf(c, "/?#") && isHostName(name))
	switch {
	case c == '[':
		r.labelIsAtLine = !r.lineBegun
	case c == '>':
		r.inAngle, r.inTag = false, false
	case c == '(' && (r.previous == ']' || strings.EqualFold(name, "url")):
		r.expect(')')
	case definesLabel, setsAddress:
		r.expect(0)
	case c == '/' && strings.HasSuffix(before, "/"):
		scheme := strings.TrimSuffix(before[:len(before)-1], ":")
		r.begin(len(before) - letter.skipBack(scheme, len(scheme)) + 1)
	case endsScheme, followsHost:
		r.begin(len(name) + 1)
	}
}

func (r *linkReader) keep(length int) { r.word = r.word[:copy(r.word, r.word[len(r.word)-length:])] }

// isHostName reports whether name could be made a link although it has no scheme.
func isHostName(name string) bool {
	at := strings.LastIndexByte(name, '.')
	return at > 0 && len(name)-at > 2 && letter.all(name[at+1:])
}

// begin makes the last length bytes the start of an address.
func (r *linkReader) begin(length int) {
	start := len(r.word) - length
	r.openAddress(0)
	if start > 0 && quote.has(r.word[start-1]) {
		r.closer = r.word[start-1]
	}
	r.keep(length)
}

func (r *linkReader) expect(closer byte) {
	r.word = r.word[:0]
	r.awaited = true
	r.openAddress(closer)
}

// openAddress begins an address that only closer ends, or white space if closer is 0.
func (r *linkReader) openAddress(closer byte) {
	r.inAddress = true
	r.closer = closer
	r.enclosed = closer != 0
	r.depth = 0
}

// enclose has nothing but closer end the address.
func (r *linkReader) enclose(closer byte) {
	r.closer = closer
	r.enclosed = true
}

func (r *linkReader) await(c byte) {
	r.awaited = space.has(c)
	if r.awaited {
		return
	}
	switch {
	case c == '<':
		r.enclose('>')
	case r.closer == 0 && oneOf(c, `"'`):
		r.enclose(c)
	default:
		r.readAddress(c)
	}
}

func (r *linkReader) readAddress(c byte) {
	escaped := r.previous == '\\' && oneOf(c, "()>")
	closes := r.closer != 0 && c == r.closer
	endsWord := !r.enclosed && (isSpace(c) || c == '<')
	endsParagraph := r.closer == ')' && c == '\n' && r.previous == c
	switch {
	case escaped:
	case c == '(' && r.previous == ']' && !r.enclosed:
		r.enclose(')')
	case c == '(' && r.closer == ')':
		r.depth++
	case c == ')' && r.depth > 0:
		r.depth--
	case closes, endsWord, endsParagraph:
		r.inAddress = false
		r.word = r.word[:0]
		r.readText(c)
		return
	}
	if len(r.word) <= longestAddress {
		r.word = append(r.word, c)
	}
}
